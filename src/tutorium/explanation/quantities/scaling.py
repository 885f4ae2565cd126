"""What a source's law says about scale: "twice the speed, twice the energy" breaks E = mv²/2."""

import re
from collections.abc import Iterator

from .errors import QuantityError
from .laws import Law, residual
from .statements import Statement
from .tokens import Token, token_at
from .words import stem

_FACTORS = {"doubl": 2.0, "twic": 2.0, "tripl": 3.0, "quadrupl": 4.0, "halv": 0.5}
_REACH = 4
_HELD = {"same", "fixed", "constant", "given"}
_INDIRECT = re.compile(r"\b(?:not|both|never|than|stays?|unchanged|remains?|to \d)\b|n't", re.I)


def check_scaling(statement: Statement, laws: list[Law]) -> Iterator[QuantityError]:
    tokens = statement.tokens
    factors = {i: factor for i in range(len(tokens)) if (factor := _factor(tokens, i))}
    if len(factors) != 2 or _INDIRECT.search(statement.text):
        return
    verdicts = []
    for law in laws:
        named = {i: v for i, token in enumerate(tokens) if (v := _variable(token, law))}
        free = {
            i: v
            for i, v in named.items()
            if not _HELD & {t.lower for t in tokens[max(i - 2, 0) : i + 3]}
        }
        scaled = {_nearest(index, free): factor for index, factor in factors.items()}
        if law.formula.relation != "=" or len(scaled) < 2 or set(scaled) != set(free.values()):
            continue
        if (law.formula.left.operations() | law.formula.right.operations()) <= {
            "*",
            "/",
            "^",
            "sqrt",
        }:
            point = {v: value * scaled.get(v, 1.0) for v, value in law.points[0].items()}
            verdicts.append((abs(residual(law.formula.left, law.formula.right, point) or 0.0), law))
    if verdicts and all(gap > 0.05 for gap, _ in verdicts):
        formula = verdicts[0][1].formula
        message = f'The source\'s "{formula.text}" does not scale in this way.'
        yield QuantityError(
            statement.sentence, "formula", 0.75, message, formula.statement.sentence
        )


def _factor(tokens: list[Token], index: int) -> float | None:
    token, following = tokens[index], token_at(tokens, index + 1).lower
    if token.number is None:
        return _FACTORS.get(stem(token.text))
    is_factor = token.lower == "half" or following in {"fold", "-"} or following == "times"
    return token.number.value if is_factor and not token.number.unit else None


def _variable(token: Token, law: Law) -> str | None:
    """The one variable that a word names, if it names only one."""
    named = [v for v, stems in law.meanings.items() if stem(token.text) in stems]
    return named[0] if len(named) == 1 else None


def _nearest(index: int, named: dict[int, str]) -> str:
    distance, variable = min(((abs(i - index - 0.6), v) for i, v in named.items()), default=(0, ""))
    return variable if distance <= _REACH else ""
