"""Running the sweep on some students of a log."""

from typing import NamedTuple

import numpy as np

from tutorium.fitting import beliefs, sweep
from tutorium.fitting.histories import Histories
from tutorium.fitting.items import Gaussians
from tutorium.fitting.parameters import Values, free_gradient, starting_beliefs
from tutorium.student.state import Floats


class Slopes(NamedTuple):
    """Of the log likelihood, in the free scale of each parameter."""

    shared: Floats
    topics: Floats
    items: Floats  # an encounter each
    item_curvatures: Floats


class Filter:
    def __init__(self, histories: Histories) -> None:
        self.histories = histories
        head = beliefs.FIRST_TOPIC + beliefs.TOPIC_SLOTS * histories.topics
        encounters = len(histories.item_of_encounter)
        stages = np.add.reduceat(2 * histories.rows["links"] + 1, histories.student_starts[:-1])
        self._work = sweep.SweepArrays(
            rows=histories.rows,
            links=histories.links,
            student_starts=histories.student_starts,
            values=np.zeros(head + beliefs.ITEM_SLOTS * encounters),
            adjoints=np.zeros(head + beliefs.ITEM_SLOTS * encounters),
            gradient=np.zeros(head),
            chances=np.zeros(len(histories.rows)),
            narrowed=np.zeros(encounters),
            tape=np.empty((stages.max(), sweep.TAPE_WIDTH)),
            places=np.arange(beliefs.SLOTS),
            scratch=np.zeros((4, beliefs.SLOTS)),
        )
        self._items = self._work.values[head:].reshape(-1, beliefs.ITEM_SLOTS)
        self._item_adjoints = self._work.adjoints[head:].reshape(-1, beliefs.ITEM_SLOTS)

    def encounters(self, students: range) -> slice:
        return slice(*self.histories.encounter_starts[[students.start, students.stop]])

    def set_levels(self, levels: Floats) -> None:
        self.histories.links["easiest"] = levels[self.histories.links["topic"], 0]

    def predict(self, values: Values, items: Gaussians) -> Floats:
        """The chance of a right answer in each row, from the student's rows before it."""
        self._run(values, items, range(self.histories.students), differentiate=False)
        return self._work.chances.copy()

    def slopes(self, values: Values, items: Gaussians, students: range) -> Slopes:
        """`items` has the encounters of these students."""
        encounters = self.encounters(students)
        self._work.gradient[:], self._item_adjoints[encounters] = 0.0, 0.0
        self._run(values, items, students, differentiate=True)
        shared, topics = free_gradient(values, self._work.gradient)
        curvatures = (items.variance - self._work.narrowed[encounters]) / items.variance**2
        return Slopes(shared, topics, self._item_adjoints[encounters, 0].copy(), curvatures)

    def _run(self, values: Values, items: Gaussians, students: range, differentiate: bool) -> None:
        self._work.values[: len(self._work.gradient)] = starting_beliefs(values)
        self._items[self.encounters(students)] = np.transpose(items)
        rows = self.histories.rows[
            slice(*self.histories.student_starts[[students.start, students.stop]])
        ]
        rows["difficulty"] = self._items[rows["encounter"], 0]
        sweep.sweep(self._work, students.start, students.stop, differentiate)
