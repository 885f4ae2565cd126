"""Expressions: a bounded parser, and evaluation in floats, so that no input can cost time."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from . import constants
from .tokens import Number
from .units import DIMENSIONLESS, Dimension, combine


class Item(NamedTuple):
    """One piece of mathematics. A ``gap`` stands for the prose between formulas."""

    kind: Literal["number", "variable", "function", "operator", "relation", "gap"]
    text: str
    start: int = 0
    end: int = 0
    number: Number | None = None


@dataclass(frozen=True, slots=True)
class Node:
    """A number, a variable, or an operator or function (``name``) with its arguments."""

    name: str
    arguments: tuple["Node", ...] = ()
    number: Number | None = None

    @property
    def is_variable(self) -> bool:
        return not self.arguments and self.number is None

    def walk(self) -> Iterator["Node"]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.arguments))

    def variables(self) -> frozenset[str]:
        return frozenset(node.name for node in self.walk() if node.is_variable)

    def numbers(self) -> list[Number]:
        return [node.number for node in self.walk() if node.number]

    def operations(self) -> set[str]:
        return {node.name for node in self.walk() if node.arguments}

    def substitute(self, values: Mapping[str, "Node"]) -> "Node":
        if self.is_variable:
            return values.get(self.name, self)
        return Node(self.name, tuple(a.substitute(values) for a in self.arguments), self.number)


def _whole(value: float, limit: int) -> int:
    if not (float(value).is_integer() and 0 <= value <= limit):
        raise ValueError(value)
    return int(value)


_OPERATIONS: dict[str, Callable[..., float]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": math.pow,
    "negative": operator.neg, "!": lambda n: float(math.factorial(_whole(n, 170))),
    "P": lambda n, k: float(math.perm(_whole(n, 10**6), _whole(k, 170))),
    "C": lambda n, k: float(math.comb(_whole(n, 10**6), _whole(k, 170))),
    "sqrt": math.sqrt, "cbrt": math.cbrt, "exp": math.exp, "abs": abs, "ln": math.log,
    "log": math.log10, "log10": math.log10, "log2": math.log2, "sin": math.sin, "cos": math.cos,
    "tan": math.tan,
}  # fmt: skip
FUNCTIONS = frozenset(name for name in _OPERATIONS if len(name) > 1) - {"negative"}
# What an unmarked logarithm or angle may also mean.
OTHER_CONVENTIONS: tuple[dict[str, Callable[..., float]], ...] = (
    {"log": math.log},
    {"log": math.log2},
    {
        "sin": lambda angle: math.sin(math.radians(angle)),
        "cos": lambda angle: math.cos(math.radians(angle)),
        "tan": lambda angle: math.tan(math.radians(angle)),
    },
)


def evaluate(
    node: Node,
    variables: Mapping[str, float] | None = None,
    *,
    in_base_units: bool = False,
    convention: Mapping[str, Callable[..., float]] | None = None,
) -> float | None:
    """The value, or None where it is unknown, undefined or too large for a float."""

    def value(node: Node) -> float:
        if node.number:
            scaled = in_base_units or node.number.percent
            return node.number.base if scaled else float(node.number.value)
        if node.is_variable:
            return (variables or {})[node.name]
        operation = (convention or {}).get(node.name) or _OPERATIONS[node.name]
        return operation(*map(value, node.arguments))

    try:
        result = value(node)
    except (ArithmeticError, ValueError, KeyError, TypeError):
        return None
    return result if abs(result) < 1e300 else None


def dimension_of(node: Node) -> Dimension | None:
    """The dimension, or None where it is unknown or unlike things are added."""
    if node.number:
        return node.number.unit.dimension if node.number.unit else DIMENSIONLESS
    if node.is_variable:
        return None
    parts = [dimension_of(argument) for argument in node.arguments]
    first, last = parts[0], parts[-1]
    if first is None or last is None:
        return None
    if node.name in {"*", "/"}:
        return combine(first, last, 1 if node.name == "*" else -1)
    if node.name in {"+", "-", "negative", "abs"}:
        return first if first == last else None
    if node.name in {"^", "sqrt", "cbrt"} and first != DIMENSIONLESS:
        power = {"sqrt": 1 / 2, "cbrt": 1 / 3}.get(node.name) or evaluate(node.arguments[-1])
        return None if power is None else combine(DIMENSIONLESS, first, power)
    return DIMENSIONLESS


def parse(items: Sequence[Item]) -> Node | None:
    """The expression that all of ``items`` spell, or None."""
    if not 0 < len(items) <= constants.MOST_ITEMS:
        return None
    parser = _Parser(items)
    try:
        node = parser.sum(0)
    except _MalformedError:
        return None
    return None if parser.items else node


class _MalformedError(Exception):
    pass


class _Parser:
    def __init__(self, items: Sequence[Item]) -> None:
        self.items = list(reversed(items))

    def _take(self, *operators: str) -> str | None:
        if self.items and self.items[-1].kind == "operator" and self.items[-1].text in operators:
            return self.items.pop().text
        return None

    def sum(self, depth: int) -> Node:
        node = self._product(depth)
        while sign := self._take("+", "-"):
            node = Node(sign, (node, self._product(depth)))
        return node

    def _product(self, depth: int) -> Node:
        node = self._run(self._power(depth), depth)
        while sign := self._take("*", "/", "choose"):
            right = self._power(depth)
            if sign == "/" and right.number and not right.number.unit and not node.variables():
                node = self._run(Node("/", (node, right)), depth)  # 1/2 mv^2 is half of mv^2.
            else:
                node = Node("C" if sign == "choose" else sign, (node, self._run(right, depth)))
        return node

    def _run(self, node: Node, depth: int) -> Node:
        """Factors written side by side."""
        while self.items and (self.items[-1].kind != "operator" or self.items[-1].text == "("):
            node = Node("*", (node, self._power(depth)))
        return node

    def _power(self, depth: int) -> Node:
        if depth > constants.MOST_DEPTH:
            raise _MalformedError
        if self._take("-"):
            return Node("negative", (self._power(depth + 1),))
        node = self._atom(depth)
        if self._take("!"):
            node = Node("!", (node,))
        return Node("^", (node, self._power(depth + 1))) if self._take("^") else node

    def _atom(self, depth: int) -> Node:
        if self._take("("):
            arguments = self._bracketed(depth)
            if len(arguments) > 1:
                raise _MalformedError
            return arguments[0]
        if not self.items or self.items[-1].kind == "operator":
            raise _MalformedError
        item = self.items.pop()
        if item.kind != "function":
            return Node(item.text, number=item.number)
        if self._take("("):
            return Node(item.text, self._bracketed(depth))
        return Node(item.text, (self._power(depth + 1),))

    def _bracketed(self, depth: int) -> tuple[Node, ...]:
        arguments = [self.sum(depth + 1)]
        while self._take(","):
            arguments.append(self.sum(depth + 1))
        if not self._take(")"):
            raise _MalformedError
        return tuple(arguments)
