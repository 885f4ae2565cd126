"""Each number or date of a text, with the words around it that say what it is a value of."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass

from .rounding import significant_step, states
from .statements import Statement
from .tokens import Number, Token, token_at
from .words import FUNCTION_WORDS, ROUGHLY, stem, word_set

_MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
)  # fmt: skip
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MAGNITUDES = {
    "tens": 1e1, "dozens": 1e1, "hundreds": 1e2, "thousands": 1e3, "millions": 1e6, "billions": 1e9,
}  # fmt: skip
_REACH = 16
_AT_LEAST = (
    "more than",
    "over",
    "at least",
    "above",
    "greater than",
    "exceeds",
    "exceeded",
    "topped",
    "beyond",
)
_AT_MOST = ("less than", "fewer than", "under", "at most", "up to", "below", "within")
_OPERATORS = word_set("+ × * · / ÷ ^ ! { }")
_NAMING = word_set(": | = is are was were (")


@dataclass(frozen=True, slots=True)
class Mention:
    statement: Statement
    token: Token
    number: Number
    kind: Hashable  # Only values of one kind can contradict each other.
    label: frozenset[str]  # What is counted or measured: "hydrogen" in "11% hydrogen".
    context: Mapping[str, float]  # Nearby stems and numbers; the nearer, the heavier.
    bound: int  # 1 after "more than", -1 after "less than".
    rough: bool
    in_calculation: bool

    @property
    def digits(self) -> int:
        """How many significant digits are written."""
        step = significant_step(self.number)
        return len(f"{self.number.value / step:.0f}") if step else 1

    def agrees_with(self, other: "Mention") -> bool:
        ours, theirs = self.number, other.number
        if self.kind in {"year", "month", "day", "weekday", "ordinal", "magnitude"}:
            return ours.value == theirs.value
        values = [theirs.base / ours.scale]
        if ours.unit and theirs.unit:
            if ours.unit.dimension != theirs.unit.dimension:
                return False
            values.append((theirs.base + theirs.unit.offset - ours.unit.offset) / ours.scale)
        else:
            values.append(theirs.value)
        slack = max(
            n.unit.slack if n.unit and ours.unit != theirs.unit else 0 for n in (ours, theirs)
        )
        if ours.form == "fraction" or theirs.form == "fraction":
            slack = 0.1
        roughly = self.rough or other.rough or (self.digits == 1 and ours.value >= 1000)
        for value in values:
            if states(ours, value, roughly=roughly, slack=slack):
                return True
            # A value that is more exact than the source's does not contradict it.
            refines = ours.step < theirs.step or roughly or theirs.form == "scaled"
            exact = theirs.value * ours.value / value if value else 0.0
            if value and refines and states(theirs, exact, roughly=other.rough):
                return True
        return False

    def allows(self, other: "Mention") -> bool:
        """Whether one is a bound that the other keeps."""
        gap = other.number.base - self.number.base
        kept = gap * self.bound > 0 or gap * other.bound < 0
        return kept and self.bound != other.bound


def value_key(number: Number) -> str:
    return f"#{number.value:.6g}"


def find_mentions(statement: Statement) -> Iterator[Mention]:
    tokens = statement.tokens
    for index, token in enumerate(tokens):
        number, kind = token.number, None
        if token.lower in _WEEKDAYS:
            number, kind = Number(_WEEKDAYS.index(token.lower)), "weekday"
        elif token.lower in _MONTHS and _is_month(tokens, index):
            number, kind = Number(_MONTHS.index(token.lower)), "month"
        elif token.lower in _MAGNITUDES and token_at(tokens, index - 2).lower not in _MAGNITUDES:
            times = _MAGNITUDES.get(token_at(tokens, index + 2).lower, 1)
            times = times if token_at(tokens, index + 1).lower == "of" else 1
            number, kind = Number(_MAGNITUDES[token.lower] * times), "magnitude"
        elif token.lower in {"once", "twice"}:
            number = Number(1 + (token.lower == "twice"), form="words")
        if number is None:
            continue
        before = " ".join(t.lower for t in tokens[max(index - 2, 0) : index])
        negated = token_at(tokens, index - 3).lower in {"no", "not"}
        bound = f" {before}".endswith(tuple(f" {b}" for b in _AT_LEAST)) - f" {before}".endswith(
            tuple(f" {b}" for b in _AT_MOST)
        )
        yield Mention(
            statement,
            token,
            number,
            kind or _kind(tokens, index, number),
            _label(tokens, index),
            _context(tokens, index),
            -bound if negated else bound,
            token_at(tokens, index - 1).lower in ROUGHLY or before in {"close to", "just over"},
            _is_in_calculation(statement, index),
        )


def _is_month(tokens: list[Token], index: int) -> bool:
    is_name = index > 0 and tokens[index].text.istitle()
    has_day = token_at(tokens, index + 1).number is not None
    return tokens[index].lower not in {"may", "march"} or is_name or has_day


def _kind(tokens: list[Token], index: int, number: Number) -> Hashable:
    if number.unit:
        return number.unit.dimension
    if number.percent or number.form == "fraction":
        return "share"
    neighbours = {token_at(tokens, index + offset).lower for offset in (-1, 1)}
    if token_at(tokens, index + 1).text == "of":
        neighbours.add(token_at(tokens, index + 2).lower)
    if number.value <= 31 and neighbours.intersection(_MONTHS):
        return "day"
    if number.form == "ordinal":
        return "ordinal"
    text = tokens[index].text
    counts = token_at(tokens, index + 1).lower.endswith("s") and _is_content(tokens[index + 1])
    is_year = len(text) == 4 and text.isdigit() and 1000 < number.value < 2100
    dated = token_at(tokens, index - 1).lower in {"in", "since", "until", "by"}
    return "year" if is_year and (dated or not counts) else "count"


def _is_content(token: Token) -> bool:
    return token.kind == "word" and len(token.text) > 1 and token.lower not in FUNCTION_WORDS


def _label(tokens: list[Token], index: int) -> frozenset[str]:
    words = []
    for token in tokens[index + 1 : index + 5]:
        if token.lower in _MAGNITUDES:
            continue
        if _is_content(token):
            words.append(token)
        elif token.lower not in {"of", "-"} or (words and not words[-1].lower.startswith("atom")):
            break
    if not words and token_at(tokens, index - 1).lower in _NAMING:
        words = [token for token in tokens[max(index - 2, 0) : index - 1] if _is_content(token)]
    return frozenset(stem(word.text) for word in words[:2])


def _context(tokens: list[Token], index: int) -> dict[str, float]:
    context: dict[str, float] = {}
    for side in (tokens[max(index - _REACH, 0) : index][::-1], tokens[index + 1 : index + _REACH]):
        weight = 1.0
        for token in side:
            key = value_key(token.number) if token.number else stem(token.text)
            if token.number or (_is_content(token) and token.lower not in _MAGNITUDES):
                context[key] = max(context.get(key, 0.0), weight)
                weight *= 0.7 if token.number else 0.87
            elif token.text in {",", ";", "and", "but", "while"}:
                weight *= 0.8
    return context


def _is_in_calculation(statement: Statement, index: int) -> bool:
    tokens, start = statement.tokens, statement.tokens[index].start
    if {token_at(tokens, index - 1).text, token_at(tokens, index + 1).text} & _OPERATORS:
        return True
    return any(
        chain.start <= start < chain.end
        and any(side.node and side.node.arguments for side in chain.sides)
        for chain in statement.chains
    )
