"""Terms that the text names outright: "is called X", "we refer to it as X"."""

from collections.abc import Iterator

from tutorium.explanation.concepts import tagging as tags
from tutorium.explanation.concepts.definitions.evidence import (
    DEFINED,
    GLOSSED,
    HINTED,
    NAMED,
    PASSIVE_NAMING,
    POINTERS,
    Cue,
    names_at,
    term_of,
)
from tutorium.explanation.concepts.definitions.reading import Reader
from tutorium.explanation.concepts.phrases import Phrase
from tutorium.explanation.text.lexicon import lemmas, singular
from tutorium.explanation.text.wordlists import (
    ARTICLES,
    LABELLED_NOUNS,
    TERM_NOUNS,
    words,
)

_NAMING_WITH_AS = words("known referred spoken designated abbreviated classified classed")
_ACTIVE_NAMING = words("call calls calling")
_GIVING_NAME = words("give gives gave given goes go known bears receives received")
_OBJECTS = tags.NOUNS | {tags.PRONOUN, tags.SYMBOL}


def passive_naming(text: Reader) -> Iterator[Cue]:
    """Such as "is called X", "known as X" and "is said to be X"."""
    starts = []
    for index in text.where(PASSIVE_NAMING):
        if text.tag(index - 1) == tags.PRONOUN or text.word(index + 1) in words(
            "it them this these"
        ):
            yield from _object_complement(text, index)
        elif text.word(index - 1) not in LABELLED_NOUNS or text.word(index + 1) in ARTICLES:
            starts.append((index, index + 1))
    for index in text.where(_NAMING_WITH_AS):
        after = text.past_adverbs(index + 1 + (text.word(index + 1) in {"to", "of"}))
        if text.word(after) == "as":
            starts.append((index, after + 1))
    for index in text.where({"name"}):
        if text.word(index + 1) == "of" and text.has(_GIVING_NAME, index - 5, index):
            starts.append((index, index + 2))
    for index in text.where({"said"}):
        if text.word(index + 1) == "to":
            start = index + 3 + (text.word(index + 3) == "in")
            starts.append((index, start if text.name_at(start) else index + 2))
    for verb, start in starts:
        renamed = _renamed(text, verb)
        if renamed:
            yield Cue(renamed, DEFINED)
        yield from names_at(text, start, renamed)
        yield from _gapped_names(text, start)
    for index in text.where({"so-called"}):
        yield from (
            Cue(Phrase(index + 1, p.end), NAMED)
            for p in text.phrases
            if p.start == index < p.end - 1
        )


def _renamed(text: Reader, verb: int) -> Phrase | None:
    """The X of "X (also called Y)", which is a term itself."""
    if text.word(verb - 1) in {"also", "sometimes"} and text.word(verb - 2) in {"(", ","}:
        phrase = text.ending.get(verb - 2)
        return phrase and term_of(text, phrase)
    return None


def active_naming(text: Reader) -> Iterator[Cue]:
    """Such as "we call this X", "we refer to it as X" and "we define X as"."""
    for index in text.where(_ACTIVE_NAMING):
        if text.tag(index) not in tags.NOUNS:
            yield from _object_complement(text, index)
    for index in text.where({"term", "name"}):
        if text.word(index - 1) in words("we us shall may will"):
            yield from _object_complement(text, index)
    for index in text.where(words("refer refers speak speaks")):
        if text.word(index + 1) in {"to", "of"}:
            for after in text.where({"as"}):
                if index < after < index + 12 and text.word(after - 1) != "such":
                    yield from names_at(text, after + 1)
                    break
    for index in text.where(words("define defines")):
        if text.has({"as", "be", "by"}, index, index + 12) or text.word(0) in POINTERS:
            yield from names_at(text, index + 1)
    for index in text.where({"by"}):
        we_mean = text.has({"we", "i"}, index, index + 7) and text.has({"mean"}, index, index + 8)
        they_mean = text.word(index - 1) == "mean" and text.has({"what"}, index - 5, index)
        if we_mean or they_mean or text.word(index - 1) == "meant":
            yield from names_at(text, index + 1)


