"""The noun phrases and free-standing adjectives of a tagged sentence."""

from dataclasses import dataclass

from tutorium.explanation.concepts import tagging as tags
from tutorium.explanation.concepts.tokens import Sentence
from tutorium.explanation.text.lexicon import lemmas, singular, usual_tag
from tutorium.explanation.text.wordlists import (
    LOOSE_MODIFIERS,
    RESULT_NOUNS,
    TERM_NOUNS,
    WEAK_MODIFIERS,
)

MOST_WORDS = 4
_VERBAL_MODIFIERS = frozenset({tags.PARTICIPLE, tags.GERUND})
_BEFORE_VERBAL_MODIFIER = frozenset({tags.DETERMINER, tags.POSSESSIVE, tags.ADJECTIVE, tags.NUMBER})
_BEFORE_BARE_PHRASE = frozenset(
    {tags.PREPOSITION, tags.STOP, tags.VERB_S, tags.VERB, tags.GERUND, ""}
)


@dataclass(frozen=True, slots=True, order=True)
class Phrase:
    """The tokens from `start` up to `end` of one sentence."""

    start: int
    end: int


def find_phrases(sentence: Sentence) -> list[Phrase]:
    """The longest runs of modifiers and nouns, in order."""
    phrases = []
    index = 0
    while index < len(sentence.tokens):
        end = _run_end(sentence, index)
        if end > index:
            phrases.append(Phrase(index, end))
        index = max(end, index + 1)
    return phrases


def _run_end(sentence: Sentence, start: int) -> int:
    end = start
    has_noun = False
    for index in range(start, len(sentence.tokens)):
        tag, word = sentence.tag(index), sentence.word(index)
        if has_noun and any(at == index and mark[0] not in "*_" for at, _, mark in sentence.marked):
            break  # What is quoted after a noun is an instance of it: the prefix "un".
        if tag in tags.NOUNS:
            has_noun, end = True, index + 1
            goes_on = sentence.tag(index + 1) == tags.POSSESSIVE or _is_capitalised(sentence, index)
            introduces = index == start and singular(word) in TERM_NOUNS
            if (tag == tags.PLURAL and not goes_on) or introduces:
                break
        elif tag == tags.ADJECTIVE and (not has_noun or _continues_name(sentence, index)):
            end = end if has_noun else index + 1
        elif tag == tags.POSSESSIVE and has_noun and _is_eponym(sentence, index - 1):
            continue
        elif not _is_other_modifier(sentence, index, has_noun):
            break
    return end


def _is_other_modifier(sentence: Sentence, index: int, has_noun: bool) -> bool:
    tag, before, after = sentence.tag(index), sentence.tag(index - 1), sentence.tag(index + 1)
    if sentence.tokens[index].kind == "code":
        return not has_noun and after in tags.NOUNS and sentence.word(index).isalpha()
    if tag not in _VERBAL_MODIFIERS or sentence.word(index) in {"called", "named", "using"}:
        return False
    if after not in tags.NOUNS and after != tags.ADJECTIVE:
        return False
    habitual = sentence.tokens[index].habitual
    if has_noun:
        # As in "machine learning model", and unlike "a customer using credit".
        nominal = usual_tag(sentence.word(index)) == "NN" or sentence.tokens[index - 1].habitual
        return tag == tags.GERUND and nominal
    if tag == tags.PARTICIPLE and before in _BEFORE_BARE_PHRASE:
        return True
    return before in _BEFORE_VERBAL_MODIFIER or (habitual and before in _BEFORE_BARE_PHRASE)


def _is_capitalised(sentence: Sentence, index: int) -> bool:
    following = sentence.tokens[index : index + 2]
    return index > 0 and all(token.text.istitle() for token in following)


def _continues_name(sentence: Sentence, index: int) -> bool:
    """As in "Newton's second law" and "average kinetic energy", unlike "a point distant from"."""
    relational = (
        sentence.word(index).endswith(("al", "ic")) and sentence.tag(index + 1) in tags.NOUNS
    )
    return relational or sentence.tag(index - 1) == tags.POSSESSIVE


def _is_eponym(sentence: Sentence, index: int) -> bool:
    token = sentence.tokens[index]
    owns_result = any(sentence.word(index + n) in RESULT_NOUNS for n in (2, 3))
    is_name = index > 0 or owns_result or not usual_tag(token.lower).startswith("NN")
    return token.text[0].isupper() and is_name


def is_loose(word: str) -> bool:
    """Whether a modifier only points, praises or compares."""
    return word in LOOSE_MODIFIERS or word in WEAK_MODIFIERS or _is_compared(word)


def _is_compared(word: str) -> bool:
    inflected = word not in lemmas(word).get("ADJ", (word,)) and word.endswith(("er", "est"))
    return inflected or usual_tag(word) in {"JJR", "JJS"}


def tightened(sentence: Sentence, phrase: Phrase, *, defined: bool = False) -> Phrase:
    """The phrase without loose modifiers. Weak ones stay if it is `defined` or used again."""
    start = max(phrase.start, phrase.end - MOST_WORDS)
    for index in range(start, phrase.end - 1):
        word = sentence.word(index)
        if sentence.tag(index) == tags.POSSESSIVE:
            start += index == start
            break
        if sentence.tag(index) in tags.NOUNS or not is_loose(word):
            continue
        if word in LOOSE_MODIFIERS or not (sentence.tokens[index].habitual or defined):
            start = index + 1
    return Phrase(start, phrase.end)


def spelled(sentence: Sentence, phrase: Phrase) -> str:
    """The phrase as written, without markup."""
    tokens = sentence.tokens[phrase.start : phrase.end]
    return "".join(
        token.text if token.kind == "possessive" else f" {token.text}" for token in tokens
    ).strip()
