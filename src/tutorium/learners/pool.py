"""The items that may be given next."""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from tutorium.errors import InputError
from tutorium.learners.item_bank import Exercise, ItemBank, SkillNames
from tutorium.learners.learner import Learner, shortlist
from tutorium.learners.tracing import Shortlist
from tutorium.student.state import Floats
from tutorium.support.checks import listed

PoolItems = Iterable[str | int] | Mapping[str, SkillNames | None]
Flags = NDArray[np.bool_]


class Pool:
    def __init__(self, bank: ItemBank, items: Iterable[Exercise]) -> None:
        self.items = list({item[:2]: item for item in items}.values())
        if not self.items:
            raise InputError("the pool has no items")
        own = (skill for item in self.items for skill in item.skills)
        self.skills = list(dict.fromkeys([*bank.skills, *own]))
        self._shortlist = shortlist(self.items, self.skills)
        self._places = {item[:2]: place for place, item in enumerate(self.items)}

    @classmethod
    def of(cls, bank: ItemBank, names: PoolItems | None) -> "Pool":
        """By default every fitted item. Where there is none, each skill stands for its own."""
        if names is None:
            items = [item for namesakes in bank.named.values() for item in namesakes]
            return cls(bank, items or [bank.exercise("", (skill,)) for skill in bank.skills])
        if isinstance(names, str):
            raise InputError("the pool must be a list of items, or map each item to its skill")
        items, lost = [], []
        for name, skill in (
            names.items() if isinstance(names, Mapping) else dict.fromkeys(names).items()
        ):
            found = [bank.find(name, skill)] if skill else bank.named.get(str(name).strip(), [None])
            items += filter(None, found)
            lost += [str(name)] * (None in found)
        if lost:
            raise InputError(f"the pool has new items, so give their skills: {listed(lost)}")
        return cls(bank, items)

    def as_met_by(self, learner: Learner) -> tuple[Shortlist, Floats, Floats]:
        """With what their answers showed of each item; how often they met it, and how long ago."""
        difficulties = self._shortlist.difficulties.copy()
        attempts, since = np.zeros(len(self.items)), np.full(len(self.items), np.inf)
        for key, met in learner.encounters.items():
            if (place := self._places.get(key)) is not None:
                difficulties[place] = met.belief
                if key[0]:  # nameless items are not the same again
                    attempts[place], since[place] = met.attempts, len(learner.history) - met.turn
        return self._shortlist._replace(difficulties=difficulties), attempts, since

    def practising(self, skill: int) -> Flags:
        items = self._shortlist
        return np.logical_or.reduceat(items.skills == skill, items.starts[:-1])

    def skills_of(self, chosen: Flags) -> list[int]:
        items = self._shortlist
        return list(map(int, np.unique(items.skills[chosen.repeat(np.diff(items.starts))])))
