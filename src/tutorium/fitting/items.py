"""Items' difficulties, by expectation propagation.

An item's difficulty is its family's offset plus its own, and both are shrunk by spreads that are
estimated too. While fitting, a student meets each item as the *other* students reveal it. So an
item that was answered once cannot explain its own answer, and training looks just like testing.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from tutorium.fitting.histories import Catalogue, Histories
from tutorium.fitting.logs import SKILL_JOINER
from tutorium.fitting.sweep import Numbers
from tutorium.student.state import Floats

NO_VARIANCE = 1e-4
FIRST_ITEM_VARIANCE = 0.25
FIRST_FAMILY_VARIANCE = 0.1
# A topic's spread of items leans on the whole log's, as if that had been seen on so many items.
BORROWED_ITEMS = 8
LEVELS = 3


class Gaussians(NamedTuple):
    mean: Floats
    variance: Floats

    def at(self, places: Numbers) -> "Gaussians":
        return Gaussians(self.mean[places], self.variance[places])


class ItemDifficulties:
    """Each encounter leaves a Gaussian factor on its item: a precision, and that times a mean."""

    def __init__(self, catalogue: Catalogue, histories: Histories) -> None:
        self.catalogue, self._item = catalogue, histories.item_of_encounter
        self._family = catalogue.family_of_item
        self._skill_set, skill_sets = pd.factorize(catalogue.items.get_level_values("skills"))
        # The topic of each item that has only one.
        self._topic = catalogue.skills.get_indexer(skill_sets)[self._skill_set]
        # The only family of a single skill would just repeat the topic's initial ability.
        skills = catalogue.families.get_level_values("skills")
        self._free = np.asarray(skills.duplicated(keep=False) | skills.str.contains(SKILL_JOINER))

        self.item_variance = FIRST_ITEM_VARIANCE if catalogue.has_items else NO_VARIANCE
        self.family_variance = FIRST_FAMILY_VARIANCE
        self._variances = np.full(len(skill_sets), self.item_variance)
        self._factors = np.zeros((2, len(self._item)))
        self._totals = np.zeros((2, len(self._family)))
        self._information = np.ones(2)
        self._pool()

    def _pool(self) -> None:
        """Work out each family, and each item as the rest of its family predicts it."""
        own = self._variances[self._skill_set]
        upward = self._totals / (1 + self._totals[0] * own)
        sums = np.array([np.bincount(self._family, part) for part in upward])
        sums[0] += 1 / np.where(self._free, self.family_variance, NO_VARIANCE**2)
        self.families = Gaussians(sums[1] / sums[0], 1 / sums[0])
        precision, weighted = sums[:, self._family] - upward
        self._prior = Gaussians(weighted / precision, 1 / precision + own)

    def _given(self, items: Numbers | slice, factors: Floats) -> Gaussians:
        mean, variance = self._prior.mean[items], self._prior.variance[items]
        narrowing = 1 + variance * factors[0]
        return Gaussians((mean + variance * factors[1]) / narrowing, variance / narrowing)

    @property
    def difficulties(self) -> Gaussians:
        return self._given(slice(None), self._totals)

    def as_others_found(self, encounters: slice) -> Gaussians:
        items = self._item[encounters]
        return self._given(items, self._totals[:, items] - self._factors[:, encounters])

    def for_strangers(self, histories: Histories) -> Gaussians:
        """For the encounters of another log, whose items and families may be new."""
        item, family = histories.item_of_encounter, histories.family_of_encounter
        return Gaussians(
            *np.where(item >= 0, self.difficulties.at(item), self.new_items.at(family))
        )

    @property
    def new_items(self) -> Gaussians:
        """One more item of each family, and last one of a new family."""
        own = np.full(len(self.families.mean) + 1, self.item_variance)
        own[self._family] = self._variances[self._skill_set]
        variances = np.append(self.families.variance, self.family_variance) + own
        return Gaussians(np.append(self.families.mean, 0.0), variances)

    def revise(self, encounters: slice, met: Gaussians, slope: Floats, curvature: Floats) -> None:
        """Replace these encounters' factors, given the log likelihood's shape at `met.mean`."""
        # The slope counts the student's later answers and the curvature does not. Both measure
        # the same information, so their ratio corrects the curvature.
        self._information = 0.8 * self._information + [slope @ slope, curvature.sum()]
        curvature = curvature * np.clip(self._information[0] / self._information[1], 0.5, 2.0)
        widening = 1 / np.maximum(1 - curvature * met.variance, 0.1)
        factors = widening * np.array([curvature, slope + curvature * met.mean])
        for total, change in zip(self._totals, factors - self._factors[:, encounters], strict=True):
            total += np.bincount(self._item[encounters], change, len(total))
        self._factors[:, encounters] = factors
        self._pool()
        self._estimate_spreads()

    def _estimate_spreads(self) -> None:
        """MacKay's fixed point: squared offsets, over how many of them the data determine."""
        mean, variance = (part[self._free] for part in self.families)
        determined = (1 - variance / self.family_variance).sum()
        self.family_variance = float((mean @ mean + FIRST_FAMILY_VARIANCE) / (determined + 1))
        if not self.catalogue.has_items:
            return
        own, (precision, weighted) = self._variances[self._skill_set], self._totals
        share = own / (1 + precision * self._prior.variance)
        squares = np.bincount(
            self._skill_set, (share * (weighted - precision * self._prior.mean)) ** 2
        )
        counts = np.bincount(self._skill_set, share * precision)
        self.item_variance = float((squares.sum() + FIRST_ITEM_VARIANCE) / (counts.sum() + 1))
        variances = (squares + BORROWED_ITEMS * self.item_variance) / (counts + BORROWED_ITEMS)
        self._variances = np.maximum(variances, NO_VARIANCE)

    def recentre(self) -> Floats:
        """Move each topic's mean item to 0, which fixes the scale's origin. Gives the moves."""
        topics, single = len(self.catalogue.skills), self._topic >= 0
        totals = np.bincount(self._topic[single], self.difficulties.mean[single], topics)
        moves = -totals / np.maximum(np.bincount(self._topic[single], minlength=topics), 1)
        by_item = np.where(single, moves[self._topic], 0.0)
        self._factors[1] += self._factors[0] * by_item[self._item]
        self._totals[1] += self._totals[0] * by_item
        self._pool()
        return moves


def terciles(difficulties: Gaussians) -> Floats:
    """The mean of the easiest, the middle and the hardest third.

    Estimates of rare items huddle near 0, so each item counts as three points with its variance.
    """
    points = difficulties.mean + np.outer([-1, 0, 1], np.sqrt(1.5 * difficulties.variance))
    means: Floats = np.sort(points, axis=None).reshape(LEVELS, -1).mean(axis=1)
    return means


def topic_items(histories: Histories) -> list[Numbers]:
    """The items of each topic."""
    items = histories.item_of_row[histories.row_of_link]
    count = items.max() + 1
    topics, items = np.divmod(np.unique(histories.links["topic"] * count + items), count)
    return np.split(items, np.searchsorted(topics, np.arange(1, histories.topics)))


def topic_levels(difficulties: Gaussians, items_by_topic: list[Numbers]) -> Floats:
    """Easy, medium and hard for each topic. One with too few items takes the whole log's."""
    usual = terciles(difficulties)
    return np.array(
        [terciles(difficulties.at(own)) if len(own) >= LEVELS else usual for own in items_by_topic]
    )
