"""Physical quantities by name: what each is measured in, and its usual symbols."""

from collections.abc import Sequence
from functools import cache

from tutorium.explanation.text.wordlists import words as word_set

from .tokens import read_unit, tokenise
from .units import DIMENSIONLESS, Dimension

# Name: the units of its dimensions (the first is the physicist's), and its usual symbols.
_MEASURES = {
    "force": ("N", "F"), "friction": ("N", "f F"), "tension": ("N", "T"), "thrust": ("N", ""),
    "weight": ("N, kg", "W w"), "mass": ("kg, g/mol, eV", "m M"), "acceleration": ("m/s^2", "a g"),
    "speed": ("m/s, Hz, bps", "v c s u"), "velocity": ("m/s", "v u"), "distance": ("m", "d s x r"),
    "displacement": ("m, L", "x s d"), "length": ("m, s, bit", "l L"), "height": ("m", "h"),
    "radius": ("m", "r"), "wavelength": ("m", "λ"), "area": ("m^2", "A"), "volume": ("L", "V"),
    "time": ("s", "t"), "period": ("s", "T"), "latency": ("s", ""), "delay": ("s", ""),
    "half-life": ("s", ""), "frequency": ("Hz", "f ν"), "momentum": ("kg·m/s", "p"),
    "impulse": ("N·s", "J"), "energy": ("J, J/mol", "E U K"), "work": ("J", "W"),
    "heat": ("J, J/mol, J/g, K", "Q q"), "power": ("W", "P"), "pressure": ("Pa, kg/m^2", "P p"),
    "density": ("kg/m^3", "ρ d"), "torque": ("N·m", "τ"), "temperature": ("K", "T"),
    "entropy": ("J/K, J/K/mol, bit", "S"), "charge": ("C", "q Q"), "current": ("A", "I"),
    "voltage": ("V", "V U"), "voltage difference": ("V", "V"), "voltage drop": ("V", "V"),
    "potential difference": ("V", "V"), "resistance": ("Ω", "R"), "capacitance": ("F", "C"),
    "inductance": ("H", "L"), "magnetic field": ("T, A/m", "B"), "electric field": ("V/m", "E"),
    "magnetic flux": ("Wb", "Φ"), "spring constant": ("N/m", "k"), "molar mass": ("g/mol", "M"),
    "molarity": ("mol/L", "M c"), "moles": ("mol", "n"), "bandwidth": ("bps, Hz", ""),
    "throughput": ("bps, Hz", ""), "data rate": ("bps", ""), "coefficient": ("", "μ"),
    "coefficient of friction": ("", "μ"), "coefficient of static friction": ("", "μ"),
    "coefficient of kinetic friction": ("", "μ"), "refractive index": ("", "n"),
    "index of refraction": ("", "n"),
}  # fmt: skip
_LONGEST_NAME = 4
# A word before a name that makes it another quantity: angular speed, specific heat.
_MODIFIERS = word_set(
    "angular specific molar linear surface latent electromotive rotational spatial relative air "
    "thermal unit per optical lens light-years ocean river water probability population"
)


def names() -> list[str]:
    return list(_MEASURES)


def symbols_of(name: str) -> list[str]:
    return _MEASURES[name][1].split()


def usual_unit(name: str) -> str:
    return _MEASURES[name][0].partition(",")[0]


@cache
def dimensions_of(name: str) -> tuple[Dimension, ...]:
    units = [read_unit(tokenise(text), 0) for text in _MEASURES[name][0].split(", ")]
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
