"""Exact checks of sums, workings, formulas and units. They speak only when they are sure."""

from .check import SourceQuantities, analyse_source, check_quantities
from .errors import QuantityError

__all__ = ["QuantityError", "SourceQuantities", "analyse_source", "check_quantities"]
