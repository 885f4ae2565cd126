"""Units of measurement. Pint supplies every factor and dimension.

Only the spellings listed here reach Pint: it would read "a", "at" and "us" as units too.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any

Dimension = tuple[float, ...]

_BASES = ("meter", "gram", "second", "ampere", "kelvin", "mole", "bit", "dollar")
DIMENSIONLESS: Dimension = (0.0,) * len(_BASES)

_PREFIXES = {
    "T": "tera", "G": "giga", "M": "mega", "k": "kilo", "d": "deci", "c": "centi", "m": "milli",
    "μ": "micro", "n": "nano", "p": "pico",
}  # fmt: skip
# Symbol: Pint's name, and the prefixes that the symbol is seen with.
_METRIC = {
    "m": ("meter", "kdcmμnp"), "g": ("gram", "kmμn"), "s": ("second", "mμnp"),
    "A": ("ampere", "kmμ"), "K": ("kelvin", ""), "mol": ("mole", "kmμ"), "N": ("newton", "Mkm"),
    "J": ("joule", "GMkmμ"), "W": ("watt", "TGMkm"), "Pa": ("pascal", "GMk"),
    "Hz": ("hertz", "TGMk"), "C": ("coulomb", "mμn"), "V": ("volt", "Mkmμ"), "Ω": ("ohm", "Mkm"),
    "F": ("farad", "mμnp"), "H": ("henry", "mμn"), "T": ("tesla", "mμ"), "Wb": ("weber", ""),
    "L": ("liter", "dmμ"), "eV": ("electron_volt", "GMk"), "cal": ("calorie", "k"),
    "Wh": ("watt_hour", "GMk"), "B": ("byte", "TGMk"), "bps": ("baud", "TGMk"),
    "bit": ("bit", "TGMk"), "M": ("molar", "mμ"),
}  # fmt: skip
_SYMBOLS = {
    prefix + symbol: _PREFIXES.get(prefix, "") + name
    for symbol, (name, prefixes) in _METRIC.items()
    for prefix in ("", *prefixes)
} | {
    "ml": "milliliter", "min": "minute", "h": "hour", "hr": "hour", "hrs": "hour", "sec": "second",
    "yr": "year", "ft": "foot", "mi": "mile", "lb": "pound", "lbs": "pound", "oz": "ounce",
    "mph": "mph", "kph": "kph", "atm": "atmosphere", "mmHg": "mmHg", "torr": "torr", "psi": "psi",
    "amu": "dalton", "°C": "degC", "°F": "degF", "°": "degree", "rad": "radian", "KB": "kilobyte",
    "KiB": "kibibyte", "MiB": "mebibyte", "GiB": "gibibyte", "Kbps": "kilobaud", "Mb": "megabit",
    "Gb": "gigabit", "deg": "degree", "¢": "centidollar",
}  # fmt: skip
_PLAIN_NAMES = (
    "minute hour day week month year decade century inch foot yard mile pound ounce ton tonne "
    "gallon acre hectare atmosphere degree radian dollar celsius fahrenheit"
)
_METRIC_NAMES = {name: name for name, _ in _METRIC.values()} | {
    "metre": "meter", "litre": "liter", "amp": "ampere", "henries": "henry",
    "electronvolt": "electron_volt",
}  # fmt: skip
_NAMES = (
    {p + word: p + name for word, name in _METRIC_NAMES.items() for p in ("", *_PREFIXES.values())}
    | {name: name for name in _PLAIN_NAMES.split()}
    | {"feet": "foot", "inches": "inch", "centuries": "century", "kilohm": "kiloohm"}
    | {"cent": "centidollar", "euro": "dollar", "kilo": "kilogram"}
)
# Units whose size depends on who speaks: a kilobyte is 1,000 or 1,024 bytes.
_SLACK = {
    "kilobyte": 0.025, "megabyte": 0.05, "gigabyte": 0.075, "terabyte": 0.1, "month": 0.09,
    "year": 0.015, "ton": 0.125, "gallon": 0.21,
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Unit:
    """A magnitude in this unit is ``magnitude * factor + offset`` in base units."""

    factor: float = 1.0
    dimension: Dimension = DIMENSIONLESS
    offset: float = 0.0
    slack: float = 0.0

    def times(self, other: "Unit", power: float = 1) -> "Unit":
        return Unit(
            self.factor * other.factor**power,
            combine(self.dimension, other.dimension, power),
            slack=max(self.slack, other.slack),
        )


def combine(first: Dimension, second: Dimension, power: float = 1) -> Dimension:
    """The dimension of ``first * second**power``."""
    return tuple(a + b * power for a, b in zip(first, second, strict=True))


def involves(dimension: Dimension, *bases: str) -> bool:
    return any(dimension[_BASES.index(base)] for base in bases)


def is_only(dimension: Dimension, base: str) -> bool:
    return dimension == tuple(float(name == base) for name in _BASES)


def find_unit(word: str) -> Unit | None:
    """The unit that a symbol or an English name stands for."""
    lower = word.lower()
    name = _SYMBOLS.get(word) or _NAMES.get(lower) or _NAMES.get(lower.removesuffix("s"))
    return _unit(name) if name else None


def is_unit_name(word: str) -> bool:
    return word.lower() in _NAMES or word.lower().removesuffix("s") in _NAMES


@cache
def _registry() -> Any:
    import pint

    registry: Any = pint.UnitRegistry()
    registry.define("dollar = [currency]")
    return registry


@cache
def _unit(name: str) -> Unit:
    zero, one = (_registry().Quantity(value, name).to_root_units() for value in (0.0, 1.0))
    powers = dict(one.unit_items())
    dimension = tuple(float(powers.get(base, 0)) for base in _BASES)
    factor = one.magnitude - zero.magnitude
    return Unit(factor, dimension, zero.magnitude, _SLACK.get(name, 0.0))
