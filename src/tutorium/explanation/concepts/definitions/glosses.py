"""Terms explained in passing, after a comma, a dash or a bracket."""

from collections.abc import Iterator

from tutorium.explanation.concepts import tagging as tags
from tutorium.explanation.concepts.definitions.evidence import (
    DEFINED,
    DEFINING_VERBS,
    GLOSSED,
    HINTED,
    NARROWERS,
    POINTERS,
    SAYING_VERBS,
    SHORTEST_DEFINITION,
    Cue,
    is_description,
    term_of,
)
from tutorium.explanation.concepts.definitions.reading import Reader
from tutorium.explanation.concepts.phrases import Phrase, spelled
from tutorium.explanation.text.wordlists import (
    ARTICLES,
    FUNCTION_WORDS,
)


def appositions(text: Reader) -> Iterator[Cue]:
    """Such as "X, the ...", "X: ...", "... (X)" and "..., or X,"."""
    for whole in text.phrases:
        if not text.is_nominal(whole) and text.word(whole.end) != "(":
            continue
        phrase = term_of(text, whole)
        before, after = text.word(whole.start - 1), text.word(whole.end)
        if before == "(" and after == ")" and whole.start > 1:
            yield Cue(phrase, GLOSSED)
        elif (
            before == "or" and text.word(whole.start - 2) in {"(", ","} and after in {")", ",", "."}
        ):
            yield from _alternatives(text, phrase, text.ending.get(whole.start - 2))
        elif whole.start == 0 and after in {":", "—", "–", "-"} and text.size > whole.end + 3:
            yield Cue(phrase, GLOSSED)
        elif after in {"—", "(", ",", ":", ";"} and (strength := _gloss(text, whole)):
            yield Cue(term_of(text, text.with_owner(whole)), strength)
        elif after == "," and _interrupts_subject(text, whole):
            yield Cue(phrase, GLOSSED)


def _interrupts_subject(text: Reader, phrase: Phrase) -> bool:
    """As in "this quotient, the refractive index, is" and "this process, osmosis, is"."""
    has_article = text.word(phrase.start - 1) == "the"
    comma = phrase.start - 1 - has_article
    if not has_article and (text.word(0) not in POINTERS or comma > 3):
        return False
    follows_noun = text.word(comma) == "," and comma in text.ending
    return follows_noun and text.tag(phrase.end + 1) in tags.FINITE


def _alternatives(text: Reader, phrase: Phrase, other: Phrase | None) -> Iterator[Cue]:
    if not other or text.word(other.start - 1) == ",":
        return
    other = term_of(text, other)
    # "A (or B)" may as well offer a second case as a second name.
    same_head = text.word(other.end - 1) == text.word(phrase.end - 1)
    is_set_off = text.word(other.end) == "," and text.word(phrase.end) != "."
    if is_set_off or same_head:
        yield Cue(other, GLOSSED)
        yield Cue(phrase, GLOSSED, same_as=other)
    else:
        yield from (Cue(each, HINTED, defines=False) for each in (other, phrase))


def _gloss(text: Reader, phrase: Phrase) -> float:
    """How surely the words after the mark that follows `phrase` explain it."""
    mark, index = text.word(phrase.end), phrase.end + 1
    word, following = text.word(index), text.word(index + 1)
    if word in {"i.e.", "meaning"} or (word, following) == ("that", "is"):
        return DEFINED
    if word == "which":
        is_copula = text.tag(index + 1) == tags.BE and is_description(text, index + 2)
        return (
            DEFINED
            if is_copula or following in DEFINING_VERBS | SAYING_VERBS | {"counts"}
            else HINTED
        )
    if following == "which" and word in {"in", "by"}:
        return GLOSSED
    if mark != ",":
        index = text.past_adverbs(index)
    end = None if mark in {":", ";"} else _end_of_gloss(text, index)
    if end is None:
        return 0.0
    has_article = text.word(index) in ARTICLES | {"one"}
    if mark == "," and phrase.start > 1:
        if not any(text.tag(before) in tags.FINITE for before in range(phrase.start)):
            interrupts = text.word(end) == "," and text.tag(end + 1) in tags.FINITE
            return GLOSSED if interrupts else 0.0
        if text.has({","}, phrase.start - 2, phrase.start) or text.word(end + 1) in {"and", "or"}:
            return GLOSSED if has_article and end - index > 5 else 0.0
    if has_article:
        return GLOSSED if mark == "(" else DEFINED
    restates = text.tag(phrase.end - 1) == tags.PLURAL or text.word(end) in NARROWERS
    return GLOSSED if restates else 0.0


def _end_of_gloss(text: Reader, start: int) -> int | None:
    """Where a describing noun phrase stops; None for a clause or the next item of a list."""
    if not is_description(text, start):
        return None
    for end in range(start, text.size + 1):
        if text.word(end) in NARROWERS:
            return None if text.word(end - 1) == "of" else end
        if text.ends_clause(end) and text.word(end) not in {"or", "and"}:
            return end if end - start >= SHORTEST_DEFINITION else None
        if text.tag(end) in tags.FINITE and text.tag(end - 1) != tags.TO:
            is_participle = text.tag(end) == tags.PAST and text.tag(end + 1) != tags.DETERMINER
            return end if is_participle and text.word(end + 1) != "." else None
    return None


def acronyms(text: Reader) -> Iterator[Cue]:
    """Such as "random access memory (RAM)" and "RAM (random access memory)"."""
    for index in text.where({"("}):
        ends = (end for end in range(index + 2, index + 9) if text.word(end) in {")", ",", ";"})
        close = next(ends, 0)
        if close == index + 2:
            short = Phrase(index + 1, close)
            options = [Phrase(start, index) for start in range(index - 1, max(-1, index - 8), -1)]
        elif close and index:
            short, options = Phrase(index - 1, index), [Phrase(index + 1, close)]
        else:
            continue
        for long in options:
            if _abbreviates(spelled(text.sentence, short), spelled(text.sentence, long)):
                yield Cue(long, DEFINED)
                yield Cue(short, DEFINED, same_as=long)
                break


def _abbreviates(short: str, long: str) -> bool:
    """Whether the letters of `short` occur in order in `long`, and start each of its words."""
    letters = [letter.lower() for letter in short.removesuffix("s") if letter.isalnum()]
    parts = long.lower().split()
    if not any(map(str.isupper, short[1:])) or len(long) <= len(short) or len(letters) < 2:
        return False
    in_long, in_short = iter(long.lower()), iter(letters)
    return (
        parts[0][0] == letters[0]
        and parts[0] not in FUNCTION_WORDS
        and all(letter in in_long for letter in letters)
        and all(part[0] in in_short for part in parts if part not in FUNCTION_WORDS)
    )
