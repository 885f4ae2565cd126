"""The noun phrases and free-standing adjectives of a tagged sentence."""

from dataclasses import dataclass

from tutorium.explanation.concepts import tagging as tags
from tutorium.explanation.concepts.lexicon import lemmas, singular, usual_tag
from tutorium.explanation.concepts.tokens import Sentence
from tutorium.explanation.concepts.wordlists import LOOSE_MODIFIERS, TERM_NOUNS

MOST_WORDS = 4
_VERBAL_MODIFIERS = frozenset({tags.PARTICIPLE, tags.GERUND})
_BEFORE_VERBAL_MODIFIER = frozenset({tags.DETERMINER, tags.POSSESSIVE, tags.ADJECTIVE, tags.NUMBER})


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
        if tag in tags.NOUNS:
            has_noun, end = True, index + 1
            goes_on = sentence.tag(index + 1) == tags.POSSESSIVE or _is_capitalised(sentence, index)
            if (tag == tags.PLURAL and not goes_on) or singular(word) in TERM_NOUNS:
                break
        elif tag == tags.ADJECTIVE and (not has_noun or _follows_name(sentence, index)):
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
    if has_noun:
        return tag == tags.GERUND and after == tags.NOUN and _is_compound_gerund(sentence, index)
    if tag == tags.PARTICIPLE and before in {tags.PREPOSITION, tags.STOP, tags.VERB_S, ""}:
        return after in tags.NOUNS
    return before in _BEFORE_VERBAL_MODIFIER and (after in tags.NOUNS or after == tags.ADJECTIVE)


def _is_compound_gerund(sentence: Sentence, index: int) -> bool:
    """As in "machine learning model", and unlike "a customer using credit"."""
    return usual_tag(sentence.word(index)) == "NN"


def _is_capitalised(sentence: Sentence, index: int) -> bool:
    following = sentence.tokens[index : index + 2]
    return index > 0 and all(token.text.istitle() for token in following)


def _follows_name(sentence: Sentence, index: int) -> bool:
    """As in "Newton's second law" or "Euclidean inner product"."""
    return sentence.tag(index - 1) == tags.POSSESSIVE


def _is_eponym(sentence: Sentence, index: int) -> bool:
    token = sentence.tokens[index]
    return token.text[0].isupper() and (index > 0 or not usual_tag(token.lower).startswith("NN"))


def is_loose(word: str) -> bool:
    """Whether a modifier only points, praises or compares."""
    compared = word not in lemmas(word).get("ADJ", (word,)) and word.endswith(("er", "est"))
    return word in LOOSE_MODIFIERS or compared or usual_tag(word) in {"JJR", "JJS"}


def tightened(sentence: Sentence, phrase: Phrase) -> Phrase:
    """The phrase without loose modifiers: "the same simple harmonic motion" loses "same"."""
    start = max(phrase.start, phrase.end - MOST_WORDS - 1)
    for index in range(start, phrase.end - 1):
        if sentence.tag(index) == tags.POSSESSIVE:
            break
        if sentence.tag(index) not in tags.NOUNS and is_loose(sentence.word(index)):
            start = index + 1
    return Phrase(start, phrase.end)


def spelled(sentence: Sentence, phrase: Phrase) -> str:
    """The phrase as written, without markup."""
    tokens = sentence.tokens[phrase.start : phrase.end]
    return "".join(
        token.text if token.kind == "possessive" else f" {token.text}" for token in tokens
    ).strip()
