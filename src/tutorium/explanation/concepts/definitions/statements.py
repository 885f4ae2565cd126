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
from tutorium.explanation.concepts.phrases import Phrase, is_loose, tightened
from tutorium.explanation.text.lexicon import is_rare, singular
from tutorium.explanation.text.wordlists import (
    ARTICLES,
    DOCUMENT_NOUNS,
    GENERAL_NOUNS,
    WEAK_MODIFIERS,
    words,
)

_DESCRIBING_VERBS = words("has have comes come counts relates specifies contains shows")
_QUANTIFYING = {("measured", "in"), ("given", "by"), ("calculated", "as"), ("calculated", "by")}
_CONCEIVED = words("defined thought regarded described understood")
_OCCURRING = {("takes", "place"), ("exists", "when")}
_HEDGES = words("usually generally typically normally commonly only especially particularly simply")
_RESTRICTING = words("that which whose with without")
_CONDITIONS = words("if iff when whenever provided")


def defined_subjects(text: Reader) -> Iterator[Cue]:
    """Such as "an X is a ..." and "X refers to ..."."""
    opens_with_definition = False
    for whole, verb in text.subjects():
        subject, leads = term_of(text, whole), whole.start <= 1 or text.word(whole.start - 2) == ":"
        after = text.past_adverbs(verb + 1)
        is_copula = text.tag(verb) == tags.BE and text.word(verb + 1) not in {"not", "also"}
        if text.tag(verb) == tags.MODAL and text.word(after) == "be":
            if text.word(after + 1) in _CONCEIVED and text.has({"as"}, after + 2, after + 4):
                yield Cue(subject, NAMED if text.word(after + 1) == "defined" else GLOSSED)
        elif is_copula and text.word(after) == "defined":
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
        return (
            text.word(verb) in DEFINING_VERBS
            or (text.word(verb), text.word(verb + 1)) in _OCCURRING
        )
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
        if conditional := _defined_by_condition(text, index):
            yield conditional
            continue
        term = text.phrase_at(index + 1)
        if not term or not is_telling(text, term):
            continue
        if _concludes(text, index, term) or (
            text.is_nominal(term) and _names_its_subject(text, index, term)
        ):
            yield Cue(term_of(text, term), GLOSSED)
        elif not text.is_nominal(term) and text.word(term.end) == "or":
            for cue in names_at(text, index + 1):
                yield Cue(cue.phrase, HINTED, defines=False)


def _defined_by_condition(text: Reader, verb: int) -> Cue | None:
    """Such as "a set is open if" and "vectors are linearly independent iff"."""
    is_qualified = text.tag(verb + 1) == tags.ADVERB and text.word(verb + 1).endswith("ly")
    start = verb + 1 + is_qualified
    term = text.phrase_at(start)
    if not term and text.tag(start) == tags.PARTICIPLE and text.word(start + 1) in {"if", "iff"}:
        term = Phrase(start, start + 1)
    if not term or (is_qualified and (term.start != start or text.word(verb + 1) in _HEDGES)):
        return None
    term = Phrase(verb + 1, term.end) if is_qualified else term
    end = term.end + 2 * (text.word(term.end) in {"of", "to"})
    if text.word(end) not in _CONDITIONS:
        return None
    if text.word(end) == "iff" or text.word(end + 2) == "only":
        return Cue(term, DEFINED)
    clause = max((at + 1 for at in text.where({",", ":"}) if at < verb), default=0)
    is_generic = bool({text.word(0), text.word(clause)} & {"a", "an", "two"})
    if is_generic and (is_telling(text, term) or text.word(term.start) in WEAK_MODIFIERS):
        return Cue(term, DEFINED)
    return Cue(term, GLOSSED) if text.word(end) == "if" and _is_coined(text, term) else None


def _concludes(text: Reader, verb: int, term: Phrase) -> bool:
    """Whether a description leads up to a last, rare word: "salts that melt in air are X"."""
    is_described = text.word(0) in {"if", "when"} or text.has({"that", "which", "whose"}, 1, 4)
    is_process = text.word(1) == "process" and text.word(2) in {"of", "by"}
    is_last = text.word(term.end) == "." and verb > 4
    return is_last and (is_described or is_process) and _is_coined(text, term)


def _is_coined(text: Reader, term: Phrase) -> bool:
    return any(is_rare(text.word(at)) for at in range(term.start, term.end))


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
    is_narrowed = text.word(0) in {"a", "an", "any"} and text.has(_RESTRICTING, 2, 4)
    return verb >= 5 and (text.word(0) == "the" or is_narrowed) and has_article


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
