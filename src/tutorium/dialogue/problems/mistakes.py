"""Planting a mistake in a solution. The later steps carry its wrong value forward."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import Literal

from tutorium.dialogue.problems.facts import fact_behind
from tutorium.dialogue.problems.problem import Problem, Step, is_tidy, results_of
from tutorium.dialogue.terms import Operation, Result, Term, leaves, parts, replaced, value_of

Kind = Literal["misread", "quantity", "fact", "arithmetic", "overshoot", "units"]
Form = Literal["sign", "number", "omitted", "added", "belief", "slip", "stopped", "went on"]

RIGHT_SHARE = 0.12
# Teachers found these kinds in the shares 29, 24, 14, 13, 7 and 5. Few problems leave room for a
# wrong fact or unit, so those weigh more where there is room.
WEIGHTS: dict[Kind, float] = {
    "misread": 29, "quantity": 27, "fact": 60, "arithmetic": 12, "overshoot": 7, "units": 70,
}  # fmt: skip
_CONFUSED_WITH = {"+": "-", "-": "+", "*": "+/", "/": "*-"}
_SLIPS = (-10, -2, -1, 1, 2, 10)


@dataclass(frozen=True)
class Mistake:
    kind: Kind
    form: Form
    place: int  # the wrong step; after the last one written, if the student stopped early
    used: float | str = ""  # the number or sign that is wrong, and the one that belongs there
    needed: float | str = ""


@dataclass(frozen=True)
class Attempt:
    steps: tuple[Step, ...]
    mistake: Mistake | None = None

    @cached_property
    def results(self) -> tuple[float, ...]:
        return results_of(self.steps)


def first_attempt(problem: Problem, random: Random) -> Attempt:
    wrong = wrong_attempts(problem)
    if random.random() < RIGHT_SHARE or not wrong:
        return Attempt(problem.steps)
    kinds = [kind for kind in WEIGHTS if any(m.kind == kind for m in wrong)]
    [kind] = random.choices(kinds, [WEIGHTS[kind] for kind in kinds])
    # The place is drawn first, so that no position is the likeliest.
    place = random.choice(sorted({m.place for m in wrong if m.kind == kind}))
    here = [m for m in wrong if (m.kind, m.place) == (kind, place)]
    form = random.choice(sorted({m.form for m in here}))
    return wrong[random.choice([m for m in here if m.form == form])]


def another_attempt(problem: Problem, earlier: Attempt, random: Random) -> Attempt:
    """Wrong in a new way at the same step, or else as before."""
    assert earlier.mistake
    others = [
        attempt
        for mistake, attempt in wrong_attempts(problem).items()
        if (mistake.kind, mistake.place) == (earlier.mistake.kind, earlier.mistake.place)
        and len(attempt.steps) == len(earlier.steps) == len(problem.steps)
        and attempt.results != earlier.results
    ]
    return random.choice(others) if others else earlier


def wrong_attempts(problem: Problem) -> dict[Mistake, Attempt]:
    """All that end in a believable wrong answer."""
    attempts = (attempt for plant in _PLANTERS for attempt in plant(problem))
    return {a.mistake: a for a in attempts if a.mistake and _is_believable(problem, a)}


def _is_believable(problem: Problem, attempt: Attempt) -> bool:
    assert attempt.mistake
    place, right = attempt.mistake.place, problem.results
    pairs = list(zip(attempt.results, (*right, right[-1]), strict=False))[place:]
    return (
        attempt.results[-1] != problem.answer
        and all(is_tidy(value, like) or value == like for value, like in pairs)
        and all(like / 100 <= value <= like * 100 for value, like in pairs)
    )


def _changed(problem: Problem, mistake: Mistake, old: Term, new: Term) -> Attempt:
    steps = list(problem.steps)
    step = steps[mistake.place]
    steps[mistake.place] = replace(step, term=replaced(step.term, {old: new}))
    return Attempt(tuple(steps), mistake)


def _operations(problem: Problem) -> Iterator[tuple[int, Operation]]:
    for place, step in enumerate(problem.steps):
        yield from ((place, part) for part in parts(step.term) if isinstance(part, Operation))


def _stated(problem: Problem) -> list[float]:
    """The problem's numbers, but for the shares that percentages and "half" also stand for."""
    return sorted(value for value in problem.givens if value > 1)


