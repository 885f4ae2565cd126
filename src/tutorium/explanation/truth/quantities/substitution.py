"""Symbols with values put in: "p = 0.3, so p^2 = 0.9", "f(x) = 2x, so f(4) = 6"."""

import re
from collections.abc import Iterator
from itertools import islice, product

from . import constants
from .arithmetic import agree, plain_number
from .chains import Side
from .errors import QuantityError, show
from .expressions import Node, evaluate
from .statements import Statement, around

_UNKNOWNS = frozenset("xyznt")
_CHANGED = re.compile(
    r"doubl|tripl|halv|twice|\bnot \d|n't (?:equal|give|work)|\btry\b|guess", re.IGNORECASE
)

Values = dict[str, list[Node | None]]  # None: given a value that could not be read.


def _values_given(statement: Statement) -> Values:
    values: Values = {}
    for chain in statement.chains:
        for run in chain.equal_runs():
            known = [s.node for s in run if s.node and evaluate(s.node) is not None]
            for side in run if len(run) > 1 else ():
                if side.node and side.node.is_variable:
                    unread = not known and not all(other.node for other in run)
                    values.setdefault(side.node.name, []).extend(known[-1:] or [None] * unread)
    return values


def definitions(statement: Statement) -> dict[str, tuple[str, Node]]:
    """Functions of one variable that the sentence defines: name, then parameter and body."""
    found = {}
    for chain in statement.chains:
        if chain.relations[:1] == ("=",):
            head, body = chain.sides[0].node, chain.sides[1].node
            if head and body and head.name in "fgh" and len(head.arguments) == 1:
                parameter = head.arguments[0]
                if parameter.is_variable:
                    found[head.name] = (parameter.name, body)
    return found


def check_substitutions(
    statements: list[Statement], source_functions: dict[str, tuple[str, Node]]
) -> Iterator[QuantityError]:
    given = [_values_given(statement) for statement in statements]
    functions = dict(source_functions)
    for statement in statements:
        functions |= definitions(statement)
        if _CHANGED.search(statement.text) or statement.other_arithmetic:
            continue
        for chain in statement.chains:
            for run in chain.equal_runs():
                result = run[-1].node
                if len(run) < 2 or result is None or not _is_result(result):
                    continue
                said = any(relation.startswith("is") for relation in chain.relations)
                for side in run[:-1]:
                    if side.node and side.node.arguments and not (said and side.node.variables()):
                        node = _apply(side.node, functions)
                        if node != side.node or node.variables():
                            values = _candidates(node, statement, statements, given, result)
                            yield from _test(statement, side, node, run[-1], values)


def _is_result(node: Node) -> bool:
    is_fraction = node.name == "/" and all(part.number for part in node.arguments)
    return is_fraction or plain_number(node) is not None


def _apply(node: Node, functions: dict[str, tuple[str, Node]]) -> Node:
    """Expand calls whose argument is a plain number or variable; nesting could grow without end."""
    if node.name in functions and len(node.arguments) == 1:
        argument = node.arguments[0]
        parameter, body = functions[node.name]
        simple = plain_number(argument) or argument.is_variable
        return body.substitute({parameter: argument}) if simple else node
    return Node(node.name, tuple(_apply(part, functions) for part in node.arguments), node.number)


def _candidates(
    node: Node, statement: Statement, statements: list[Statement], given: list[Values], result: Node
) -> Values:
    """Every value that each variable might have here, the likeliest first."""
    variables = node.variables()
    later = around(statements, statement.index, 0, constants.VALUES_AFTER)[1:]
    earlier = around(statements, statement.index, constants.VALUES_BEFORE)[::-1]
    # In "2x = 8, so x = 5" the value is a step of a working, and it is the one to blame.
    is_given_first = statement.chains[0].sides[0].node != node
    candidates: Values = {}
    for variable in sorted(variables):
        stated = [value for s in earlier for value in given[s.index].get(variable, [])]
        if variables <= _UNKNOWNS:  # An equation to be solved owes nothing to earlier ones.
            own = given[statement.index].get(variable, [])
            candidates[variable] = own + stated if own and is_given_first else []
        elif stated:
            following = [v for s in later for v in given[s.index].get(variable, [])]
            candidates[variable] = stated + following + _loose(earlier[:2], given, node, result)
        else:
            candidates[variable] = []
    return {variable: list(dict.fromkeys(values)) for variable, values in candidates.items()}


def _loose(recent: list[Statement], given: list[Values], node: Node, result: Node) -> list[Node]:
    """Numbers of the prose, which may be a variable's new value: "if the frequency is 0.5"."""
    values = (v for s in recent for name in node.variables() for v in given[s.index].get(name, []))
    taken = [n for part in (result, node, *filter(None, values)) for n in part.numbers()]
    return [Node("", number=n) for s in recent for n in s.numbers if n not in taken][:8]


def _test(
    statement: Statement, side: Side, node: Node, result: Side, candidates: Values
) -> Iterator[QuantityError]:
    options = {v: [value for value in values if value] for v, values in candidates.items()}
    if any(not values or None in values for values in candidates.values()):
        return
    assert result.node
    roughly = "≈" in statement.text
    readings = [
        node.substitute(dict(zip(options, reading, strict=True)))
        for reading in islice(product(*options.values()), constants.MOST_READINGS)
    ]
    if len(readings) == constants.MOST_READINGS or any(
        agree(reading, result.node, roughly=roughly, in_base_units=in_base_units)
        for reading in readings
        for in_base_units in (False, True)
    ):
        return
    value = show(evaluate(readings[0]) or 0.0)
    message = f"With the values given, {side.text} comes to {value}, not {result.text}."
    yield QuantityError(statement.sentence, message)
