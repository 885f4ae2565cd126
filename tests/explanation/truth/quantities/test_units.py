import pytest

from tests.explanation.truth.quantities.pairs import assert_only_the_twin_is_wrong, errors


@pytest.mark.parametrize(
    "pair",
    [
        "12 N / 3 kg = 4 [m/s²|m/s]",
        "3 m × 4 m = 12 [m²|m]",
        "0.2 × 40 g = 8 [g|kg]",
        "0.5 × 40 N = 20 [N|J]",
        "2 km + 300 m = [2300|302] m",
        "90 km/h = [25|30] m/s",
        "100 °C = [212|232] °F",
        "1 W = 1 [J/s|J·s]",
        "One watt is one joule per [second|minute].",
        "Pressure is measured in [pascals|newtons].",
        "The unit of capacitance is the [farad|henry].",
        "The [joule|watt] is the unit of energy.",
        "It feels a force of 30 [N|J].",
        "The acceleration of the sledge is 2 [m/s²|m/s].",
        "The lamp turns out 60 [J|N] of energy.",
    ],
)
def test_a_wrong_unit_is_found(pair):
    assert_only_the_twin_is_wrong(pair)


@pytest.mark.parametrize(
    "response",
    [
        "3 hours × 60 minutes = 180 minutes",
        "2 h × 60 = 120 min and 5000 g / 1000 = 5 kg",
        "10 kg × 9.8 = 98 N",
        "4 pounds × 9 cents = 36 cents",
        "1 KB = 1024 bytes, and 1 mol = 18 g.",
        "8.314 J/(mol·K) × 300 K = 2494 J/mol",
        "(6 m/s) / (2 s) = 3 m/s²",
        "The mass of 1 L of water is 1 kg.",
        "The force on the mass is 5 N.",
        "The distance from the charge is 2 m.",
        "Her weight is 60 kg, after 2 hours of work.",
        "The angular speed is 3 rad/s.",
    ],
)
def test_right_and_everyday_units_are_left_alone(response):
    assert errors(response) == []
