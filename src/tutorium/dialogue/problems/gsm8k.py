"""Problems in GSM8K's format: a question, and a worked answer that ends in `#### 42`."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

from tutorium.dialogue.calculations import read_figures, with_numbers
from tutorium.dialogue.problems.facts import fact_behind
from tutorium.dialogue.problems.problem import Problem, Step, is_tidy, results_of
from tutorium.dialogue.terms import (
    Operation,
    Result,
    Term,
    digits,
    exact,
    leaves,
    parse,
    replaced,
    value_of,
)
from tutorium.explanation.text.sentences import split_sentences

MAX_STEPS = 10
MAX_CHARACTERS = 4_000  # of a question, and of an answer
_ANNOTATION = re.compile(r"<<([^<>=]*)=[^<>]*>>")
_VARYING_DRAWS = 100


class UnusableError(ValueError):
    """Its message is a reason under which rows are counted, so it quotes nothing."""


@dataclass(frozen=True)
class Written:
    """A problem that is always set as it was written."""

    problem: Problem
    is_test: bool

    @property
    def text(self) -> str:
        return self.problem.text

    @property
    def can_vary(self) -> bool:
        return self._known_variant is not None

    def draw(self, random: Random) -> Problem:
        return self.problem

    def vary(self, random: Random) -> Problem:
        variant = self._variant(random) or self._known_variant
        assert variant
        return variant

    @cached_property
    def _known_variant(self) -> Problem | None:
        return self._variant(Random(0))

    def _variant(self, random: Random) -> Problem | None:
        """With new numbers, or None if that might make the worked answer wrong."""
        problem = self.problem
        free = _free_numbers(problem)
        for _ in range(_VARYING_DRAWS if free else 0):
            changed = random.sample(free, random.randint(1, len(free)))
            new = {old: _near(old, random) for old in changed}
            changes: dict[Term, Term] = dict(new.items())
            steps = tuple(Step(replaced(step.term, changes)) for step in problem.steps)
            results = results_of(steps)
            if results[-1] != problem.answer and all(map(is_tidy, results, problem.results)):
                text = with_numbers(problem.text, {old: digits(x) for old, x in new.items()})
                return Problem(problem.name, text, steps)
        return None


def convert(name: str, question: str, answer: str) -> Problem:
    """Raises `UnusableError` unless the answer is a chain of plain arithmetic."""
    if max(len(question), len(answer)) > MAX_CHARACTERS:
        raise UnusableError(f"longer than {MAX_CHARACTERS:,} characters")
    working, mark, final = answer.rpartition("####")
    stated = read_figures(final).numbers
    if not (mark and len(stated) == 1 and stated[0].number):
        raise UnusableError("the answer does not end in #### and a number")
    steps: list[Step] = []
    for line in working.splitlines():
        for sentence in split_sentences(line):
            for step in _steps_in(sentence):
                steps.append(replace(step, term=_linked(step.term, steps, question)))
    results, wanted = results_of(steps), exact(stated[0].number.value)
    if wanted not in results or final.strip().startswith("-"):
        raise UnusableError("plain arithmetic does not reach the final answer")
    del steps[len(results) - results[::-1].index(wanted) :]
    if not 2 <= len(steps) <= MAX_STEPS:
        raise UnusableError(f"fewer than 2 steps, or more than {MAX_STEPS}")
    if not all(0 <= result < 1e12 for result in results_of(steps)):
        raise UnusableError("a step's result is negative or too large")
    used = {x for step in steps for x in leaves(step.term) if isinstance(x, float)}
    if not used & read_figures(question).values:
        raise UnusableError("the answer uses no number of the question")
    return Problem(name, question, tuple(steps))


def _steps_in(sentence: str) -> Iterator[Step]:
    figures = read_figures(_ANNOTATION.sub("", sentence))
    shown = [c for c in figures.calculations if c.outcome is not None]
    terms = [term for term in map(_parsed, _ANNOTATION.findall(sentence)) if term]
    terms = terms or [c.term for c in shown if c.is_true and c.is_exact]
    for term in terms:
        value = exact(value_of(term))
        same = [c for c in shown if c.outcome and exact(c.outcome.value) == value]
        if len(terms) > 1 or not same:
            yield Step(term)
            continue
        start, end = same[-1].start, same[-1].end
        before, outcome = figures.text[:start], figures.text[start:end].rpartition("=")[2]
        unit = re.search(r"(?<=\d)[^\d]*$", outcome)
        after = (unit[0] if unit else "") + figures.text[end:]
        # The rest of a chain such as "2 x 3 + 4 = 6 + 4 = 10" would show the right working.
        if re.search(r"[\d)%]\W*[-+*/×=]\W*$|\d ?[+*×] ?\$?\d", before) or "=" in after:
            yield Step(term)
        else:
            yield Step(term, before, after, "$" in outcome)


def _parsed(source: str) -> Term | None:
    try:
        term = parse(re.sub(r"(?<![\d.])0+(?=\d)|,", "", source))
    except ValueError:
        return None
    return term if isinstance(term, Operation) and math.isfinite(value_of(term)) else None


def _linked(term: Term, earlier: list[Step], question: str) -> Term:
    """A number is an earlier result, unless that was used already and the question gives it."""
    used = {leaf for step in earlier for leaf in leaves(step.term)}
    free = {value: Result(step) for step, value in enumerate(results_of(earlier))}
    given = read_figures(question).values if free else frozenset()

    def link(part: Term) -> Term:
        if isinstance(part, Operation):
            return Operation(part.sign, link(part.left), link(part.right))
        result = free.get(exact(value_of(part)))
        if result is None or (result in used and part in given):
            return part
        used.add(result)
        return result

    return link(term)


def _free_numbers(problem: Problem) -> list[float]:
    """Those that stand once in the question, in digits, and can be meant by nothing else."""
    used = [x for step in problem.steps for x in leaves(step.term) if isinstance(x, float)]
    if any(x not in problem.givens and not fact_behind(x, problem.text) for x in used):
        return []  # a step was done in the head, from numbers that are not known
    figures = read_figures(problem.text)
    said = [token.number for token in figures.numbers if token.number]
    if not all({n.value, n.amount} & set(used) for n in said if n.value >= 2):
        return []  # likewise, or the problem's logic hangs on a number that no step shows
    fractions = {x for c in figures.calculations for x in c.operands}
    return sorted(
        n.value
        for n in said
        if (n.form, n.percent) == ("digits", False)
        and [other.value for other in said].count(n.value) == used.count(n.value) == 1
        and n.value > 2
        and n.value not in {*problem.results, *fractions}
        and not fact_behind(n.value, problem.text)
        and with_numbers(problem.text, {n.value: ""}) != problem.text
    )


def _near(value: float, random: Random) -> float:
    stride = 10 ** (len(str(int(value))) - 2) if value >= 100 else 1
    return max(2.0, exact(value + stride * random.choice((-3, -2, -1, 1, 2, 3, 4, 5, 6, 10))))
