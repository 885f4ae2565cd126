"""A sentence as tokens. A number, in digits or in words, is one token with its scale and unit."""

import re
import unicodedata
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from tutorium.explanation.text import tokens as tokenizer
from tutorium.explanation.text.wordlists import FUNCTION_WORDS
from tutorium.explanation.text.wordlists import words as word_set

from . import constants
from .number_words import CARDINALS, DENOMINATORS, ORDINALS, SCALES
from .units import Unit, find_unit, involves, is_unit_name

_SUPERSCRIPTS = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ]+")
_SUBSCRIPTS = re.compile("[₀-₉ₐ-ₜᵢ]+")
_FRACTIONS = re.compile("(\\d(?: and)?)? ?([¼-¾⅐-⅞])")
_TIMES_LETTER = re.compile(r"(?<=\d)x(?=\d)|(?<=[\w)%]) x (?=[$£€]?\d)|(?<=[\d)]) x (?=\()")
_UNIT_STOP = re.compile(r"(?<=\d )(g|kg|cm|mm|lbs?|ft|oz|deg|sec|min)\.(?=,| [a-z])")
_LOST_POWER = re.compile(r"(?<=\d × 10)(?=-\d\d? [^\W\d])")  # "1.7 × 10-24 g"
_DIGIT_OR_BRACKET = re.compile(r"[\d)]")
_SAME = str.maketrans("−–‑∗⋅∙⁄∕≃≅⩽⩾∆’[]", "---*··//≈≈≤≥Δ'()", "`")
_GOES_ON = word_set("= ≈ + - × * · ÷ of is")
_CURRENCY = word_set("$ £ €")
_OPENS_A_QUANTITY = {*_CURRENCY, *CARDINALS, *ORDINALS, "half", "a", "an"}
_JOINED_UNITS = {"N m", "kg m", "J s", "N s", "kW h", "Pa s", "V s", "A s", "Ω m", "L atm", "mol K"}
_NUMBERED = word_set(
    "step example case day part figure fig table chapter section rule law question problem option "
    "line row trial level stage phase sentence premise equation layer type version no"
)


@dataclass(frozen=True, slots=True)
class Number:
    value: float
    step: float = 1.0  # The place of the last digit written.
    unit: Unit | None = None
    percent: bool = False
    form: Literal["digits", "words", "fraction", "ordinal", "scaled"] = "digits"
    label: str = ""  # What is counted, inside a calculation.

    @property
    def is_money(self) -> bool:
        return self.unit is not None and involves(self.unit.dimension, "dollar")

    @property
    def scale(self) -> float:
        return 0.01 if self.percent else self.unit.factor if self.unit else 1.0

    @property
    def base(self) -> float:
        """The value in base units; a percentage as a share."""
        return self.value * self.scale

    @property
    def amount(self) -> float:
        """The value in the unit written; a percentage as a share."""
        return self.base if self.percent else self.value


class Token(NamedTuple):
    kind: Literal["number", "word", "sign"]
    text: str
    start: int
    end: int
    number: Number | None = None

    @property
    def lower(self) -> str:
        return self.text.lower()


EDGE = Token("sign", "", -1, -1)


