"""Solving an equation, over sentences, rows or lines of code: each step must keep the solution."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from . import constants
from .arithmetic import agree
from .errors import QuantityError, show
from .expressions import Node, evaluate
from .rounding import close
from .statements import Statement
from .tokens import Number

_TRIES = re.compile(r"\b(?:try|guess|check|test|substitut\w+|plug|put|at|when|if|for|with)\b", re.I)


@dataclass(frozen=True)
class _Step:
    statement: Statement
    start: int
    text: str
    variable: str
    left: Node
    right: Node

    @property
    def is_answer(self) -> bool:
        return self.left.is_variable and not self.right.variables()

    def root(self) -> float | None:
        """None unless it is linear, with one solution."""
        gap = Node("-", (self.left, self.right))
        first, second, third = (evaluate(gap, {self.variable: x}) for x in (1.0, 2.0, 4.0))
        if first is None or second is None or third is None or close(first, second):
            return None
        return 1 - first / (second - first) if close(third - first, 3 * (second - first)) else None

    def holds_for(self, value: Node) -> bool:
        left, right = (side.substitute({self.variable: value}) for side in (self.left, self.right))
        return agree(left, right, roughly="≈" in self.statement.text) or agree(right, left)


def check_workings(statements: list[Statement]) -> Iterator[QuantityError]:
    """Marks the first step that goes wrong, and neither those before it nor those that follow."""
    workings: dict[str, list[_Step]] = {}
    given = None
    for step in _steps(statements):
        steps = workings.setdefault(step.variable, [])
        is_far = (
            steps
            and step.statement.index - steps[-1].statement.index > constants.MOST_BETWEEN_STEPS
        )
        if is_far or step.statement.other_arithmetic:
            steps.clear()
        if not step.is_answer and step.statement is given:
            continue  # "n = 3; 2n = 6" puts a value in
        if not step.is_answer:
            if step.statement.supposed and steps and steps[-1].statement is not step.statement:
                steps.clear()  # another example
            steps.append(step)
        else:
            given = step.statement
            if not _TRIES.search(step.statement.before(step.start, constants.TRIAL_REACH)):
                yield from _first_wrong([*steps, step])
            steps.clear()


def _first_wrong(steps: list[_Step]) -> Iterator[QuantityError]:
    for before, step in pairwise(steps):
        root = before.root()
        if root is not None and step.root() is not None:
            if not step.holds_for(Node("", number=Number(root, 0.0, form="fraction"))):
                gives = f"{step.variable} = {show(root)}"
                message = (
                    f'"{step.text}" does not follow from "{before.text}", which gives {gives}.'
                )
                yield QuantityError(step.statement.sentence, message)
                return
        elif step.is_answer and not before.holds_for(step.right):
            message = f'"{step.text}" does not solve "{before.text}".'
            yield QuantityError(step.statement.sentence, message)


def _steps(statements: list[Statement]) -> Iterator[_Step]:
    """The equations in one variable. In "x = 8 / 2 = 4" the arithmetic has a check of its own."""
    for statement in statements:
        for chain in statement.chains if not statement.disowned else ():
            left, right = (side.node for side in (*chain.sides, chain.sides[0])[:2])
            if chain.relations[:1] not in (("=",), ("≈",)) or not (left and right):
                continue
            variables = left.variables() | right.variables()
            has_units = any(number.unit for number in (*left.numbers(), *right.numbers()))
            # "x = x + 1" assigns, and "3 + x = 3 + 4" puts a value in.
            is_plain = len(chain.sides) == 2 or left.is_variable
            updates = left.is_variable and right.variables()
            if len(variables) == 1 and is_plain and not updates and not has_units:
                text = f"{chain.sides[0].text} = {chain.sides[1].text}"
                yield _Step(statement, chain.start, text, min(variables), left, right)
