"""Which step of a solution a message is about. It is not told which step is wrong."""

import re
from collections.abc import Callable, Sequence, Set
from itertools import compress
from typing import NamedTuple

import numpy as np

from tutorium.dialogue.reader.clauses import PRAISE, TASKS, Clause
from tutorium.dialogue.reader.weights import Array, Weights, softmax
from tutorium.dialogue.reader.work import Line, Work

Embed = Callable[[Sequence[str]], Array]

LEAD_IN_WEIGHT = 0.6
SURE = 0.6
_RELATED = 0.45  # the cosine at which a clause is about a step, though it shares no word with it
LEAD_INS = ("state", "quote", "blame")
_MOST_ECHOED = 0.75
_A_WORD, _A_SIGN = 0.5, 0.25
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_CARDINALS = ("one", "two", "three", "four", "five", "six", "seven", "eight")
_PART = r"(?:step|line|calculation|equation)"
_POSITION = re.compile(
    rf"\b(?:step|line)s? #?(\d\d?|{'|'.join(_CARDINALS)})\b"
    rf"|\b(\d(?=st|nd|rd|th)|{'|'.join(_ORDINALS)}|last|final)\w{{0,2}} {_PART}\b"
)
_BESIDE = re.compile(
    rf"\b(?:(next|following) {_PART}|previous {_PART}|{_PART} (?:(after)|before))\b"
)


class Trace(NamedTuple):
    chances: Array  # of each place; all 0 if the message is about none
    asked: tuple[int, ...]  # the places that it asks about, in its order
    strength: float  # how plainly it names a place, from 0 to 1
    is_about_goal: bool
    credited: frozenset[int] = frozenset()  # the places that it calls right
    shift: int = 0  # 1 for "the next step", and -1 for "the line before"


def trace(clauses: Sequence[Clause], work: Work, embed: Embed, weights: Weights) -> Trace:
    """The first task that names a step decides, with what leads up to it."""
    if not work.places:
        return Trace(np.zeros(0), (), 0.0, False)
    tracer = Tracer(work, embed, weights)
    tasks = [c for c in clauses if c.act in TASKS]
    repeats = [c for c in tasks if _repeats(c, Line(work.problem.question))]
    own = [c for c in _unechoed(clauses, Line(work.problem.text)) if tracer.anchor(c)]
    pointed = [c for c in own if c.act in TASKS and not any(c is r for r in repeats)]
    leads = [c for c in own if c.act in LEAD_INS]
    is_about_goal = bool(repeats) or any(c.act == "goal" for c in tasks)
    credited = frozenset(at for c in own if c.act in PRAISE for at in tracer.credited(c))
    beside = _BESIDE.search(" ".join(c.text for c in tasks).lower())
    shift = (1 if any(beside.groups()) else -1) if beside else 0
    if not pointed and not leads:
        return Trace(np.zeros(len(work.places)), (), 0.0, is_about_goal, credited, shift)
    chances = tracer.chances(pointed, leads)
    asked = [place for c in pointed or leads for place in tracer.named(c, int(chances.argmax()))]
    strength = min(sum(map(tracer.anchor, [*pointed, *leads])), 1.0)
    if not pointed or any(c.figures.values >= work.problem.givens for c in pointed):
        strength /= max(tracer.count_touched(pointed or leads), 1)  # they single out no step
    return Trace(chances, tuple(dict.fromkeys(asked)), strength, is_about_goal, credited, shift)


def _unechoed(clauses: Sequence[Clause], problem: Line) -> Sequence[Clause]:
    """Repeating a part of the problem points at a step. Repeating most of it does not."""
    is_echo = [c.stems <= problem.stems and c.figures.values <= problem.values for c in clauses]
    echoed = frozenset().union(*(c.stems for c in compress(clauses, is_echo)))
    if len(echoed) <= _MOST_ECHOED * len(problem.stems):
        return clauses
    return [clause for clause, is_so in zip(clauses, is_echo, strict=True) if not is_so]


def _repeats(clause: Clause, question: Line) -> bool:
    """Asking the problem's own question again points at no step."""
    is_within = clause.stems <= question.stems and clause.figures.values <= question.values
    return is_within and len(clause.stems) > 0.6 * len(question.stems)


