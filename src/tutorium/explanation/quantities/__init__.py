"""The quantity check: wrong sums, formulas, units and values, found by rule and with no model."""

from .check import SourceQuantities, analyse_source, check_quantities
from .errors import CERTAIN, QuantityError
from .latex import latex_to_text

__all__ = [
    "CERTAIN",
    "QuantityError",
    "SourceQuantities",
    "analyse_source",
    "check_quantities",
    "latex_to_text",
]
