"""The parameters under which the log is most probable, by Adam over batches of students."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tutorium.fitting.filtering import Filter
from tutorium.fitting.histories import Catalogue, Histories
from tutorium.fitting.items import ItemDifficulties, topic_items, topic_levels
from tutorium.fitting.parameters import (
    DISCRIMINATION,
    MOST_TOPIC_DEPARTURE,
    NAMES,
    PRIORS,
    TOPIC_NAMES,
    TOPIC_SPREADS,
    Values,
)
from tutorium.student import Population
from tutorium.student.state import Floats
from tutorium.support.progress import progress_bar

MOST_STEPS, FEWEST_STEPS = 360, 60
MOST_BATCHES = 30
FEWEST_ROWS_A_BATCH = 2_000
STEP_SIZE = 0.1
# Abilities are in logits, where a step means more than it does in the logarithm of a rate.
ABILITY_STEP_SHARE = 0.4
MOMENTUM, STEADINESS = 0.8, 0.98
RECENTRE_EVERY = 5
# Forgetting stays only if its estimate is at least this many standard errors from none.
FORGETTING_EVIDENCE = 3.0
GROUPS_FOR_ERRORS = 240

_CENTRES, _LOWEST, _HIGHEST = np.array(
    [[prior.free(v) for v in (prior.centre, prior.low, prior.high)] for prior in PRIORS.values()]
).T
_SPREADS = np.array([prior.spread for prior in PRIORS.values()])
_SIGNED = np.array([prior.signed for prior in PRIORS.values()])
_BY_TOPIC = [NAMES.index(name) for name in TOPIC_NAMES]


@dataclass(frozen=True)
class Estimate:
    values: Values
    errors: dict[str, float]  # posterior deviations, in the free scale
    items: ItemDifficulties
    levels: Floats  # easy, medium and hard for each topic


def estimate(
    histories: Histories, catalogue: Catalogue, *, forgetting: bool, label: str
) -> Estimate:
    """`histories` has its students in random order. Without `forgetting`, none is fitted."""
    search = _Search(histories, catalogue, forgetting)
    count = min(max(len(histories.rows) // FEWEST_ROWS_A_BATCH, 1), MOST_BATCHES)
    batches = _split(histories, count)
    # A log of very few students cannot be cut into as many batches, so each step costs more.
    steps = max(MOST_STEPS * len(batches) // count, FEWEST_STEPS)
    generator = np.random.default_rng(0)
    with progress_bar(label, steps, "step") as progress:
        for step in range(steps):
            if step % len(batches) == 0:
                generator.shuffle(batches)
            if step % MOST_BATCHES == 0:
                search.filter.set_levels(search.levels())
            if step == 2 * steps // 3 and search.forgetting:
                search.forgetting = search.shows_forgetting()
            search.climb(batches[step % len(batches)], step, steps)
            progress.update()
    return Estimate(search.values(), search.errors(), search.items, search.levels())


def _split(histories: Histories, count: int) -> list[range]:
    """Up to `count` runs of students, with about as many rows in each."""
    starts = histories.student_starts
    cuts = np.unique(np.searchsorted(starts, np.linspace(0, starts[-1], count + 1)))
    return [range(start, stop) for start, stop in pairwise(cuts.tolist())]


class _Search:
    def __init__(self, histories: Histories, catalogue: Catalogue, forgetting: bool) -> None:
        self.histories, self.forgetting = histories, forgetting
        self.filter, self.items = Filter(histories), ItemDifficulties(catalogue, histories)
        self._items_by_topic = topic_items(histories)
        self._free = np.concatenate([_CENTRES, np.zeros(len(TOPIC_NAMES) * histories.topics)])
        self._shared = self._free[: len(NAMES)]
        self._topics = self._free[len(NAMES) :].reshape(len(TOPIC_NAMES), -1)
        self._topics[0] = _rough_abilities(histories)
        self._centre_topics()
        self._sizes = np.full(len(self._free), STEP_SIZE)
        self._sizes[: len(NAMES)][_SIGNED] *= ABILITY_STEP_SHARE
        self._sizes[len(NAMES) :][: histories.topics] *= ABILITY_STEP_SHARE
        self._mean, self._square = np.zeros((2, len(self._free)))
        gaps = histories.links["elapsed"][histories.links["opportunity"] > 0]
        self._long_gap = max(math.sqrt(gaps @ gaps / max(len(gaps), 1)), 1.0)

    def values(self) -> Values:
        natural = np.where(_SIGNED, self._shared, np.exp(self._shared))
        shared = dict(zip(NAMES, natural.tolist(), strict=True))
        shared["forgetting"] = min(self.forgetting * shared["forgetting"] / self._long_gap, 1.0)
        abilities = shared["initial_ability"] + self._topics[0]
        return Values(shared, abilities, np.exp(self._topics[1]), np.exp(self._topics[2]))

    def levels(self) -> Floats:
        if not self.items.catalogue.has_items:
            return np.tile(Population().difficulties, (self.histories.topics, 1))
        return topic_levels(self.items.difficulties, self._items_by_topic)

    def climb(self, students: range, step: int, steps: int) -> None:
        encounters = self.filter.encounters(students)
        met = self.items.as_others_found(encounters)
        slopes = self.filter.slopes(self.values(), met, students)
        self.items.revise(encounters, met, slopes.items, slopes.item_curvatures)

        starts = self.histories.student_starts
        share = (starts[students.stop] - starts[students.start]) / starts[-1]
        shared = slopes.shared - share * (self._shared - _CENTRES) / _SPREADS**2
        topics = slopes.topics - share * self._topics / TOPIC_SPREADS**2
        gradient = np.concatenate([shared, topics.ravel()])
        self._mean += (1 - MOMENTUM) * (gradient - self._mean)
        self._square += (1 - STEADINESS) * (gradient**2 - self._square)
        scale = np.sqrt(self._square / (1 - STEADINESS ** (step + 1))) + 1e-8
        cooling = (1 + math.cos(math.pi * step / steps)) / 2
        self._free += cooling * self._sizes * self._mean / scale
        if step % RECENTRE_EVERY == 0:
            self._topics[0] += self.items.recentre()
        self._centre_topics()

    def _centre_topics(self) -> None:
        """What all topics have in common belongs to the shared value."""
        common = self._topics.mean(axis=1)
        self._topics -= common[:, None]
        self._shared[_BY_TOPIC] += common
        self._shared.clip(_LOWEST, _HIGHEST, out=self._shared)
        self._topics.clip(-MOST_TOPIC_DEPARTURE, MOST_TOPIC_DEPARTURE, out=self._topics)

    def shows_forgetting(self) -> bool:
        # Losing much of a little looks like losing little of much, and either is forgetting.
        errors = self.errors(holding="untaught_forgetting")
        return errors["forgetting"] < 1 / FORGETTING_EVIDENCE

    def errors(self, holding: str | None = None) -> dict[str, float]:
        """From the scatter of the gradient among groups of students, with the items held still."""
        values, slopes = self.values(), []
        for students in _split(self.histories, GROUPS_FOR_ERRORS):
            met = self.items.as_others_found(self.filter.encounters(students))
            slopes.append(self.filter.slopes(values, met, students).shared)
        scatter = (np.array(slopes) - np.mean(slopes, axis=0)) * (np.array(NAMES) != holding)
        covariance = np.linalg.inv(scatter.T @ scatter + np.diag(_SPREADS**-2))
        return dict(zip(NAMES, np.sqrt(np.diag(covariance)).tolist(), strict=True))


def _rough_abilities(histories: Histories) -> Floats:
    early = histories.links["opportunity"] < 3
    topics = histories.links["topic"][early]
    correct = histories.rows["correct"][histories.row_of_link[early]]
    right, wrong = (np.bincount(topics, part, histories.topics) for part in (correct, 1 - correct))
    abilities: Floats = np.log((right + 2) / (wrong + 2)) * (1.3 / DISCRIMINATION)
    return abilities
