"""A named quantity must come with a unit of its dimension: "a force of 5 joules" does not."""

import re
from collections.abc import Iterator

from tutorium.explanation.text.wordlists import FUNCTION_WORDS, PREPOSITIONS
from tutorium.explanation.text.wordlists import words as word_set

from . import constants
from .errors import QuantityError
from .measures import dimensions_of, name_ending, name_starting, usual_unit
from .number_words import ROUGHLY
from .statements import Statement
from .tokens import Token, read_unit, token_at
from .units import DIMENSIONLESS, Dimension, involves, is_only

_NAMES_UNIT = re.compile(
    r"(?:measured|expressed|given|counted|stated|quoted) in (?:units of )?$|\(in $|, in $"
    r"|\bunits?,? (?:is|are|must be)(?: called| simply| just)?(?: the| an?)? $"
    r"|\b(?:has|have|in|with) (?:the |an? )?(?:si )?units? (?:of )?$"
)
_UNIT_OF = re.compile(r"\bunits? (?:of|for) ([a-z -]{3,30}?),? (?:is|are)(?: called)?(?: the)? $")
_MEASURED_BY = re.compile(r"\bmeasures? ([a-z -]{3,30}?) in $")
_IS_UNIT_OF = re.compile(
    r"(?: \(\S{1,4}\))?,? (?:(?:is|are) )?(?:the|a) (?:si )?units? (?:of|for) "
)
_LINKS = word_set("is are was equals = ≈ : be becomes of")
_FILLERS = ROUGHLY | word_set("just only exactly then now therefore still would will must")
# Names with everyday senses, which are held to their dimension only against technical units.
_EVERYDAY = word_set(
    "time work period length area volume power charge current heat weight distance delay speed "
    "pressure energy height moles coefficient resistance frequency density tension"
)


def check_dimensions(statement: Statement) -> Iterator[QuantityError]:
    tokens = statement.tokens
    unit_end = 0
    for index, token in enumerate(tokens):
        claim: tuple[str | None, Dimension, str] | None = None
        if token.number and token.number.unit and token.number.form != "words":
            claim = _measured(tokens, index), token.number.unit.dimension, token.text
        elif token.kind == "word" and index >= unit_end and (unit := read_unit(tokens, index)):
            unit_end = unit[1]
            end = tokens[unit_end - 1].end
            name = _unit_owner(statement, index, unit_end)
            claim = name, unit[0].dimension, statement.text[token.start : end]
        if claim and (name := claim[0]) and _is_wrong(name, claim[1]):
            text = claim[2]
            right = f"is measured in {usual_unit(name)}" if usual_unit(name) else "has no unit"
            message = f'"{text}" is the wrong unit: {name} {right}.'
            yield QuantityError(statement.sentence, message)


def _is_wrong(name: str, dimension: Dimension) -> bool:
    if dimension in dimensions_of(name) or dimension == DIMENSIONLESS:
        return False
    if involves(dimension, "dollar") or is_only(dimension, "second"):
        return False
    if name == "coefficient" and dimension != dimensions_of("force")[0]:
        return False
    technical = involves(dimension, "ampere") or sum(map(bool, dimension)) > 2
    return technical or name not in _EVERYDAY


def _words(tokens: list[Token], start: int, end: int) -> list[str]:
    return [token.lower for token in tokens[max(start, 0) : max(end, 0)]]


def _measured(tokens: list[Token], index: int) -> str | None:
    """The quantity that the number at ``index`` gives the size of."""
    following = token_at(tokens, index + 1)
    if following.text in {"×", "*", "·", "/", "÷", "^", "("} or following.lower in {
        "per", "times", "divided", "multiplied", "every", "each", "in", "over", "for",
    }:  # fmt: skip
        return None
    start = index + 1 + (following.lower == "of")
    if found := name_starting(_words(tokens, start, start + 4)):
        after = token_at(tokens, start + found[1])
        stands_alone = after.kind != "word" or after.lower in FUNCTION_WORDS
        return found[0] if stands_alone and after.text != "-" else None
    if following.kind == "word" and (
        following.lower not in FUNCTION_WORDS or following.lower == "of"
    ):
        return None
    link = index - 1
    while token_at(tokens, link).lower in _FILLERS - {"≈"} and index - link < 4:
        link -= 1
    if token_at(tokens, link).lower not in _LINKS:
        return None
    if tokens[link].lower == "of":
        asks_about_it = following.lower in {"is", "are", "was", "at", "equals", "="}
        return None if asks_about_it else name_ending(_words(tokens, link - 5, link))
    return _subject(tokens, link)


def _subject(tokens: list[Token], verb: int) -> str | None:
    """The quantity that heads the phrase before ``verb``: "the force on the mass (F) is"."""
    words = _words(tokens, verb - constants.SUBJECT_REACH, verb)
    while words and (
        words[-1] in _FILLERS
        or words[-1] in {"(", ")", ",", "is", "are", "which", "usually", "its", "and", "it"}
        or (len(words[-1].partition("_")[0].removeprefix("δ")) == 1 and words[-1].isidentifier())
    ):
        words.pop()
    start = len(words)
    while start and words[start - 1].replace("'", "").isalpha():
        if words[start - 1] in FUNCTION_WORDS - PREPOSITIONS - {"the", "a", "an", "its", "this"}:
            break
        start -= 1
    phrase = words[start:]
    if start and words[start - 1] not in FUNCTION_WORDS and words[start - 1] not in ",:;(|":
        return None  # The phrase began earlier, with a number or a sign.
    if (whole := name_starting(phrase[1:] if phrase[:1] == ["the"] else phrase)) and whole[1] > 2:
        return whole[0]
    if any(word in {"per", "times", "over", "by", "divided"} for word in phrase):
        return None
    head = next((i for i, word in enumerate(phrase) if word in PREPOSITIONS), len(phrase))
    if head and phrase[head - 1].endswith(("ed", "ing")) and phrase[head - 1] != "speed":
        head -= 1
    return name_ending(phrase[:head])


def _unit_owner(statement: Statement, index: int, end: int) -> str | None:
    """The quantity that a unit named without a number is said to measure."""
    tokens = statement.tokens
    before = statement.before(tokens[index].start, 70)
    following = token_at(tokens, end)
    if match := _IS_UNIT_OF.match(statement.after(tokens[end - 1].end, 60)):
        rest = statement.after(tokens[end - 1].end + match.end(), 60)
        words = re.findall(r"[a-z]+|\S", rest.removeprefix("electric ").removeprefix("electrical "))
        found = name_starting(words)
        alone = found and not "".join(words[found[1] : found[1] + 1]).isalpha()
        return (
            found[0] if found and alone and token_at(tokens, index - 1).kind != "number" else None
        )
    if following.lower in {"per", "times", "/", "-", "of", "divided"}:
        return None
    if match := _UNIT_OF.search(before) or _MEASURED_BY.search(before):
        return name_ending(match[1].split()) if " of " not in match[1] else None
    # In "water is like a current, measured in amperes" the unit may be either thing's.
    if (match := _NAMES_UNIT.search(before)) and " like " not in statement.text[
        : tokens[index].start
    ]:
        start = tokens[index].start - len(match[0])
        return _subject(tokens, next(i for i in range(index, -1, -1) if tokens[i].start <= start))
    return None
