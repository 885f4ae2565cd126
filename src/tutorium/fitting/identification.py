"""Which parameters a log cannot identify, and why."""

import math

import numpy as np
import pandas as pd

from tutorium.fitting.histories import Histories
from tutorium.fitting.parameters import PRIORS, Values
from tutorium.fitting.sweep import Numbers
from tutorium.student.state import Floats

FEWEST_IN_A_CELL = 5
# Students share a schedule when they depart from its medians by less than this share.
LEAST_DEPARTURE = 1 / 3
# A parameter is identified when the log pins it to this error in its logarithm.
LARGEST_ERROR = 0.5
OF_LEARNING = ("learning_rate", "learning_spread", "miss_learning", "zone_width", "confusion")

NO_TIMES = "the log has no times"
SAME_SCHEDULE = "students had much the same gaps before each answer, so gaps look like difficulty"
NO_SIGN = "the log shows no clear loss after longer gaps"
SAME_ORDER = "students met the items in much the same order, so learning looks like difficulty"
TOO_LITTLE = "the log says too little about it"
TOO_SHORT = "the log follows students for less time than their memory lasts"
NO_ITEMS = "the log does not tell the items of a skill apart"
NOT_LOGGED = "answers alone do not show it"


def why_forgetting_is_hidden(histories: Histories, timed: bool) -> str | None:
    """What in the log's design rules forgetting out, before anything is fitted."""
    if not timed:
        return NO_TIMES
    again = histories.links["opportunity"] > 0
    links = histories.links[again]
    if not links["elapsed"].any():
        return NO_SIGN
    by_item = histories.item_of_row[histories.row_of_link[again]]
    by_turn = links["opportunity"] * histories.topics + links["topic"]
    shared = any(_alike(links["elapsed"], cells) for cells in (by_item, by_turn))
    return SAME_SCHEDULE if shared else None


def _alike(values: Floats, cells: Numbers) -> bool:
    """Whether knowing the cell all but gives the value."""
    groups = pd.Series(values).groupby(cells)
    full = groups.transform("size").to_numpy() >= FEWEST_IN_A_CELL
    departures = np.abs(values - groups.transform("median").to_numpy())
    return bool(full.mean() > 0.5 and departures[full].sum() < LEAST_DEPARTURE * values[full].sum())


def _is_pinned(name: str, value: float, error: float) -> bool:
    """By the log alone: the posterior's `error` is narrowed by the prior too."""
    prior = PRIORS[name]
    if error**-2 - prior.spread**-2 >= LARGEST_ERROR**-2:
        return True
    # A value whose whole interval lies below the prior's centre is known to be small.
    return not prior.signed and value * math.exp(2 * error) < prior.centre


def unidentified(
    histories: Histories, values: Values, errors: dict[str, float], has_items: bool
) -> dict[str, str]:
    """The fields of the population that rest on an assumption. `memory` only if it is fitted."""
    reasons = {
        name: TOO_LITTLE
        for name, error in errors.items()
        if not _is_pinned(name, values.shared[name], error)
    }
    if _alike(histories.links["opportunity"], histories.item_of_row[histories.row_of_link]):
        reasons |= dict.fromkeys(OF_LEARNING, SAME_ORDER)
    if reasons.pop("form_span", None):
        reasons["form_persistence"] = TOO_LITTLE
    reasons.pop("forgetting", None)
    if rate := values.shared["forgetting"]:
        if errors["forgetting"] > LARGEST_ERROR:
            reasons["memory"] = TOO_LITTLE
        elif rate * np.median(histories.rows["step"][histories.student_starts[1:] - 1]) < 1:
            reasons["memory"] = TOO_SHORT
        reasons["memory_spread"] = "one memory is fitted for all students"
    else:
        reasons.pop("untaught_forgetting", None)
    if not has_items:
        reasons["difficulties"] = NO_ITEMS
    return reasons | dict.fromkeys(("initial_engagement", "boredom", "tiring"), NOT_LOGGED)
