"""Which candidates are the concepts of a source, and how much each matters.

Two logistic regressions decide, which `python -m scripts.fit_concepts` makes. One scores each "use"
of a phrase by the words in it and around it, and the other each "candidate" by all of its uses.
"""

import json
import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from tutorium.explanation.concepts import constants
from tutorium.explanation.concepts.candidates import Candidate, signals_by_key

WEIGHTS_FILE = Path(__file__).with_name("ranker.json")


@cache
def ranker() -> dict[str, dict[str, float]]:
    weights: dict[str, dict[str, float]] = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return weights


def select(candidates: Mapping[str, Candidate], sentence_count: int) -> dict[str, float]:
    """The keys of the concepts, each with its weight in (0, 1].

    A weight is the square of a chance, so that the many doubtful phrases weigh little together.
    """
    chances = {key: _chance(x) for key, x in signals_by_key(candidates, sentence_count).items()}
    for key, found in candidates.items():
        if any(use.is_goal for use in found.uses):
            chances[key] = max(chances[key], constants.STATED_GOAL)
        if found.same_as:
            chances[key] = chances[found.same_as] = max(chances[found.same_as], chances[key])
    chosen: dict[str, float] = {}
    taken: set[tuple[int, int]] = set()
    for key in sorted(chances, key=lambda key: (-chances[key], bool(candidates[key].same_as))):
        found = candidates[key]
        if chances[key] < constants.UNLIKELY or len(chosen) == constants.MOST_CONCEPTS:
            break
        if found.is_prop and not found.same_as:
            continue
        needed = constants.LIKELY_ORDINARY_WORD if found.is_ordinary else constants.LIKELY
        if chances[key] < needed and len(chosen) >= constants.FEWEST_CONCEPTS:
            continue
        phrases = [use.phrase for use in found.uses]
        places = [{(x.number, at) for at in range(x.start, x.end)} for x in phrases]
        # A phrase that never stands apart from the chosen ones is only a piece of them.
        if any(taken.isdisjoint(place) for place in places) or found.definition is not None:
            # A second name counts as a mention of the first, which has the weight.
            weight = 0.0 if found.same_as in chosen else round(chances[key] ** 2, 2)
            chosen[key] = max(weight, constants.LEAST_WEIGHT)
            if " " in phrases[0].text:
                taken.update(*places)
    return chosen


def _chance(signals: Mapping[str, float]) -> float:
    weights = ranker()["candidate"]
    odds = sum(weights[name] * value for name, value in signals.items())
    return (1 + math.tanh(odds / 2)) / 2