class Tracer:
    def __init__(self, work: Work, embed: Embed, weights: Weights) -> None:
        self._work, self._weights = work, weights
        places = work.places
        self._lines = embed([place.lines[-1].text for place in places])
        self._sources = embed([place.source.text or place.lines[-1].text for place in places])
        self._results = [{x.result for x in place.lines} for place in places]
        self._inputs = [frozenset().union(*(x.inputs for x in place.lines)) for place in places]
        self._numbers = frozenset().union(*self._results, *self._inputs)
        self._stems = [frozenset().union(*(x.stems for x in place.lines)) for place in places]

    def chances(self, tasks: Sequence[Clause], leads: Sequence[Clause]) -> Array:
        for clause in [*tasks, *leads]:
            if positions := self._positions(clause):
                return np.array([at == positions[0] for at in range(len(self._lines))], float)
        return softmax(self.evidence(tasks, leads) @ self._weights["steps"])

    def evidence(self, tasks: Sequence[Clause], leads: Sequence[Clause]) -> Array:
        """A row of features for each place."""
        return self._features(tasks) + (LEAD_IN_WEIGHT if tasks else 1) * self._features(leads)

    def named(self, clause: Clause, main: int) -> list[int]:
        """The places that the clause surely names by itself, or by numbers foreign to `main`."""
        if positions := self._positions(clause):
            return positions
        chances = self.chances([clause], [])
        top = int(chances.argmax())
        own = self._inputs[main] | self._results[main]
        foreign = clause.figures.values - own - self._inputs[top] - self._results[top]
        others = [
            at for at, inputs in enumerate(self._inputs) if foreign & (inputs | self._results[at])
        ]
        return [top if chances[top] >= SURE else main, *(others if len(foreign) > 1 else [])]

    def credited(self, clause: Clause) -> list[int]:
        """The places that praise names by position or by result, or else surely by its words."""
        results = [at for at, x in enumerate(self._work.shown) if x.result in clause.figures.values]
        chances = self.chances([clause], [])
        sure = np.flatnonzero(chances * self.anchor(clause) >= SURE).tolist()
        return self._positions(clause) or results or sure

    def count_touched(self, clauses: Sequence[Clause]) -> int:
        """The places whose numbers from the problem, or whose whole sums, the clauses give."""
        said = self._work.problem.givens & frozenset().union(*(c.figures.values for c in clauses))
        sums = {c.value for clause in clauses for c in clause.figures.calculations}
        return max(len({said & inputs for inputs in self._inputs} - {frozenset()}), len(sums))

    def anchor(self, clause: Clause) -> float:
        """From 0, for what could be said of any problem, to 1, for what surely means this one."""
        features = self._features([clause])
        if (
            self._positions(clause)
            or clause.figures.values & self._numbers
            or features[:, :2].max() >= _RELATED
        ):
            return 1.0
        known = frozenset().union(
            *self._stems, *(place.source.stems for place in self._work.places)
        )
        return min(_A_WORD * len(clause.stems & known) + _A_SIGN * features[:, 6].any(), 1.0)

    def _features(self, clauses: Sequence[Clause]) -> Array:
        places = self._work.places
        if not clauses:
            return np.zeros((len(places), 8))
        values = frozenset().union(*(c.figures.values for c in clauses))
        # A result names the step that made it, unless the clause asks what to do with it.
        made = frozenset().union(*self._results)
        questioned = made & frozenset().union(
            *(c.figures.values for c in clauses if c.builds_on < 0.5)
        )
        questioned -= {x for c in clauses for sum_ in c.figures.calculations for x in sum_.operands}
        stems = frozenset().union(*(c.stems for c in clauses))
        vector = np.sum([c.vector for c in clauses], axis=0)
        vector /= np.linalg.norm(vector)
        sums = [c.operands for clause in clauses for c in clause.figures.calculations]
        signs = set().union(*(c.signs for c in clauses))
        columns = [
            self._lines @ vector,
            self._sources @ vector,
            _shared(questioned, self._results),
            _shared(values - questioned.difference(self._work.problem.givens), self._inputs),
            _shared(stems, self._stems),
            _shared(stems, [place.source.stems for place in places]),
            _shared(signs, [place.lines[0].signs for place in places]),
            [
                any(x.calculation and x.calculation.operands in sums for x in p.lines)
                for p in places
            ],
        ]
        return np.array(columns, float).T

    def _positions(self, clause: Clause) -> list[int]:
        count, found = len(self._work.shown), []
        for match in _POSITION.finditer(clause.text.lower()):
            word = match[1] or match[2]
            names = _ORDINALS if word in _ORDINALS else _CARDINALS
            number = (
                int(word) if word.isdigit() else names.index(word) + 1 if word in names else count
            )
            found.append(number - 1)
        return [at for at in found if 0 <= at < count]


def _shared(said: Set[object], owned: Sequence[Set[object]]) -> Array:
    """What several places have is shared out among them."""
    holders = {item: sum(item in items for items in owned) for item in said}
    sums = [sum(sorted(1 / holders[item] for item in said & items)) for items in owned]
    return np.log1p(sums)
