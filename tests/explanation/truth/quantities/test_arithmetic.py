import pytest

from tests.explanation.truth.quantities.pairs import assert_only_the_twin_is_wrong, errors


@pytest.mark.parametrize(
    "pair",
    [
        "8 × 7 × 6 = [336|363].",
        "So 6! = [720|620], and 2^10 = 1,024.",
        "√144 + 3² = [21|18]",
        "2 (3 + 4) is [14|15].",
        "C(6, 2) = [15|30]",
        "1/3 ≈ [0.33|0.43]",
        "0.7^2 = [0.49|0.48]",
        "(3 × 10⁸) × 2 = 6 × [10⁸|10⁹]",
        "$1,200 × 1.05 = [$1,260|$1,250]",
        "3 times 4 is [12|14].",
        "Twenty-five minus nine is [sixteen|fifteen].",
        "20% of 50 is [10|12].",
        "3/8 = [37.5|38.5]%",
        "2^5 [>|<] 5^2",
        "14 boys + 17 girls = [31|33] children",
        "log2(256) = [8|7]",
        "With r = 0.3 and s = 0.5 we go on.\nThen 2rs = [0.3|0.15].",
        "Let g(x) = 3x - 1.\nThen g(4) = [11|12].",
        "Solve 3x + 1 = 13.\nSo x = [4|5].",
        "(x + 1)(x + 4) = x² + 5x + [4|5]",
    ],
)
def test_a_wrong_sum_is_found(pair):
    assert_only_the_twin_is_wrong(pair)


@pytest.mark.parametrize(
    "response",
    [
        "2/3 = 0.67, or 0.66 if cut short: 2/3 = 0.66.",
        "365 × 24 × 3600 = 31,500,000",
        "π × 5² ≈ 78.5 and sin(30°) = 0.5 and cos 60 = 0.5",
        "Solve 2x + 5 = 3x - 1.",
        "Dividing gives pi (π), which is roughly 3.14.",
        "So 50% (1/2) is 0.5, and a total of 12 (3 × 4) is 2 × 6.",
        "4 (2 + 2) = 16",
        "Earlier x = 2.\nNow solve x + 4 = 9.",
        "In code, x = x + 1 and 7 // 2 = 3 and 7 % 2 = 1 and 3 == 4.",
        "The logarithm of the product of 2 and 4 is 3.",
        "Half the sum of 2 and 4 is 3.",
        "In binary, the product of 11 and 11 is 1001.",
        "101 + 11 = 1000",
        "On a clock, 9 + 5 = 2.",
        "17 ÷ 5 = 3 remainder 2.",
        "3 + 4 = 7 × 2 = 14",
        "1 + 2 + ... + 100 = 5050",
        "50 + 10% = 55 and 1/4 × 100 = 25%",
        "That makes 5 × 4 = 20!",
        "2 dimes + 1 nickel = 25 cents",
        "Pages 10-12 are 3 pages, and 2:3 = 4:6.",
        "Step 1 - 3 × 4 = 12",
        "A common mistake is to write 2^3 = 6.",
        "Some write 1/2 + 1/3 = 2/5.\nThat is wrong.",
        "Is 7 × 8 = 54?",
        "The price rises from $10 to $12, so sales fall to 80.",
        "The price rises from $10 to $12 and demand falls 5%.",
        "The legs are 9 and 12, so the hypotenuse is 15.",
    ],
)
def test_what_is_no_miscalculation_is_left_alone(response):
    assert errors(response) == []


def test_an_error_names_its_sentence_and_the_right_value():
    [error] = errors("First a true one: 2 + 2 = 4.\n\nThen 12 × 12 = 124.")
    assert error.sentence == 2
    assert error.message == '"12 × 12 = 124" is miscalculated: 12 × 12 comes to 144.'