def _object_complement(text: Reader, verb: int) -> Iterator[Cue]:
    """The name in "call OBJECT NAME", or in "what we call NAME"."""
    for index in range(verb + 2, verb + 14):
        if text.tag(index - 1) in {"", tags.STOP, tags.COMMA, tags.SUBORDINATOR}:
            break
        opens = index in text.starting or index in text.marked or text.word(index) in ARTICLES
        pointed = text.word(index - 1) in POINTERS and _is_whole_name(text, index)
        if opens and (text.tag(index - 1) in _OBJECTS or pointed) and text.name_at(index):
            yield from names_at(text, index)
            yield from _gapped_names(text, index)
            return
    run = text.starting.get(verb + 2)
    if run and run.end - run.start > 1 and text.tag(verb + 1) != tags.ADJECTIVE:
        # Object and name have run together: "we call this quantity momentum".
        marked = [phrase for start, phrase in text.marked.items() if run.start < start < run.end]
        last = Phrase(run.end - 1, run.end)
        if marked or text.word(verb + 1) in POINTERS:
            yield Cue(marked[0] if marked else Phrase(run.start + 1, run.end), NAMED)
            return
        if text.tag(run.start) in tags.NOUNS and "ADJ" in lemmas(text.word(last.start)):
            yield Cue(last, NAMED)
            return
    # With no object here, it came earlier; otherwise this is the call of a function.
    speakers = [at for at in range(verb - 3, verb) if text.tag(at) == tags.PRONOUN and at > 1]
    fronted = speakers and text.tag(speakers[0] - 1) in tags.NOUNS | {tags.RELATIVE}
    name = text.name_at(verb + 1)
    if (
        fronted
        or text.has({"what", "which"}, verb - 9, verb)
        or (name and name.start in text.marked)
    ):
        yield from names_at(text, verb + 1)


def _gapped_names(text: Reader, start: int) -> Iterator[Cue]:
    """The Y of "we call A the X and B the Y"."""
    is_joined = False
    for index in range(start + 1, text.size):
        if text.tag(index) in tags.FINITE | {tags.STOP}:
            return
        is_joined |= text.word(index) in {"and", "latter"}
        after_object = (
            text.tag(index - 1) in _OBJECTS | {tags.NUMBER} or text.word(index - 1) == "latter"
        )
        if is_joined and after_object and text.word(index) in ARTICLES:
            yield from names_at(text, index)
            is_joined = False


def _is_whole_name(text: Reader, index: int) -> bool:
    """Whether in "call this ..." the words at `index` are the name and not the object."""
    phrase = text.starting.get(index)
    if not phrase:
        return text.word(index) in ARTICLES
    single = phrase.end - index == 1 or text.tag(index) not in tags.NOUNS
    return single and text.ends_clause(phrase.end)


def mentioned_terms(text: Reader) -> Iterator[Cue]:
    """Such as "the term X" and "the concept of X"."""
    for index in range(1, text.size):
        word = singular(text.word(index))
        if word not in TERM_NOUNS or text.word(index - 1) not in {"the", "technical"}:
            continue
        is_label, has_of = word in {"term", "name"}, text.word(index + 1) == "of"
        after = index + 1 + (text.word(index + 1) in {"of", ","})
        if is_label != has_of and word != "expression" and text.phrase_at(after):
            for cue in names_at(text, after):
                strength = NAMED if is_label else GLOSSED
                yield Cue(cue.phrase, strength, defines=is_label)
        elif word == "word" and text.phrase_at(after):
            strength = DEFINED if text.word(index - 2) in {"use", "uses"} else HINTED
            yield from (Cue(cue.phrase, strength, defines=False) for cue in names_at(text, after))
