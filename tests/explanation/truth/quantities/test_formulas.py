import pytest

from tests.explanation.truth.quantities.pairs import assert_only_the_twin_is_wrong, errors

MOTION = """A net force F gives a mass m an acceleration a.
The three obey F = ma.
At speed v, the body's kinetic energy is E_k = (1/2) m v^2."""


@pytest.mark.parametrize(
    "pair",
    [
        "Rearranged, a = [F/m|m/F].",
        "So E = [½mv²|mv²].",
        "The speed is v = [√(2E/m)|2E/m].",
    ],
)
def test_a_broken_law_is_found(pair):
    assert_only_the_twin_is_wrong(pair, MOTION)


@pytest.mark.parametrize(
    ("source", "pair"),
    [
        ("For a gas, PV = nRT.", "Hence T = [PV/(nR)|nR/(PV)]."),
        ("A lens obeys 1/f = 1/u + 1/v.", "Hence f = [uv/(u + v)|u + v]."),
        ("Friction is F_s = μ_s F_N.", "So μ_s = [F_s / F_N|F_N / F_s]."),
    ],
)
def test_other_kinds_of_formula_are_checked(source, pair):
    assert_only_the_twin_is_wrong(pair, source)


@pytest.mark.parametrize(
    "response",
    [
        "Its weight is W = mg, and its momentum is p = mv.",
        "A 2 kg box is pushed by 10 N against 4 N of friction and accelerates at 3 m/s².",
        "A 2 kg box under 10 N accelerates at 5 m/s².\nNow push with 30 N.",
        "A 500 g ball under 2 N accelerates at 4 m/s².",
        "Start from H2 + O2 → H2O.\nTo balance it, try 2H2 + O2 → H2O.\nThen 2H2 + O2 → 2H2O.",
    ],
)
def test_sound_uses_of_a_law_are_left_alone(response):
    assert errors(response, MOTION) == []


def test_a_new_line_is_not_held_to_the_source_s_line():
    assert errors("Here is y = 5x - 2.", "One line is y = 2x + 1.") == []


def test_an_error_points_to_the_source_s_formula():
    [error] = errors("So F = m/a.", MOTION)
    assert error.source_sentence == 1
    assert "F = ma" in error.message
