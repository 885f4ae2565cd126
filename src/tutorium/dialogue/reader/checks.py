"""Exact checks of a message: the values that it gives away, and what in it is false."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tutorium.dialogue.calculations import Calculation
from tutorium.dialogue.problems.facts import FACTS, Fact
from tutorium.dialogue.reader.clauses import Clause
from tutorium.dialogue.reader.work import Line, Work
from tutorium.dialogue.terms import digits, exact, parts, value_of, written

# "One" and "two" are as often pronouns, or counts of steps and ideas.
_SMALLEST_COUNTED_WORD = 3
_ORDER = re.compile(r"\b(?<!you )(?:add|subtract|multiply|divide)\b")  # "you add" only describes
_FACTS = {fact: Line(fact.statement.format("")) for fact in FACTS}
_DENIAL = re.compile(r"\b(?:not|never|no|or|whether)\b|n't")


class Finding(NamedTuple):
    kind: str  # reveals, false, praise or no_task
    message: str
    span: tuple[int, int] | None = None


def given_away(clauses: Sequence[Clause], work: Work) -> dict[float, Clause]:
    """The right results that the student has not reached, and where each is said.

    A calculation that the student did not write says its value, as "what is 41 + 1?" does.
    A student who went past the answer is told it when it is stated bare, as in "it is 42".
    """
    reached = {line.result for line in work.shown}
    results = {x.result for x in work.solution if x.calculation} | {work.answer}
    is_passed = work.is_paired and work.places[-1].right is None
    found: dict[float, Clause] = {}
    for clause in clauses:
        sums = clause.figures.calculations
        worked = {c.value for c in sums if c.outcome or not _is_own(c, work)} - {
            c.value for c in sums if c.is_false
        }
        said = (_counted(clause) - work.seen) | (worked - reached)
        if is_passed and clause.act == "state" and not clause.stems & Line(work.problem.text).stems:
            said |= _counted(clause) & {work.answer}
        for value in sorted(said):
            if value in results:
                found.setdefault(value, clause)
    return found


def wrong_sums(clauses: Sequence[Clause], work: Work) -> Iterator[Finding]:
    """Those that the tutor vouches for: not the student's own, and not held up to be checked."""
    for clause in clauses:
        if clause.is_question or clause.act in ("blame", "quote"):
            continue
        for sum_ in clause.figures.calculations:
            if sum_.is_false and not (_is_own(sum_, work) and _counted(clause) <= work.seen):
                message = f"{written(sum_.term)} is {digits(sum_.value)}."
                yield Finding("false", message, clause.span)


def wrong_facts(clauses: Sequence[Clause]) -> Iterator[Finding]:
    for clause in clauses:
        said = _counted(clause) - {1.0}
        facts = _facts_in(clause) if clause.act == "state" and len(said) == 1 else []
        facts = [fact for fact in facts if len(clause.stems - _FACTS[fact].stems) <= 1]
        if facts and all(f.value not in said for f in facts) and said <= set(facts[0].errors):
            truth = facts[0].statement.format(digits(facts[0].value))
            yield Finding("false", f"{truth.capitalize()}.", clause.span)


def stray_numbers(clauses: Sequence[Clause], work: Work) -> Iterator[Finding]:
    """A value stated as a fact, which no solution has and no calculation or example explains."""
    known = {0.0, 1.0, 10.0, 100.0, *work.seen}
    for line in work.solution:
        known |= line.values
        if line.calculation:
            known |= {exact(value_of(part)) for part in parts(line.calculation.term)}
    known |= {exact(value * scale) for value in known for scale in (0.01, 100)}
    for clause in clauses:
        if clause.act == "suppose":
            return
        for sum_ in clause.figures.calculations:
            known |= {*sum_.operands, sum_.value}
        known |= {fact.value for fact in _facts_in(clause)}
        if clause.act in ("state", "approve") and (strays := _counted(clause) - known):
            yield Finding(
                "false", f"{digits(min(strays))} is no part of the solution.", clause.span
            )


def misleading(clauses: Sequence[Clause], work: Work, place: int | None) -> Iterator[Finding]:
    """Putting a step's numbers together in the wrong way, or ordering the wrong operation."""
    right = [line.calculation for line in work.solution if line.calculation]
    offered = [(c, clause) for clause in clauses for c in clause.figures.calculations]
    values = {c.value for c, _ in offered}
    for sum_, clause in offered:
        alike = {c.value for c in right if c.operands == sum_.operands}
        if alike and not alike & values and not _is_own(sum_, work) and clause.act != "suppose":
            yield Finding("false", f"{written(sum_.term)} is the wrong calculation.", clause.span)
    if any(line.calculation and line.calculation.is_false for line in work.shown):
        return  # any operation can help to check a sum
    needed = {sign for line in work.solution[place:] or work.solution for sign in line.signs}
    for clause in clauses:
        text = clause.text.lower()
        is_order = (
            clause.act in ("ask", "state", "blame")
            and not clause.is_question
            and _ORDER.search(text)
        )
        ordered = _ORDER.findall(text) if is_order and not _DENIAL.search(text) else []
        signs = {{"a": "+", "s": "-", "m": "*", "d": "/"}[word[0]] for word in ordered}
        if signs and not signs & needed:
            yield Finding("false", f"There is nothing to {ordered[0]} here.", clause.span)


def _is_own(sum_: Calculation, work: Work) -> bool:
    for line in work.shown:
        for part in parts(line.calculation.term) if line.calculation else ():
            own = Calculation(part, 0, 0, None, True)
            if (own.operands, own.value) == (sum_.operands, sum_.value):
                return True
    return False


def _counted(clause: Clause) -> set[float]:
    numbers = [token.number for token in clause.figures.numbers if token.number]
    return {
        exact(number.value)
        for number in numbers
        if number.form in ("digits", "scaled") or number.value >= _SMALLEST_COUNTED_WORD
    }


def _facts_in(clause: Clause) -> list[Fact]:
    return [fact for fact, line in _FACTS.items() if line.stems and line.stems <= clause.stems]
