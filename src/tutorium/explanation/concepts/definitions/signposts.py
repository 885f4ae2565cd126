"""Terms set off by emphasis, capitals, a heading or a symbol."""

from collections.abc import Iterator

from tutorium.explanation.concepts import tagging as tags
from tutorium.explanation.concepts.definitions.evidence import (
    DEFINED,
    GLOSSED,
    HINTED,
    NAMED,
    Cue,
    is_telling,
)
from tutorium.explanation.concepts.definitions.reading import Reader
from tutorium.explanation.concepts.phrases import Phrase, tightened
from tutorium.explanation.text.lexicon import lemmas
from tutorium.explanation.text.wordlists import (
    ARTICLES,
    FUNCTION_WORDS,
    RESULT_NOUNS,
)


def labelled(text: Reader) -> Iterator[Cue]:
    """Such as "the wavelength λ", "where k is the spring constant" and "Hooke's law"."""
    for whole in text.phrases:
        if not text.is_nominal(whole):
            continue
        phrase = text.with_owner(tightened(text.sentence, whole))
        legend = text.word(whole.start - 2) == "is" and text.tag(whole.start - 3) == tags.SYMBOL
        lettered = text.tag(whole.end) == tags.SYMBOL and text.word(whole.end).isalpha()
        is_compound = phrase.end - phrase.start > 1
        if is_compound and text.word(whole.end - 1) in RESULT_NOUNS and _is_eponymous(text, phrase):
            yield Cue(phrase, GLOSSED, defines=False)
        elif legend or lettered or (is_compound and _is_introduced(text, phrase)):
            yield Cue(phrase, HINTED, defines=False)


def _is_introduced(text: Reader, phrase: Phrase) -> bool:
    """As in "a control rod that ...", "is treated as a point mass" and "the Golden Rule"."""
    tokens = text.sentence.tokens[phrase.start : phrase.end]
    if phrase.start and all(token.text.istitle() and lemmas(token.lower) for token in tokens):
        return len(tokens) > 2 or text.word(phrase.start - 1) in ARTICLES
    before = phrase.start - 1 - (text.word(phrase.start - 1) in ARTICLES)
    if text.word(before) == "as" and text.tag(before - 1) == tags.PARTICIPLE:
        return True
    return text.word(phrase.start - 1) in {"a", "an"} and text.word(phrase.end) in {"that", "whose"}


def _is_eponymous(text: Reader, phrase: Phrase) -> bool:
    is_capitalised = text.sentence.tokens[phrase.start].text.istitle()
    return is_capitalised and (phrase.start > 0 or text.tag(1) == tags.POSSESSIVE)


def marked_terms(text: Reader) -> Iterator[Cue]:
    """Bold, italics, quotation marks and headings."""
    for start, end, mark in text.sentence.marked:
        phrase = Phrase(start + (text.word(start) in ARTICLES), end)
        inner = range(phrase.start, end)
        if not inner or text.has(FUNCTION_WORDS - {"of", "in", "and"}, phrase.start, end):
            continue
        if any(text.tag(at) in {tags.COMMA, tags.STOP, tags.SYMBOL, tags.NUMBER} for at in inner):
            continue
        if {text.word(phrase.start), text.word(end - 1)} & FUNCTION_WORDS:
            continue
        if text.tag(end - 1) == tags.ADVERB or not is_telling(text, phrase):
            continue
        # Authors also stress and quote words that are no terms, verbs and adjectives most of all.
        scale = (HINTED, GLOSSED, GLOSSED, DEFINED, NAMED)
        step = (1 + len(mark[:2]) if mark[0] in "*_" else 0) + text.is_nominal(phrase)
        yield Cue(phrase, scale[step], defines=False)
    if text.sentence.heading:
        for phrase in text.phrases:
            yield Cue(tightened(text.sentence, phrase), HINTED, defines=False)
