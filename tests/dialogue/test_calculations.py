import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutorium.dialogue.calculations import read_figures
from tutorium.dialogue.terms import Operation, parse, value_of, written

TERMS = st.recursive(
    st.integers(1, 99).map(float),
    lambda inner: st.builds(Operation, st.sampled_from("+-*/"), inner, inner),
    max_leaves=5,
)


@pytest.mark.parametrize(
    "text",
    [
        "What is 41 + 1?",
        "What is forty plus two?",
        "Try 6 x 7.",
        "6 boxes times 7 pens",
        "Add 30 and 12.",
        "Subtract 8 from the 50.",
        "Multiply 21 by 2.",
        "What is 84 divided by 2?",
        "Find half of 84.",
        "What is 25% of 168?",
        "It is one more than 41.",
        "Take twice 21.",
        "(10 + 4) × 3",
    ],
)
def test_a_calculation_is_read_in_signs_or_in_words(text):
    assert [each.value for each in read_figures(text).calculations] == [42]


@pytest.mark.parametrize(
    "text", ["7 x 8 = 54", "Nine plus 5 is 13.", "$20 - $4 = $15", "20% of 50 is 5"]
)
def test_a_wrong_sum_is_false(text):
    assert [each.is_false for each in read_figures(text).calculations] == [True]


@pytest.mark.parametrize(
    "text",
    [
        "10 / 3 = 3.33",
        "7 / 2 = 3 remainder 1",
        "100% - 40% = 60%",
        "3 + 4 = 5 + 2",
        "30 minutes + 30 minutes = 1 hour",
        "2 + 3 = 10x",
        "If 2/3 is 12, find the whole.",
        "5 + 3 is 2 more than 6",
    ],
)
def test_a_fair_reading_is_never_called_false(text):
    assert not any(each.is_false for each in read_figures(text).calculations)


@given(TERMS, st.sampled_from("x*×"))
def test_what_a_student_writes_reads_back_to_its_value(term, times):
    value = value_of(term)
    if isinstance(term, Operation) and value == value:
        assert value_of(parse(written(term, times="*"))) == pytest.approx(value)
        [found] = read_figures(f"So it is {written(term, times=times)} in all.").calculations
        assert found.value == pytest.approx(value, abs=1e-5)


@given(st.text("0123456789 +-*/()=.,%x$abdt", max_size=80))
def test_any_text_is_read(text):
    assert all(0 <= each.start < each.end for each in read_figures(text).calculations)


@pytest.mark.parametrize("text", ["__import__('os')", "9**9**9", "x + 1", "", "1+" * 400 + "1"])
def test_only_plain_arithmetic_parses(text):
    with pytest.raises(ValueError, match=r"arithmetic|too long"):
        parse(text)