def token_at(tokens: list[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else EDGE


def normalise(text: str) -> str:
    """One spelling for each sign: ``x²`` is ``x^2`` and ``v₀`` is ``v_0``."""
    text = _SUPERSCRIPTS.sub(lambda match: _power(match[0]), " ".join(text.split()))
    text = _SUBSCRIPTS.sub(lambda match: "_" + match[0], text)
    text = _FRACTIONS.sub(lambda m: f"{m[1]} {m[2]}" if m[1] else f" ({m[2]})", text)
    text = unicodedata.normalize("NFKC", text).replace(" – ", " - ").translate(_SAME)
    for old, new in (("**", "^"), ("<=", "≤"), (">=", "≥"), ("° C", "°C"), ("per cent ", "% ")):
        text = text.replace(old, new)
    if _DIGIT_OR_BRACKET.search(text):  # each of these needs one, and they are slow
        text = _LOST_POWER.sub("^", _TIMES_LETTER.sub(" × ", _UNIT_STOP.sub(r"\1", text)))
    return text.strip()


def _power(superscript: str) -> str:
    return f"^({superscript})" if "ⁿ" in superscript[1:] + superscript[:-1] else "^" + superscript


def tokenise(text: str) -> list[Token]:
    """Split normalised text."""
    pieces = [_piece(match) for match in tokenizer.pieces(text)]
    tokens: list[Token] = []
    index = 0
    while index < len(pieces):
        first = pieces[index]
        may_open = first.number or first.lower in _OPENS_A_QUANTITY
        found = _read_quantity(pieces, index) if may_open else None
        if found is None:
            tokens.append(first)
            index += 1
            continue
        number, index = found
        end = pieces[index - 1].end
        if tokens and tokens[-1].lower in _NUMBERED and _is_plain_count(number, first):
            tokens.append(Token("word", text[first.start : end], first.start, end))
        else:
            tokens.append(Token("number", text[first.start : end], first.start, end, number))
    return tokens


def _is_plain_count(number: Number, first: Token) -> bool:
    return first.text.isdigit() and number.value < 13 and number == Number(number.value)


def _piece(match: re.Match[str]) -> Token:
    text, (start, end) = match[0], match.span()
    if match.lastgroup == "number" and len(text) <= constants.MOST_DIGITS:
        mantissa, _, exponent = text.lower().replace(",", "").replace(" ", "").partition("e")
        power = int(exponent or 0)
        if abs(power) < 200:
            step = 10.0 ** (power - len(mantissa.partition(".")[2]))
            return Token("number", text, start, end, Number(float(mantissa) * 10.0**power, step))
    return Token("word" if match.lastgroup == "word" else "sign", text, start, end)


def _read_quantity(pieces: list[Token], index: int) -> tuple[Number, int] | None:
    money = pieces[index].text in _CURRENCY
    found = _read_digits(pieces, index + money) or _read_words(pieces, index + money)
    if found is None:
        return None
    number, index = _with_fraction(pieces, index, *found)
    is_exponent = token_at(pieces, index - 2).text == "^" and number.form != "scaled"
    if number.form == "ordinal" or is_exponent:
        return number, index
    for _ in range(2):
        word = token_at(pieces, index)
        short = money and (word.start == pieces[index - 1].end or word.text == "m")
        scale = SCALES.get(word.lower) or (short and {"k": 1e3, "m": 1e6, "b": 1e9}.get(word.lower))
        if scale:
            number = Number(number.value * scale, number.step * scale, form="scaled")
            index += 1
    following = token_at(pieces, index)
    if following.lower in {"%", "percent"}:
        return replace(number, percent=True), index + 1
    if money:
        unit, index = _extend_unit(pieces, index, find_unit("dollar") or Unit())
        return replace(number, unit=unit), index
    glued = following.start == pieces[index - 1].end
    if glued and len(following.text) == 1 and following.text.isalpha():
        return number, index  # "2m" may be algebra.
    hyphen = glued and following.text == "-" and token_at(pieces, index + 1).start == following.end
    if hyphen and len(token_at(pieces, index + 1).text) < 2:
        return number, index
    measured = read_unit(pieces, index + hyphen)
    return (replace(number, unit=measured[0]), measured[1]) if measured else (number, index)


def _with_fraction(
    pieces: list[Token], start: int, whole: Number, index: int
) -> tuple[Number, int]:
    """A mixed number: "2 3/4", "2 and 3/4", "2-3/4" or "two and three quarters"."""
    joint = token_at(pieces, index)
    is_hyphen = (
        joint.text == "-" and joint.end == token_at(pieces, index + 1).start == joint.start + 1
    )
    is_hyphen = is_hyphen and pieces[index - 1].end == joint.start
    at = index + (joint.lower == "and" or is_hyphen)
    top, stroke, bottom = (token_at(pieces, at + ahead) for ahead in range(3))
    if top.number and stroke.text == "/" and bottom.number and stroke.end == bottom.start:
        part, end = top.number.value / (bottom.number.value or top.number.value or 1), at + 3
    elif top.lower in {"a", "an"} and stroke.lower in DENOMINATORS and at > index:
        part, end = 1 / DENOMINATORS[stroke.lower], at + 2
    elif at > index and (said := _read_words(pieces, at)) and said[0].form == "fraction":
        part, end = said[0].value, said[1]
    else:
        return whole, index
    if not (0 < part < 1 and whole.step == 1 and whole.form in {"digits", "words"}):
        return whole, index
    before, after = token_at(pieces, start - 1).lower, token_at(pieces, end).lower
    # "8/4 = 2 and 3/4 = 0.75" may be two equations, and "2-3/4 = 5/4" a subtraction.
    is_unclear = after in _GOES_ON and (is_hyphen or before in {"=", "≈"})
    if at > index and (is_unclear or before in {"between", "/", "^"}):
        pieces[index] = joint._replace(kind="sign", text="&") if is_unclear else joint
        return whole, index
    return Number(whole.value + part, 0.0, form="fraction"), end


def _read_digits(pieces: list[Token], index: int) -> tuple[Number, int] | None:
    first = token_at(pieces, index)
    if first.number is None:
        return None
    number = first.number
    second, third, fourth = (token_at(pieces, index + ahead) for ahead in (1, 2, 3))
    if second.text in {"st", "nd", "rd", "th"} and second.start == first.end:
        return replace(number, form="ordinal"), index + 2
    scientific = second.text in {"×", "*", "·"} and third.text == "10" and fourth.text == "^"
    if scientific and token_at(pieces, index - 1).text != "^":
        power = _read_exponent(pieces, index + 3)
        if power and abs(power[0]) < 100:
            scale = 10.0 ** power[0]
            return Number(number.value * scale, number.step * scale, form="scaled"), power[1]
    return number, index + 1


def _read_words(pieces: list[Token], index: int) -> tuple[Number, int] | None:
    word, following = token_at(pieces, index).lower, token_at(pieces, index + 1).lower
    if word == "half":
        return Number(0.5, 0.0, form="fraction"), index + 1 + (following in {"a", "an"})
    if word in ORDINALS and word != "second":
        return Number(ORDINALS[word], form="ordinal"), index + 1
    if word in {"a", "an"}:
        if following in DENOMINATORS and token_at(pieces, index + 2).lower == "of":
            return Number(1 / DENOMINATORS[following], 0.0, form="fraction"), index + 2
        defines_unit = is_unit_name(following) and token_at(pieces, index + 2).lower in {
            "is", "equals", "=",
        }  # fmt: skip
        return (Number(1, form="words"), index + 1) if following in SCALES or defines_unit else None
    if word not in CARDINALS:
        return None
    value, index = _read_below_thousand(pieces, index)
    if token_at(pieces, index).lower == "thousand":
        after = index + 1 + (token_at(pieces, index + 1).lower == "and")
        if token_at(pieces, after).lower in CARDINALS:
            rest, index = _read_below_thousand(pieces, after)
            value = 1000 * value + rest
    after = index + (token_at(pieces, index).text == "-")
    part = token_at(pieces, after).lower
    if value >= 20 and ORDINALS.get(part, 10) < 10 and after > index and part != "second":
        return Number(value + ORDINALS[part], form="ordinal"), after + 1
    if part.removesuffix("s") in DENOMINATORS and (value == 1) != part.endswith("s"):
        return Number(value / DENOMINATORS[part.removesuffix("s")], 0.0, form="fraction"), after + 1
    return Number(value, form="words"), index


def _read_below_thousand(pieces: list[Token], index: int) -> tuple[int, int]:
    value, hundreds = CARDINALS[pieces[index].lower], 0
    index += 1
    if token_at(pieces, index).lower == "hundred":
        after = index + 1 + (token_at(pieces, index + 1).lower == "and")
        if token_at(pieces, after).lower not in CARDINALS:
            return 100 * value, index + 1
        hundreds, value, index = 100 * value, CARDINALS[pieces[after].lower], after + 1
    after = index + (token_at(pieces, index).text == "-")
    ones = CARDINALS.get(token_at(pieces, after).lower, 0)
    if value >= 20 and 0 < ones < 10:
        return hundreds + value + ones, after + 1
    return hundreds + value, index


def _read_exponent(pieces: list[Token], index: int) -> tuple[int, int] | None:
    if token_at(pieces, index).text != "^":
        return None
    bracketed = token_at(pieces, index + 1).text == "("
    negative = token_at(pieces, index + 1 + bracketed).text == "-"
    index += 1 + bracketed + negative
    digits = token_at(pieces, index).text
    if not (digits.isdecimal() and len(digits) <= 3):
        return None
    if bracketed and token_at(pieces, index + 1).text != ")":
        return None
    return -int(digits) if negative else int(digits), index + 1 + bracketed


def read_unit(pieces: list[Token], index: int) -> tuple[Unit, int] | None:
    """The unit that starts at ``index``, such as ``kg·m/s^2``, and where it ends."""
    first = _read_factor(pieces, index)
    if first is None:
        return None
    unit, end = _extend_unit(pieces, first[1], first[0])
    following = token_at(pieces, end)
    lone_letter = end == index + 1 and len(pieces[index].text) == 1 and pieces[index].kind == "word"
    is_symbol = following.kind == "word" and (len(following.text) == 1 or "_" in following.text)
    if lone_letter and is_symbol and following.lower not in {"a", "i", "x"}:
        return None  # "2 m v" is a product.
    return unit, end


def _extend_unit(pieces: list[Token], index: int, unit: Unit) -> tuple[Unit, int]:
    divided = False
    for _ in range(constants.MOST_UNIT_FACTORS):
        last, joint = pieces[index - 1], token_at(pieces, index)
        divides = joint.lower in {"/", "per"} or (
            joint.lower in {"a", "an", "each", "every"}
            and is_unit_name(token_at(pieces, index + 1).text)
        )
        multiplies = joint.text in {"·", "*", "-"} and joint.start == last.end
        start = index + (divides or multiplies)
        bracketed = divides and token_at(pieces, start).text == "("
        factor = _read_factor(pieces, start + bracketed)
        if factor is None or (joint.text == "-" and not is_unit_name(last.text)):
            break
        if start == index:
            named = is_unit_name(last.text) and is_unit_name(joint.text) and last.text[-1] != "s"
            inverse = token_at(pieces, index + 2).text == "-" and factor[1] > index + 1
            if not (named or inverse or f"{last.text} {joint.text}" in _JOINED_UNITS):
                break
        divided = divides or (divided and token_at(pieces, start + 1).text != "^")
        unit, index = unit.times(factor[0], -1 if divided else 1), factor[1]
        if not 1e-100 < unit.factor < 1e100:
            return Unit(), index
    opened = sum(
        {"(": 1, ")": -1}.get(piece.text, 0) for piece in pieces[max(index - 4, 0) : index]
    )
    closes = divided and token_at(pieces, index).text == ")" and opened > 0
    inside = any(piece.text == "/" for piece in pieces[max(index - 3, 0) : index - 1])
    return unit, index + (closes and not inside)


def _read_factor(pieces: list[Token], index: int) -> tuple[Unit, int] | None:
    power = {"square": 2, "cubic": 3}.get(token_at(pieces, index).lower, 1)
    index += power > 1
    word = token_at(pieces, index)
    if word.lower in {"degree", "degrees"}:
        scale = token_at(pieces, index + 1).lower
        if scale in {"celsius", "fahrenheit", "kelvin", "c", "f"}:
            return find_unit({"c": "°C", "f": "°F"}.get(scale, scale)) or Unit(), index + 2
    unit = None if len(word.text) > 1 and word.lower in FUNCTION_WORDS else find_unit(word.text)
    if unit is None:
        return None
    index += 1
    said = {"squared": 2, "cubed": 3}.get(token_at(pieces, index).lower)
    exponent = (said, index + 1) if said else _read_exponent(pieces, index)
    if exponent and abs(exponent[0]) <= 4:
        power, index = exponent
    return unit if power == 1 else Unit().times(unit, power), index
