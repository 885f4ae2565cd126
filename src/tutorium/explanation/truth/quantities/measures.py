"""Physical quantities by name: what each is measured in."""

from collections.abc import Sequence
from functools import cache

from tutorium.explanation.text.wordlists import words as word_set

from .tokens import read_unit, tokenise
from .units import DIMENSIONLESS, Dimension

# Name: the units of its dimensions (the first is the physicist's).
_MEASURES = {
    "force": "N", "friction": "N", "tension": "N", "thrust": "N", "weight": "N, kg",
    "mass": "kg, g/mol, eV", "acceleration": "m/s^2", "speed": "m/s, Hz, bps", "velocity": "m/s",
    "distance": "m", "displacement": "m, L", "length": "m, s, bit", "height": "m", "radius": "m",
    "wavelength": "m", "area": "m^2", "volume": "L", "time": "s", "period": "s", "latency": "s",
    "delay": "s", "half-life": "s", "frequency": "Hz", "momentum": "kg·m/s", "impulse": "N·s",
    "energy": "J, J/mol", "work": "J", "heat": "J, J/mol, J/g, K", "power": "W",
    "pressure": "Pa, kg/m^2", "density": "kg/m^3", "torque": "N·m", "temperature": "K",
    "entropy": "J/K, J/K/mol, bit", "charge": "C", "current": "A", "voltage": "V",
    "voltage difference": "V", "voltage drop": "V", "potential difference": "V", "resistance": "Ω",
    "capacitance": "F", "inductance": "H", "magnetic field": "T, A/m", "electric field": "V/m",
    "magnetic flux": "Wb", "spring constant": "N/m", "molar mass": "g/mol", "molarity": "mol/L",
    "moles": "mol", "bandwidth": "bps, Hz", "throughput": "bps, Hz", "data rate": "bps",
    "coefficient": "", "coefficient of friction": "", "coefficient of static friction": "",
    "coefficient of kinetic friction": "", "refractive index": "", "index of refraction": "",
}  # fmt: skip
_LONGEST_NAME = 4
# A word before a name that makes it another quantity: angular speed, specific heat.
_MODIFIERS = word_set(
    "angular specific molar linear surface latent electromotive rotational spatial relative air "
    "thermal unit per optical lens light-years ocean river water probability population"
)


def usual_unit(name: str) -> str:
    return _MEASURES[name].partition(",")[0]


@cache
def dimensions_of(name: str) -> tuple[Dimension, ...]:
    units = [read_unit(tokenise(text), 0) for text in _MEASURES[name].split(", ")]
    return tuple(unit[0].dimension if unit else DIMENSIONLESS for unit in units)


def name_ending(words: Sequence[str]) -> str | None:
    """The quantity that these lower-case words end with."""
    for length in range(min(_LONGEST_NAME, len(words)), 0, -1):
        name = " ".join(words[-length:])
        if name in _MEASURES:
            before = words[-length - 1] if len(words) > length else ""
            return None if before in _MODIFIERS or before in _MEASURES else name
    return None


def name_starting(words: Sequence[str]) -> tuple[str, int] | None:
    """The quantity that these lower-case words start with, and the length of its name."""
    for length in range(min(_LONGEST_NAME, len(words)), 0, -1):
        if (name := " ".join(words[:length])) in _MEASURES:
            return name, length
    return None
