"""Terms that a whole clause defines: "an X is a ...", "... is the X"."""

from collections.abc import Iterator

from tutorium.explanation.concepts import tagging as tags
from tutorium.explanation.concepts.definitions.evidence import (
    DEFINED,
    DEFINING_VERBS,
    GLOSSED,
    HINTED,
    NAMED,
    PASSIVE_NAMING,
    POINTERS,
    SAYING_VERBS,
    Cue,
    is_description,
    is_telling,
    names_at,
    term_of,
)
from tutorium.explanation.concepts.definitions.reading import POSSESSIVES, Reader
from tutorium.explanation.concepts.lexicon import singular
from tutorium.explanation.concepts.phrases import Phrase, is_loose, tightened
from tutorium.explanation.concepts.wordlists import (
    ARTICLES,
    DOCUMENT_NOUNS,
    GENERAL_NOUNS,
    words,
)

_DESCRIBING_VERBS = words("has have comes come counts relates specifies contains shows")
_QUANTIFYING = {("measured", "in"), ("given", "by"), ("calculated", "as"), ("calculated", "by")}
_CONDITIONS = words("if iff when whenever provided")


def defined_subjects(text: Reader) -> Iterator[Cue]:
    """Such as "an X is a ..." and "X refers to ..."."""
    opens_with_definition = False
    for whole, verb in text.subjects():
        subject, leads = term_of(text, whole), whole.start <= 1 or text.word(whole.start - 2) == ":"
        after = text.past_adverbs(verb + 1)
        is_copula = text.tag(verb) == tags.BE and text.word(verb + 1) not in {"not", "also"}
        if is_copula and text.word(after) == "defined":
            yield Cue(subject, NAMED)
        elif is_copula and (text.word(after), text.word(after + 1)) in _QUANTIFYING:
            yield Cue(subject, GLOSSED, defines=False)
        elif (is_copula and is_description(text, after)) or _explains(text, subject, verb):
            if not text.is_nominal(subject) and text.tag(subject.end) not in tags.FINITE:
                continue
            sure = leads or opens_with_definition or text.word(whole.start - 1) in {"a", "an"}
            opens_with_definition |= leads
            yield Cue(subject, DEFINED if sure and not _is_vague(text, subject) else GLOSSED)
        elif leads and text.is_nominal(subject):
            generic = text.word(0) in {"a", "an"} and text.word(verb) in _DESCRIBING_VERBS
            if generic and subject.end - subject.start > 1:
                yield Cue(subject, GLOSSED)
            else:
                yield Cue(tightened(text.sentence, subject), HINTED, defines=False)


def _is_vague(text: Reader, subject: Phrase) -> bool:
    """As in "the main reason is", and unlike "a set is" or "the range of a function is"."""
    head = singular(text.word(subject.end - 1))
    if head not in GENERAL_NOUNS and head not in DOCUMENT_NOUNS:
        return False
    is_bare = subject.end - subject.start == 1 or is_loose(text.word(subject.start))
    is_generic = text.word(subject.end) == "of" and text.word(subject.end + 1) in {"a", "an"}
    return is_bare and not is_generic and text.has({"the"}, subject.start - 2, subject.start)


def _explains(text: Reader, subject: Phrase, verb: int) -> bool:
    if text.word(verb) not in SAYING_VERBS:
        return text.word(verb) in DEFINING_VERBS
    return text.has({"how", "what", "whether"}, verb, verb + 3) or (
        text.word(verb + 1) == "that" and subject.end > 1
    )


def defined_predicates(text: Reader) -> Iterator[Cue]:
    """Such as "we say that it is X", "it is X if ..." and "this is X"."""
    said = [index for index in text.where({"say"}) if text.has({"we"}, index - 2, index)]
    for index in text.where(words("is are")):
        if any(0 < index - at < 10 for at in said):
            yield from (cue for cue in names_at(text, index + 1) if is_telling(text, cue.phrase))
            continue
        term = text.phrase_at(index + 1)
        if not term or not is_telling(text, term):
            continue
        end = term.end + 2 * (text.word(term.end) in {"of", "to"})
        if text.word(end) in _CONDITIONS and text.word(0) in {"a", "an", "two"}:
            yield Cue(term, DEFINED)
        elif text.is_nominal(term) and _names_its_subject(text, index, term):
            yield Cue(term_of(text, term), GLOSSED)
        elif not text.is_nominal(term) and text.word(term.end) == "or":
            for cue in names_at(text, index + 1):
                yield Cue(cue.phrase, HINTED, defines=False)


def _names_its_subject(text: Reader, verb: int, term: Phrase) -> bool:
    """Whether the term comes last and its description first: "the ratio of A to B is the X"."""
    ending = term.end
    if text.word(ending) == "of" and text.word(ending + 1) in ARTICLES:
        ending += 3
    if text.tag(ending) != tags.STOP and text.word(ending) not in {",", ")"}:
        return False
    if text.word(ending + 1) in PASSIVE_NAMING:
        return False
    has_article = text.word(verb + 1) in ARTICLES | POSSESSIVES
    if text.word(verb - 1) in POINTERS | {"it"}:
        return verb == 1 or (text.word(verb - 1) != "that" and text.word(verb + 1) == "the")
    if text.word(0) in POINTERS or singular(text.word(verb - 1)) in GENERAL_NOUNS:
        return verb <= 3 or has_article
    return verb >= 5 and text.word(0) == "the" and has_article


def defined_verbs(text: Reader) -> Iterator[Cue]:
    """Such as "to X is to ..." and "it is X, which means ..."."""
    for index in text.where({"to"}):
        if text.word(index + 2) in {"is", "means"} and text.word(index + 3) == "to":
            yield Cue(Phrase(index + 1, index + 2), DEFINED)
    for index in text.where({","}):
        explains = text.word(index + 1) == "meaning" or text.word(index + 2) == "means"
        is_predicate = text.tag(index - 1) in {tags.ADJECTIVE, tags.PARTICIPLE}
        term = Phrase(index - 1, index)
        if explains and is_predicate and text.tag(index - 2) == tags.BE and is_telling(text, term):
            yield Cue(term, DEFINED)
