"""What a message is read against: the problem, the student's lines and the right solution."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from tutorium.dialogue.calculations import Calculation, read_figures
from tutorium.dialogue.problems.problem import Problem
from tutorium.dialogue.terms import exact, signs
from tutorium.explanation.text.words import content_stems


@dataclass(frozen=True)
class Line:
    """A step of a solution, as it is worded."""

    text: str

    @cached_property
    def calculation(self) -> Calculation | None:
        found = read_figures(self.text).calculations
        return max(found, key=lambda c: (c.outcome is not None, c.start), default=None)

    @cached_property
    def values(self) -> frozenset[float]:
        return read_figures(self.text).values

    @cached_property
    def result(self) -> float | None:
        if self.calculation and self.calculation.outcome:
            return exact(self.calculation.outcome.value)
        numbers = [token.number.value for token in read_figures(self.text).numbers if token.number]
        return exact(numbers[-1]) if numbers else None

    @property
    def inputs(self) -> frozenset[float]:
        return frozenset(self.calculation.operands) if self.calculation else self.values

    @property
    def signs(self) -> set[str]:
        return set(signs(self.calculation.term)) if self.calculation else set()

    @cached_property
    def stems(self) -> frozenset[str]:
        return content_stems(read_figures(self.text).words)


@dataclass(frozen=True)
class Place:
    """A step that a tutor can address. A student may have left it out, or added it."""

    shown: Line | None
    right: Line | None
    source: Line  # the problem's sentences that give its numbers, and the facts that it needs

    @property
    def lines(self) -> list[Line]:
        return [line for line in (self.shown, self.right) if line]


@dataclass(frozen=True)
class Work:
    problem: Problem
    places: tuple[Place, ...]
    solution: tuple[Line, ...]  # empty if it is not known
    seen: frozenset[float]  # every number that the student has before them

    @property
    def shown(self) -> list[Line]:
        return [place.shown for place in self.places if place.shown]

    @property
    def is_paired(self) -> bool:
        return any(place.right for place in self.places)

    @property
    def answer(self) -> float | None:
        return next((x.result for x in reversed(self.solution) if x.result is not None), None)


def paired_work(
    problem: Problem, shown: Sequence[str], right: Sequence[str], said: Iterable[str] = ()
) -> Work:
    """For a solution whose steps are those of the right one, in the same order."""
    own, true = [*map(Line, shown)], [*map(Line, right)]
    places = [
        _place(problem, *(lines[at] if at < len(lines) else None for lines in (own, true)))
        for at in range(max(len(own), len(true)))
    ]
    return Work(problem, tuple(places), tuple(true), _seen(problem, [*shown, *said]))


def loose_work(
    problem: Problem, shown: Sequence[str], right: Sequence[str], said: Iterable[str] = ()
) -> Work:
    """For a real student's solution, which may take any route."""
    places = tuple(_place(problem, Line(text), None) for text in shown)
    return Work(problem, places, tuple(map(Line, right)), _seen(problem, [*shown, *said]))


def _place(problem: Problem, shown: Line | None, right: Line | None) -> Place:
    line = right or shown
    assert line
    facts = [f"{fact.statement.format('so many')}." for fact in problem.facts(line.inputs)]
    return Place(shown, right, Line(" ".join([*problem.sources(line.inputs), *facts])))


def _seen(problem: Problem, texts: Iterable[str]) -> frozenset[float]:
    return problem.givens.union(*(read_figures(text).values for text in texts))
