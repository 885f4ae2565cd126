import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.explanation.truth.quantities.pairs import errors
from tutorium.explanation.text.latex import latex_to_text

PIECES = r"""0 1 2 0.0 0.5 12 1,000 1e199 1e-199 ² ⁻¹ ½ ٣ ₂ + - × / ^ ! = ≈ < ( ) { } , % $ √ π x
F m a ma f(x) P( kg N m/s² °C per is of so from to at times total doubles between and half million
force mass measured in up H2O O2 → ∪ March twice \frac \sqrt \begin \ _ |"""
mathematics = st.lists(
    st.tuples(st.sampled_from([*PIECES.split(), "\n"]), st.sampled_from([" ", " ", ""])),
    max_size=30,
).map(lambda pieces: "".join(piece + gap for piece, gap in pieces))


@settings(max_examples=300)
@given(mathematics | st.text(), mathematics | st.just("A force F on a mass m obeys F = ma."))
def test_any_text_gives_well_formed_errors(response, source):
    assert "\n" not in latex_to_text(response)
    found = errors(response, source)
    sentences = [error.sentence for error in found]
    assert sentences == sorted(set(sentences))
    assert all(error.message for error in found)


@given(st.integers(2, 999), st.integers(2, 999), st.sampled_from("+-×"), st.integers(1, 9))
def test_whole_number_sums_are_judged_exactly(first, second, sign, slip):
    value = {"+": first + second, "-": first - second, "×": first * second}[sign]
    assert errors(f"We find {first} {sign} {second} = {value:,}.") == []
    if (value + slip) % 1000:  # A round thousand may be a rounding.
        assert errors(f"We find {first} {sign} {second} = {value + slip:,}.")


@pytest.mark.parametrize(
    "text",
    [
        "9^9^9 = 1",
        "1000000! = 1",
        "C(1000000000, 500000000) = 1",
        "1/0 = 1",
        "9" * 5000 + " + 1 = 2",
        "(" * 5000 + "1 + 1" + ")" * 5000 + " = 3",
        "-" * 5000 + "1 = 2 + 2",
        "1 + " * 5000 + "1 = 5001",
        "__import__('os').getcwd() = 1 + 1",
    ],
    ids=lambda text: text[:20],
)
def test_what_cannot_be_worked_out_is_passed_over(text):
    assert errors(text, text + ".") == []


def test_deeply_nested_latex_is_read():
    assert "x" in latex_to_text("\\frac{" * 5000 + "x" + "}{2}" * 5000)


def test_pint_is_not_loaded_for_text_without_units():
    program = (
        "import sys; from tests.explanation.truth.quantities.pairs import errors;"
        "errors('2 + 2 = 4', 'Two and two.');"
        "print('pint' in sys.modules)"
    )
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.stdout == "False\n"
