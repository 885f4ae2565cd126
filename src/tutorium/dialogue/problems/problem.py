"""A word problem with its calculation graph."""

import math
import re
from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import cached_property

from tutorium.dialogue.calculations import read_figures
from tutorium.dialogue.problems.facts import Fact, fact_behind
from tutorium.dialogue.terms import Term, exact, value_of
from tutorium.explanation.text.sentences import split_sentences


@dataclass(frozen=True)
class Step:
    """A calculation, and the words that stand around it in a solution."""

    term: Term
    before: str = ""
    after: str = ""
    is_money: bool = False
    slip: float = 0.0  # how far a student's arithmetic is off


@dataclass(frozen=True)
class Problem:
    name: str  # of its template, or its line in a file
    text: str
    steps: tuple[Step, ...]

    @cached_property
    def results(self) -> tuple[float, ...]:
        return results_of(self.steps)

    @property
    def answer(self) -> float:
        return self.results[-1]

    @cached_property
    def sentences(self) -> dict[str, frozenset[float]]:
        """Each with the values that it gives."""
        unwrapped = " ".join(self.text.split())
        return {text: read_figures(text).values for text in split_sentences(unwrapped)}

    @property
    def question(self) -> str:
        texts = list(self.sentences) or [""]
        return next((text for text in reversed(texts) if text.endswith("?")), texts[-1])

    @cached_property
    def givens(self) -> frozenset[float]:
        return frozenset().union(*self.sentences.values())

    def sources(self, numbers: Set[float]) -> list[str]:
        """The sentences that give these numbers, or call for the facts behind them."""
        topics = [fact.topic for fact in self.facts(numbers)]
        called = [next((x for x in self.sentences if re.search(t, x, re.I)), None) for t in topics]
        return [
            text for text, values in self.sentences.items() if values & numbers or text in called
        ]

    def facts(self, numbers: Set[float]) -> list[Fact]:
        found = (fact_behind(number, self.text) for number in sorted(numbers - self.givens))
        return [fact for fact in found if fact]


def results_of(steps: Sequence[Step]) -> tuple[float, ...]:
    results: list[float] = []
    for step in steps:
        results.append(exact(value_of(step.term, results) + step.slip))
    return tuple(results)


def is_tidy(value: float, like: float) -> bool:
    """Positive, and as round as `like`: nobody is content with 3.7 buses."""
    places = 0 if like == int(like) else 2
    return math.isfinite(value) and 0 < value < 1e12 and value == round(value, places)
