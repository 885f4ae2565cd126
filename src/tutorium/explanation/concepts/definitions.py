"""The constructions with which English prose names or defines a term."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from tutorium.explanation.concepts import tagging as tags
from tutorium.explanation.concepts.lexicon import lemmas, rarity, singular
from tutorium.explanation.concepts.phrases import Phrase, is_loose, spelled, tightened
from tutorium.explanation.concepts.reading import POSSESSIVES, Reader
from tutorium.explanation.concepts.tokens import Sentence
from tutorium.explanation.concepts.wordlists import (
    ARTICLES,
    DOCUMENT_NOUNS,
    FUNCTION_WORDS,
    GENERAL_NOUNS,
    LABELLED_NOUNS,
    RESULT_NOUNS,
    TERM_NOUNS,
    words,
)

# How sure a construction makes it that its phrase is a term of the subject.
NAMED, DEFINED, GLOSSED, HINTED = 1.0, 0.75, 0.5, 0.25

_PASSIVE_NAMING = words("called termed named dubbed christened")
_NAMING_WITH_AS = words("known referred designated abbreviated classified classed")
_ACTIVE_NAMING = words("call calls calling")
_DEFINING_VERBS = words(
    """means mean refers refer denotes denote states consists consist describes measures measure
    occurs occur happens arises expresses postulates involves equals"""
)
# A law says something, but so does a person.
_SAYING_VERBS = words("says asserts holds tells")
_DESCRIBING_VERBS = words("has have comes come counts relates specifies contains shows")
_QUANTIFYING = {("measured", "in"), ("given", "by"), ("calculated", "as"), ("calculated", "by")}
_CONDITIONS = words("if iff when whenever provided")
_POINTERS = words("this these that such")
_PREDICATE_STARTS = ARTICLES | POSSESSIVES | words("any all what how when where one those")
_OBJECTS = tags.NOUNS | {tags.PRONOUN, tags.SYMBOL}
_NARROWERS = words("that which who whose where as")
_SHORTEST_DEFINITION = 4


@dataclass(frozen=True, slots=True)
class Cue:
    """Evidence that `phrase` is a term; `same_as` is another name for it in the sentence."""

    phrase: Phrase
    strength: float
    defines: bool = True
    same_as: Phrase | None = None


def _names(text: Reader, index: int, renamed: Phrase | None = None) -> Iterator[Cue]:
    for phrase, restated in text.names_from(index):
        yield Cue(phrase, NAMED, same_as=renamed or restated)
        # In "such functions are called injective functions" the new word is the adjective.
        head = singular(text.word(phrase.end - 1))
        is_known_head = any(singular(text.word(before)) == head for before in range(index))
        is_coined = (
            text.tag(phrase.start) == tags.ADJECTIVE and rarity(text.word(phrase.start)) > 0.7
        )
        if phrase.end - phrase.start == 2 and is_known_head and is_coined:
            yield Cue(Phrase(phrase.start, phrase.start + 1), NAMED, same_as=phrase)


def _term(text: Reader, phrase: Phrase) -> Phrase:
    if phrase.start in text.marked or text.has({"of"}, phrase.start, phrase.end):
        return phrase
    return tightened(text.sentence, phrase, defined=True)


def _passive_naming(text: Reader) -> Iterator[Cue]:
    """Such as "is called X", "known as X" and "is said to be X"."""
    starts = []
    for index in text.where(_PASSIVE_NAMING):
        if text.tag(index - 1) == tags.PRONOUN or text.word(index + 1) in words(
            "it them this these"
        ):
            yield from _object_complement(text, index)
        elif text.word(index - 1) not in LABELLED_NOUNS or text.word(index + 1) in ARTICLES:
            starts.append((index, index + 1))
    for index in text.where(_NAMING_WITH_AS):
        after = text.past_adverbs(index + 1 + (text.word(index + 1) == "to"))
        if text.word(after) == "as":
            starts.append((index, after + 1))
    for index in text.where({"said"}):
        if text.word(index + 1) == "to":
            start = index + 3 + (text.word(index + 3) == "in")
            starts.append((index, start if text.name_at(start) else index + 2))
    for verb, start in starts:
        renamed = _renamed(text, verb)
        if renamed:
            yield Cue(renamed, DEFINED)
        yield from _names(text, start, renamed)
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
        return phrase and _term(text, phrase)
    return None


def _active_naming(text: Reader) -> Iterator[Cue]:
    """Such as "we call this X", "we refer to it as X" and "we define X as"."""
    for index in text.where(_ACTIVE_NAMING):
        if text.tag(index) not in tags.NOUNS:
            yield from _object_complement(text, index)
    for index in text.where(words("refer refers speak speaks")):
        if text.word(index + 1) in {"to", "of"}:
            for after in text.where({"as"}):
                if index < after < index + 12 and text.word(after - 1) != "such":
                    yield from _names(text, after + 1)
                    break
    for index in text.where(words("define defines")):
        if text.has({"as", "be"}, index, index + 12):
            yield from _names(text, index + 1)
    for index in text.where({"by"}):
        we_mean = text.has({"we", "i"}, index, index + 7) and text.has({"mean"}, index, index + 8)
        if we_mean or text.word(index - 1) == "meant":
            yield from _names(text, index + 1)


def _object_complement(text: Reader, verb: int) -> Iterator[Cue]:
    """The name in "call OBJECT NAME", or in "what we call NAME"."""
    for index in range(verb + 2, verb + 14):
        if text.tag(index - 1) in {"", tags.STOP, tags.COMMA, tags.SUBORDINATOR}:
            break
        opens = index in text.starting or index in text.marked or text.word(index) in ARTICLES
        pointed = text.word(index - 1) in _POINTERS and _is_whole_name(text, index)
        if opens and (text.tag(index - 1) in _OBJECTS or pointed) and text.name_at(index):
            yield from _names(text, index)
            yield from _gapped_names(text, index)
            return
    run = text.starting.get(verb + 2)
    if run and run.end - run.start > 1 and text.tag(verb + 1) != tags.ADJECTIVE:
        # Object and name have run together: "we call this quantity momentum".
        marked = [phrase for start, phrase in text.marked.items() if run.start < start < run.end]
        last = Phrase(run.end - 1, run.end)
        if marked or text.word(verb + 1) in _POINTERS:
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
        yield from _names(text, verb + 1)


def _gapped_names(text: Reader, start: int) -> Iterator[Cue]:
    """The Y of "we call A the X and B the Y"."""
    is_joined = False
    for index in range(start + 1, text.size):
        if text.tag(index) in tags.FINITE | {tags.STOP}:
            return
        is_joined |= text.word(index) == "and"
        after_object = text.tag(index - 1) in _OBJECTS | {tags.NUMBER}
        if is_joined and after_object and text.word(index) in ARTICLES:
            yield from _names(text, index)
            is_joined = False


def _is_whole_name(text: Reader, index: int) -> bool:
    """Whether in "call this ..." the words at `index` are the name and not the object."""
    phrase = text.starting.get(index)
    if not phrase:
        return text.word(index) in ARTICLES
    single = phrase.end - index == 1 or text.tag(index) not in tags.NOUNS
    return single and text.ends_clause(phrase.end)


def _mentioned_terms(text: Reader) -> Iterator[Cue]:
    """Such as "the term X" and "the concept of X"."""
    for index in range(1, text.size):
        word = singular(text.word(index))
        if word not in TERM_NOUNS or text.word(index - 1) not in {"the", "technical"}:
            continue
        is_label, has_of = word in {"term", "name"}, text.word(index + 1) == "of"
        after = index + 1 + (text.word(index + 1) in {"of", ","})
        if is_label != has_of and word != "expression" and text.phrase_at(after):
            for cue in _names(text, after):
                strength = NAMED if is_label else GLOSSED if has_of else HINTED
                yield Cue(cue.phrase, strength, defines=is_label)
        elif word == "word" and text.phrase_at(after):
            yield from (Cue(cue.phrase, HINTED, defines=False) for cue in _names(text, after))


def _defined_subjects(text: Reader) -> Iterator[Cue]:
    """Such as "an X is a ..." and "X refers to ..."."""
    opens_with_definition = False
    for whole, verb in text.subjects():
        subject, leads = _term(text, whole), whole.start <= 1 or text.word(whole.start - 2) == ":"
        after = text.past_adverbs(verb + 1)
        is_copula = text.tag(verb) == tags.BE and text.word(verb + 1) not in {"not", "also"}
        if is_copula and text.word(after) == "defined":
            yield Cue(subject, NAMED)
        elif is_copula and (text.word(after), text.word(after + 1)) in _QUANTIFYING:
            yield Cue(subject, GLOSSED, defines=False)
        elif (is_copula and _is_description(text, after)) or _explains(text, subject, verb):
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
    if text.word(verb) not in _SAYING_VERBS:
        return text.word(verb) in _DEFINING_VERBS
    return text.has({"how", "what", "whether"}, verb, verb + 3) or (
        text.word(verb + 1) == "that" and subject.end > 1
    )


def _is_description(text: Reader, index: int) -> bool:
    """Whether a noun phrase that goes on to narrow its noun starts at `index`."""
    phrase = text.starting.get(index)
    if text.word(index) not in _PREDICATE_STARTS and not (phrase and text.is_nominal(phrase)):
        return False
    if text.tag(index + 1) in {tags.NUMBER, tags.COMMA}:
        return False
    # "Grass is a producer" only files its subject under a term.
    kind = text.phrase_at(index)
    if kind and text.is_nominal(kind) and not text.has({"of"}, kind.start, kind.end):
        is_listed = text.tag(kind.end) == tags.CONJUNCTION
        if (
            text.ends_clause(kind.end)
            and not is_listed
            and text.word(kind.end) not in _NARROWERS | {"("}
        ):
            return False
    return not any(text.tag(index + n) in {"", tags.STOP} for n in range(_SHORTEST_DEFINITION))


def _defined_predicates(text: Reader) -> Iterator[Cue]:
    """Such as "we say that it is X", "it is X if ..." and "this is X"."""
    said = [index for index in text.where({"say"}) if text.has({"we"}, index - 2, index)]
    for index in text.where(words("is are")):
        if any(0 < index - at < 10 for at in said):
            yield from (cue for cue in _names(text, index + 1) if _is_telling(text, cue.phrase))
            continue
        term = text.phrase_at(index + 1)
        if not term or not _is_telling(text, term):
            continue
        end = term.end + 2 * (text.word(term.end) in {"of", "to"})
        if text.word(end) in _CONDITIONS and text.word(0) in {"a", "an", "two"}:
            yield Cue(term, DEFINED)
        elif text.is_nominal(term) and _names_its_subject(text, index, term):
            yield Cue(_term(text, term), GLOSSED)
        elif not text.is_nominal(term) and text.word(term.end) == "or":
            for cue in _names(text, index + 1):
                yield Cue(cue.phrase, HINTED, defines=False)


def _is_telling(text: Reader, phrase: Phrase) -> bool:
    return text.is_nominal(phrase) or not is_loose(text.word(phrase.end - 1))


def _names_its_subject(text: Reader, verb: int, term: Phrase) -> bool:
    """Whether the term comes last and its description first: "the ratio of A to B is the X"."""
    ending = term.end
    if text.word(ending) == "of" and text.word(ending + 1) in ARTICLES:
        ending += 3
    if text.tag(ending) != tags.STOP and text.word(ending) not in {",", ")"}:
        return False
    if text.word(ending + 1) in _PASSIVE_NAMING:
        return False
    has_article = text.word(verb + 1) in ARTICLES | POSSESSIVES
    if text.word(verb - 1) in _POINTERS | {"it"}:
        return verb == 1 or (text.word(verb - 1) != "that" and text.word(verb + 1) == "the")
    if text.word(0) in _POINTERS or singular(text.word(verb - 1)) in GENERAL_NOUNS:
        return verb <= 3 or has_article
    return verb >= 5 and text.word(0) == "the" and has_article


def _defined_verbs(text: Reader) -> Iterator[Cue]:
    """Such as "to X is to ..." and "it is X, which means ..."."""
    for index in text.where({"to"}):
        if text.word(index + 2) in {"is", "means"} and text.word(index + 3) == "to":
            yield Cue(Phrase(index + 1, index + 2), DEFINED)
    for index in text.where({","}):
        explains = text.word(index + 1) == "meaning" or text.word(index + 2) == "means"
        is_predicate = text.tag(index - 1) in {tags.ADJECTIVE, tags.PARTICIPLE}
        term = Phrase(index - 1, index)
        if explains and is_predicate and text.tag(index - 2) == tags.BE and _is_telling(text, term):
            yield Cue(term, DEFINED)


def _labelled(text: Reader) -> Iterator[Cue]:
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


def _appositions(text: Reader) -> Iterator[Cue]:
    """Such as "X, the ...", "X: ...", "... (X)" and "..., or X,"."""
    for whole in text.phrases:
        if not text.is_nominal(whole) and text.word(whole.end) != "(":
            continue
        phrase = _term(text, whole)
        before, after = text.word(whole.start - 1), text.word(whole.end)
        if before == "(" and after == ")" and whole.start > 1:
            yield Cue(phrase, GLOSSED)
        elif before == "or" and text.word(whole.start - 2) in {"(", ","} and after in {")", ","}:
            yield from _alternatives(text, phrase, text.ending.get(whole.start - 2))
        elif whole.start == 0 and after in {":", "—", "–", "-"} and text.size > whole.end + 3:
            yield Cue(phrase, GLOSSED)
        elif after in {"—", "(", ",", ":", ";"} and (strength := _gloss(text, whole)):
            yield Cue(_term(text, text.with_owner(whole)), strength)
        elif before == "the" and after == "," and _interrupts_subject(text, whole):
            yield Cue(phrase, GLOSSED)


def _interrupts_subject(text: Reader, phrase: Phrase) -> bool:
    """As in "this quotient, the refractive index, is ..."."""
    follows_noun = text.word(phrase.start - 2) == "," and phrase.start - 2 in text.ending
    return follows_noun and text.tag(phrase.end + 1) in tags.FINITE


def _alternatives(text: Reader, phrase: Phrase, other: Phrase | None) -> Iterator[Cue]:
    if not other or text.word(other.start - 1) == ",":
        return
    other = _term(text, other)
    # "A (or B)" may as well offer a second case as a second name.
    same_head = text.word(other.end - 1) == text.word(phrase.end - 1)
    if text.word(other.end) == "," or same_head:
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
        is_copula = text.tag(index + 1) == tags.BE and _is_description(text, index + 2)
        return (
            DEFINED
            if is_copula or following in _DEFINING_VERBS | _SAYING_VERBS | {"counts"}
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
    restates = text.tag(phrase.end - 1) == tags.PLURAL or text.word(end) in _NARROWERS
    return GLOSSED if restates else 0.0


def _end_of_gloss(text: Reader, start: int) -> int | None:
    """Where a describing noun phrase stops; None for a clause or the next item of a list."""
    if not _is_description(text, start):
        return None
    for end in range(start, text.size + 1):
        if text.word(end) in _NARROWERS:
            return None if text.word(end - 1) == "of" else end
        if text.ends_clause(end) and text.word(end) not in {"or", "and"}:
            return end if end - start >= _SHORTEST_DEFINITION else None
        if text.tag(end) in tags.FINITE and text.tag(end - 1) != tags.TO:
            is_participle = text.tag(end) == tags.PAST and text.tag(end + 1) != tags.DETERMINER
            return end if is_participle and text.word(end + 1) != "." else None
    return None


def _marked_terms(text: Reader) -> Iterator[Cue]:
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
        if text.tag(end - 1) == tags.ADVERB or not _is_telling(text, phrase):
            continue
        # Authors also stress and quote words that are no terms, verbs and adjectives most of all.
        scale = (HINTED, GLOSSED, GLOSSED, DEFINED, NAMED)
        step = (1 + len(mark[:2]) if mark[0] in "*_" else 0) + text.is_nominal(phrase)
        yield Cue(phrase, scale[step], defines=False)
    if text.sentence.heading:
        for phrase in text.phrases:
            yield Cue(tightened(text.sentence, phrase), HINTED, defines=False)


def _acronyms(text: Reader) -> Iterator[Cue]:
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


_CONSTRUCTIONS: tuple[Callable[[Reader], Iterator[Cue]], ...] = (
    _passive_naming,
    _active_naming,
    _mentioned_terms,
    _defined_subjects,
    _defined_predicates,
    _defined_verbs,
    _labelled,
    _appositions,
    _marked_terms,
    _acronyms,
)


def find_cues(sentence: Sentence, phrases: list[Phrase]) -> list[Cue]:
    """Everything in a sentence that presents a phrase as a term."""
    reader = Reader(sentence, phrases)
    return [cue for construction in _CONSTRUCTIONS for cue in construction(reader)]
