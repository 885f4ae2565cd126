import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.explanation.truth.quantities.pairs import assert_only_the_twin_is_wrong, errors


def blamed(response, **options):
    return [error.sentence for error in errors(response, **options)]


def test_a_wrong_last_step_leaves_the_true_ones_before_it_alone():
    assert blamed("Take 2x + 3 = 11.\nSubtracting 3 gives 2x = 8.\nSo x = 5.") == [2]
    assert blamed("2x + 3 = 11\n2x = 8, so x = 5") == [1]


def test_steps_that_carry_an_error_on_are_not_blamed_again():
    assert blamed("2x + 3 = 11\n2x = 14\nx = 7") == [1]


@given(st.integers(2, 12), st.integers(1, 50), st.integers(-20, 20), st.integers(1, 9))
def test_any_linear_working_is_followed(slope, constant, root, slip):
    steps = f"{slope}x + {constant} = {slope * root + constant}\n{slope}x = {slope * root}\nx = "
    assert blamed(f"{steps}{root}") == []
    assert blamed(f"{steps}{root + slip}") == [2]


@pytest.mark.parametrize(
    "pair",
    [
        "```\n3y - 2 = 10\n3y = 12\ny = [4|6]\n```",
        "```python\n# 6 * 7 = [42|44]\nx = x + 1\n```",
        "| Step | Equation |\n|---|---|\n| start | 5n = 35 |\n| divide | n = [7|5] |",
        "| n | n² + 1 |\n|---|---|\n| 2 | 5 |\n| 3 | [10|7] |",
        "$$4a + 1 = 9$$\n\nHence $a = [2|3]$.",
        "Solve x² = 49. One answer is x = [7|6].",
    ],
)
def test_a_working_is_followed_through_code_tables_and_latex(pair):
    assert_only_the_twin_is_wrong(pair, markdown=True)


@pytest.mark.parametrize(
    "response",
    [
        "Solve 2x = 8.\nTry x = 3, which is too small.\nSo x = 4.",
        "We have 3x = 9, so x = 3.\nNow 2x = 10, so x = 5.",
        "An equation looks like 2x = 6.\nSuppose instead x + 1 = 5.\nThen x = 4.",
        "3x = 10\nx = 3.33",
        "x = 5\nx = x + 1\nx = 6",
    ],
)
def test_trials_new_problems_and_rounding_are_left_alone(response):
    assert errors(response) == []


@pytest.mark.parametrize(
    "pair",
    [
        "11/4 = [2|3] and 3/4.",
        "11/4 = [2|3] 3/4",
        "11/4 = [2|3]¾",
        "11/4 = [2|3] and ¾",
        "11/4 = [2|3]-3/4",
        "11/4 is [two|three] and three quarters.",
        "7/2 = [3|2] and a half",
        "9/4 = [2|1] and a quarter",
        "[2|3] and 3/4 = 11/4",
        "1 and 1/2 + 2 and 1/4 = [3|4] and 3/4",
        "$\\frac{11}{4} = [2|3]\\frac{3}{4}$",
    ],
)
def test_a_mixed_number_is_one_number(pair):
    assert_only_the_twin_is_wrong(pair, markdown=True)


@pytest.mark.parametrize(
    "response", ["8/4 = 2 and 3/4 = 0.75", "11/4 = 2 and 3/4 = 2.75", "2-3/4 = 5/4"]
)
def test_what_may_or_may_not_be_a_mixed_number_is_left_alone(response):
    assert errors(response) == []