def _misread(problem: Problem) -> Iterator[Attempt]:
    for place, part in _operations(problem):
        is_scaling = any(x not in problem.givens for x in leaves(part) if isinstance(x, float))
        for sign in _CONFUSED_WITH[part.sign]:
            if not (is_scaling and part.sign in "*/" and sign in "+-"):
                mistake = Mistake("misread", "sign", place, sign, part.sign)
                yield _changed(problem, mistake, part, part._replace(sign=sign))
    last = len(problem.steps) - 1
    if Result(last - 1) in leaves(problem.steps[last].term):
        yield Attempt(problem.steps[:last], Mistake("misread", "stopped", last))


def _wrong_quantity(problem: Problem) -> Iterator[Attempt]:
    right = problem.results
    for place, step in enumerate(problem.steps):
        own = leaves(step.term)
        for leaf in own:
            if isinstance(leaf, Result):  # the amount from before that step changed it
                earlier = max(
                    leaves(problem.steps[leaf.step].term), key=lambda x: value_of(x, right)
                )
                used, needed = value_of(earlier, right), right[leaf.step]
                if earlier not in own:
                    mistake = Mistake("quantity", "number", place, used, needed)
                    yield _changed(problem, mistake, leaf, earlier)
        if isinstance(step.term, Operation) and step.term.sign in "+-":
            for extra in _stated(problem):
                if extra not in own and right[place] / 10 <= extra <= right[place]:
                    mistake = Mistake("quantity", "added", place, extra)
                    longer = Operation(step.term.sign, step.term, extra)
                    yield _changed(problem, mistake, step.term, longer)
        for needed in (x for x in own if isinstance(x, float) and x in problem.givens):
            for used in _stated(problem):
                if used not in own and needed / 2 <= used <= needed * 2:
                    mistake = Mistake("misread", "number", place, used, needed)
                    yield _changed(problem, mistake, needed, used)
    for place, part in _operations(problem):
        if len(leaves(problem.steps[place].term)) > 2 and not isinstance(part.right, Operation):
            mistake = Mistake("quantity", "omitted", place, needed=value_of(part.right, right))
            yield _changed(problem, mistake, part, part.left)


def _wrong_belief(problem: Problem) -> Iterator[Attempt]:
    seen = set(problem.givens)
    for place, step in enumerate(problem.steps):
        for leaf in leaves(step.term):
            if isinstance(leaf, float) and leaf not in seen:
                seen.add(leaf)
                fact = fact_behind(leaf, problem.text)
                for error in map(float, fact.errors if fact else ()):
                    kind: Kind = "units" if fact and fact.is_unit else "fact"
                    yield _changed(
                        problem, Mistake(kind, "belief", place, error, leaf), leaf, error
                    )


def _slipped(problem: Problem) -> Iterator[Attempt]:
    for place, (step, right) in enumerate(zip(problem.steps, problem.results, strict=True)):
        zeros = len(str(int(right))) - len(str(int(right)).rstrip("0")) if right >= 100 else 0
        for slip in (size * 10.0 ** min(zeros, len(str(int(right))) - 2) for size in _SLIPS):
            if 1 <= abs(slip) < right / 2:
                steps = list(problem.steps)
                steps[place] = replace(step, slip=slip)
                yield Attempt(tuple(steps), Mistake("arithmetic", "slip", place, right + slip))


def _overshot(problem: Problem) -> Iterator[Attempt]:
    """The answer's words move to the further step, as the student takes that for the answer."""
    *earlier, last = problem.steps
    place = len(problem.steps)
    for number in _stated(problem):
        for sign in "+-" if number > problem.answer / 10 else "*/":
            further = replace(last, term=Operation(sign, Result(place - 1), number))
            steps = (*earlier, Step(last.term, is_money=last.is_money), further)
            yield Attempt(steps, Mistake("overshoot", "went on", place, number, sign))


_PLANTERS: tuple[Callable[[Problem], Iterator[Attempt]], ...] = (
    _misread, _wrong_quantity, _wrong_belief, _slipped, _overshot,
)  # fmt: skip
