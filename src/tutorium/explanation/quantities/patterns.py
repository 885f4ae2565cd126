"""Table rows and parallel sentences: a sum that holds in all the others must hold in each."""

import operator
from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations

from .errors import QuantityError, show
from .rounding import states
from .statements import Statement
from .tokens import Number
from .words import FUNCTION_WORDS

_MAX_COLUMNS = 5
_MAX_ROWS = 30
_MAX_GAP = 6
_OPERATIONS = {"×": operator.mul, "+": operator.add}


def check_patterns(statements: list[Statement]) -> Iterator[QuantityError]:
    groups: defaultdict[tuple[str, ...], list[list[Statement]]] = defaultdict(list)
    for statement in statements:
        if 3 <= len(statement.numbers) <= _MAX_COLUMNS:
            runs = groups[_outline(statement)]
            if (
                not runs
                or statement.index - runs[-1][-1].index > _MAX_GAP
                or len(runs[-1]) == _MAX_ROWS
            ):
                runs.append([])
            runs[-1].append(statement)
    for runs in groups.values():
        for rows in runs:
            if len(rows) > 2:
                yield from _odd_one_out(rows)


def _outline(statement: Statement) -> tuple[str, ...]:
    return tuple(
        "#" if token.number else token.lower
        for token in statement.tokens
        if token.number or token.text == "|" or token.lower in FUNCTION_WORDS - {"a", "an", "the"}
    )


def _holds(sign: str, first: Number, second: Number, total: Number) -> bool:
    operation = _OPERATIONS[sign]
    values = (operation(first.amount, second.amount), operation(first.base, second.base))
    slack = 0.02 * (sign == "×" and min(first.step, second.step) < 1)
    scales = (0.01 if total.percent else 1.0, total.scale)
    return any(states(total, v / s, slack=slack) for v, s in zip(values, scales, strict=True))


def _odd_one_out(rows: list[Statement]) -> Iterator[QuantityError]:
    table = [row.numbers for row in rows]
    for sign in _OPERATIONS:
        for i, j, k in permutations(range(len(table[0])), 3):
            if i > j:
                continue
            holds = [_holds(sign, row[i], row[j], row[k]) for row in table]
            # Small numbers, zeros and ones fit a rule by chance.
            telling = {
                (row[i].value, row[j].value)
                for row, held in zip(table, holds, strict=True)
                if held
                and not {row[i].value, row[j].value} & {0, 1}
                and not 0.999 < row[k].value < 10
            }
            if holds.count(False) == 1 and len(telling) >= 2:
                odd = holds.index(False)
                if "total" in rows[odd].text.lower()[:12]:
                    continue
                first, second, total = (show(table[odd][column].amount) for column in (i, j, k))
                message = f"{first} {sign} {second} is not {total}, as the lines beside it require."
                yield QuantityError(rows[odd].sentence, "arithmetic", 0.8, message)
                return
