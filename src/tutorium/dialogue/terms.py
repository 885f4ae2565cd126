"""Arithmetic as trees, whose leaves are numbers and the results of earlier steps."""

import ast
import math
import operator
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_APPLY = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_LONGEST = 300  # characters, which bounds the depth of a tree


class Result(NamedTuple):
    step: int


class Operation(NamedTuple):
    sign: str
    left: "Term"
    right: "Term"


Leaf: TypeAlias = float | Result
Term: TypeAlias = float | Result | Operation


def parse(text: str, names: Mapping[str, Term] | None = None) -> Term:
    """Raises `ValueError` for all but numbers, `names`, brackets and the four operations."""
    if len(text) > _LONGEST:
        raise ValueError("the calculation is too long")
    try:
        return _term(ast.parse(text.strip(), mode="eval").body, names or {})
    except (SyntaxError, KeyError, OverflowError) as error:
        raise ValueError(f"{text!r} is not plain arithmetic") from error


def _term(node: ast.expr, names: Mapping[str, Term]) -> Term:
    match node:
        case ast.Constant(value=int(value) | float(value)):
            return float(value)
        case ast.Name(id=name):
            return names[name]
        case ast.UnaryOp(op=ast.UAdd(), operand=operand):
            return _term(operand, names)
        case ast.BinOp(left=left, op=sign, right=right):
            return Operation(_SIGNS[type(sign)], _term(left, names), _term(right, names))
    raise KeyError(node)


def value_of(term: Term, results: Sequence[float] = ()) -> float:
    """NaN after a division by zero."""
    if isinstance(term, Operation):
        left, right = value_of(term.left, results), value_of(term.right, results)
        return math.nan if term.sign == "/" and not right else float(_APPLY[term.sign](left, right))
    return results[term.step] if isinstance(term, Result) else term


def parts(term: Term) -> Iterator[Term]:
    """The term and all within it, with the leaves in the order in which they are written."""
    yield term
    if isinstance(term, Operation):
        yield from parts(term.left)
        yield from parts(term.right)


def leaves(term: Term) -> list[Leaf]:
    return [part for part in parts(term) if not isinstance(part, Operation)]


def signs(term: Term) -> list[str]:
    """In the order in which they are worked out."""
    return [*signs(term.left), *signs(term.right), term.sign] if isinstance(term, Operation) else []


def replaced(term: Term, changes: Mapping[Term, Term]) -> Term:
    if term in changes:
        return changes[term]
    if isinstance(term, Operation):
        return Operation(term.sign, replaced(term.left, changes), replaced(term.right, changes))
    return term


def written(term: Term, results: Sequence[float] = (), times: str = "x") -> str:
    if not isinstance(term, Operation):
        return digits(value_of(term, results))
    left, right = written(term.left, results, times), written(term.right, results, times)
    if term.sign in "*/" and _is_sum(term.left):
        left = f"({left})"
    if (term.sign != "+" and _is_sum(term.right)) or (term.sign == "/" and signs(term.right)):
        right = f"({right})"
    return f"{left} {times if term.sign == '*' else term.sign} {right}"


def _is_sum(term: Term) -> bool:
    return isinstance(term, Operation) and term.sign in "+-"


def digits(value: float) -> str:
    return f"{value:.4f}".rstrip("0").rstrip(".")


def exact(value: float) -> float:
    """Without the dust of binary arithmetic, so that equal values compare equal."""
    return round(value, 6)
