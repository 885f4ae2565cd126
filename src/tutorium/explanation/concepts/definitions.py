"""The constructions with which English prose names or defines a term."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from tutorium.explanation.concepts import tagging as tags
from tutorium.explanation.concepts.lexicon import singular, usual_tag
from tutorium.explanation.concepts.phrases import MOST_WORDS, Phrase, is_loose, spelled, tightened
from tutorium.explanation.concepts.tokens import Sentence
from tutorium.explanation.concepts.wordlists import (
    ARTICLES,
    DETERMINERS,
    FUNCTION_WORDS,
    RELATIONAL_NOUNS,
    TERM_NOUNS,
    words,
)

# How sure each construction makes it that the phrase is a term of the subject.
NAMED, DEFINED, GLOSSED, HINTED = 1.0, 0.7, 0.45, 0.25

_PASSIVE_NAMING = words("called termed named dubbed christened")
_NAMING_WITH_AS = words("known referred designated abbreviated classified classed described")
_ACTIVE_NAMING = words("call calls calling")
_DEFINING_VERBS = words(
    """means mean refers refer denotes denote states consists consist describes measures occurs
    occur happens arises says asserts holds represents"""
)
_CONDITIONS = words("if iff when whenever provided")
_CLAUSE_STARTS = words(", : ; that while whereas and but then —")
_LIST_JOINTS = words(", or and (")
_BEFORE_TERM = ARTICLES | words("its their his her an simply just respectively also sometimes")
_PARTICIPLES = frozenset({tags.PARTICIPLE, tags.PAST, tags.GERUND, tags.VERB, tags.VERB_S})


@dataclass(frozen=True, slots=True)
class Cue:
    """Evidence that `phrase` is a term; `same_as` is another name for it in the sentence."""

    phrase: Phrase
    strength: float
    defines: bool = True
    same_as: Phrase | None = None


class _Reader:
    """A sentence with its phrases, and the steps that the constructions below share."""

    def __init__(self, sentence: Sentence, phrases: list[Phrase]) -> None:
        self.sentence, self.phrases = sentence, phrases
        self.word, self.tag = sentence.word, sentence.tag
        self.size = len(sentence.tokens)
        self.starting = {phrase.start: phrase for phrase in phrases}
        self.ending = {phrase.end: phrase for phrase in phrases}
        self.marked = {start: Phrase(start, end) for start, end, _ in sentence.marked}

    def where(self, choices: frozenset[str]) -> list[int]:
        return [index for index in range(self.size) if self.word(index) in choices]

    def past_adverbs(self, index: int) -> int:
        while self.tag(index) == tags.ADVERB:
            index += 1
        return index

    def ends_clause(self, index: int) -> bool:
        return self.tag(index) in {"", tags.STOP, tags.COMMA, tags.SUBORDINATOR, tags.CONJUNCTION}

    def term_at(self, index: int) -> Phrase | None:
        """The term that a naming verb has announced at `index`, whatever it was tagged as."""
        while index not in self.marked and self.word(index) in _BEFORE_TERM:
            index += 1
        if index in self.marked:
            return self.marked[index]
        phrase = self.starting.get(index)
        if not phrase and self.tag(index) in _PARTICIPLES | {tags.ADVERB, tags.SYMBOL}:
            following = self.starting.get(index + 1)
            if self.word(index) in FUNCTION_WORDS or not self.word(index).isalpha():
                return None
            if following or self.tag(index) not in {tags.ADVERB, tags.SYMBOL}:
                phrase = Phrase(index, following.end if following else index + 1)
        if not phrase or phrase.end - phrase.start > MOST_WORDS + 1:
            return None
        end = phrase.end
        if self.tag(end) in {tags.GERUND, tags.ADJECTIVE} and self.ends_clause(end + 1):
            return Phrase(phrase.start, end + 1)
        complement = self.starting.get(end + 1) if self.word(end) == "of" else None
        if complement and (
            singular(self.word(end - 1)) in RELATIONAL_NOUNS
            or (end - phrase.start == 1 and self.ends_clause(complement.end))
        ):
            return Phrase(phrase.start, complement.end)
        return phrase

    def terms_from(self, index: int, strength: float, defines: bool = True) -> Iterator[Cue]:
        """The term at `index` and those listed with it: "called a sink (or a drain)"."""
        first = phrase = self.term_at(index)
        if not phrase:
            return
        yield Cue(phrase, strength, defines)
        while True:
            index = phrase.end
            while self.word(index) in _LIST_JOINTS:
                index += 1
            joints = {self.word(joint) for joint in range(phrase.end, index)}
            following = self.term_at(index) if joints else None
            if not following or not self._is_list_item(following, joints):
                return
            phrase = following
            synonym = "or" in joints and len(joints) > 1 and self.word(phrase.end) in {")", ","}
            yield Cue(phrase, strength, defines, first if synonym else None)

    def _is_list_item(self, phrase: Phrase, joints: set[str]) -> bool:
        if phrase.start in self.marked:
            return True
        if self.tag(phrase.start) in _PARTICIPLES:
            return False
        if joints & {"or", "and"}:
            return self.ends_clause(phrase.end) or (
                "or" in joints and self.word(phrase.end) == "of"
            )
        return self.word(phrase.end) in {",", "and", "or"} and self.word(phrase.start - 1) == ","

    def subjects(self) -> Iterator[tuple[Phrase, int]]:
        """Each phrase that opens a clause, with the place of the clause's verb."""
        for phrase in self.phrases:
            before = phrase.start - 1 - (self.word(phrase.start - 1) in ARTICLES)
            if before >= 0 and self.word(before) not in _CLAUSE_STARTS:
                continue
            term = self.term_at(phrase.start) or phrase
            for index in range(term.end, min(term.end + 9, self.size)):
                if self.tag(index) in tags.FINITE:
                    yield term, index
                    break
                aside = self.word(term.end) in {"(", ","} and self.word(term.end + 1) != "and"
                if self.tag(index) == tags.RELATIVE or (self.ends_clause(index) and not aside):
                    break


def _passive_naming(text: _Reader) -> Iterator[Cue]:
    """ "is called X", "known as X", "is said to be X"."""
    for index in text.where(_PASSIVE_NAMING):
        if text.tag(index - 1) == tags.PRONOUN or text.word(index + 1) in {"it", "them", "this"}:
            yield from _object_complement(text, index)
        else:
            yield from text.terms_from(index + 1, NAMED)
    for index in text.where(_NAMING_WITH_AS):
        after = text.past_adverbs(index + 1 + (text.word(index + 1) == "to"))
        if text.word(after) == "as":
            yield from text.terms_from(after + 1, NAMED)
    for index in text.where(words("said defined")):
        if text.word(index + 1) == "to" and text.word(index) == "said":
            verb = index + 2
            start = verb + 1 + (text.word(verb + 1) == "in")
            yield from text.terms_from(start if text.term_at(start) else verb, NAMED)
    for index in text.where(words("so-called")):
        if phrase := next((p for p in text.phrases if p.start <= index < p.end - 1), None):
            yield Cue(Phrase(index + 1, phrase.end), NAMED)


def _active_naming(text: _Reader) -> Iterator[Cue]:
    """ "we call this X", "we refer to it as X", "we define X as"."""
    for index in text.where(_ACTIVE_NAMING):
        if text.tag(index) not in tags.NOUNS:
            yield from _object_complement(text, index)
    for index in text.where(words("refer refers speak speaks know")):
        if text.word(index + 1) in {"to", "of"} or text.word(index) == "know":
            for after in range(index + 2, index + 10):
                if text.word(after) == "as" and text.word(after - 1) != "such":
                    sure = text.word(index).startswith("refer")
                    yield from text.terms_from(after + 1, NAMED if sure else GLOSSED)
                    break
    for index in text.where(words("define defines")):
        if any(text.word(after) in {"as", "be", "by"} for after in range(index, index + 10)):
            yield from text.terms_from(index + 1, NAMED)


def _object_complement(text: _Reader, verb: int) -> Iterator[Cue]:
    """The name in "call OBJECT NAME"; with no object, as in "what we call NAME", the first phrase."""
    objects = tags.NOUNS | {tags.PRONOUN, tags.SYMBOL}
    for index in range(verb + 2, min(verb + 14, text.size)):
        if text.tag(index - 1) in {tags.STOP, tags.COMMA, tags.SUBORDINATOR}:
            break
        opens = index in text.starting or index in text.marked or text.word(index) in ARTICLES
        pointed = text.word(index - 1) in {"this", "these", "that"} and (
            text.word(index) in ARTICLES or _is_last_phrase(text, index)
        )
        if opens and (text.tag(index - 1) in objects or pointed) and text.term_at(index):
            yield from text.terms_from(index, NAMED)
            return
    run = text.starting.get(verb + 2) if text.word(verb + 1) in DETERMINERS else None
    fronted = any(text.word(index) in {"what", "which"} for index in range(verb - 9, verb))
    if run and run.end - run.start > 1 and not fronted and run.start not in text.marked:
        # Object and name have run together: "we call this quantity momentum".
        yield Cue(Phrase(run.start + 1, run.end), NAMED)
    else:
        yield from text.terms_from(verb + 1, NAMED)


def _is_last_phrase(text: _Reader, index: int) -> bool:
    phrase = text.starting.get(index)
    if not phrase or not text.ends_clause(phrase.end):
        return False
    return phrase.end - index == 1 or text.tag(index) not in tags.NOUNS


def _mentioned_terms(text: _Reader) -> Iterator[Cue]:
    """ "the term X", "the concept of X", "by X we mean"."""
    for index in range(text.size):
        word = singular(text.word(index))
        if word in TERM_NOUNS and text.word(index - 1) in {"the", "technical"}:
            after = index + 1 + (text.word(index + 1) in {"of", ","})
            if after in text.starting or after in text.marked or text.word(after) in ARTICLES:
                sure = word in {"term", "name"} and text.word(index + 1) != "of"
                if sure or word not in {"term", "name"}:
                    yield from text.terms_from(after, NAMED if sure else GLOSSED, defines=False)
        elif word == "by" and any(text.word(index + n) in {"mean", "meant"} for n in range(-1, 8)):
            yield from text.terms_from(index + 1, NAMED)


def _defined_subjects(text: _Reader) -> Iterator[Cue]:
    """ "An X is a ...", "X refers to ...", "a Y is X if ..."."""
    for subject, verb in text.subjects():
        after = text.past_adverbs(verb + 1)
        subject = subject if subject.start in text.marked else _as_subject(text, subject)
        if text.tag(verb) == tags.BE and text.word(verb + 1) != "not":
            if text.word(after) == "defined":
                yield Cue(subject, NAMED)
            elif text.word(after) in ARTICLES | {"any", "what", "how", "when", "one"} or ((kind := text.starting.get(after)) and text.tag(kind.end - 1) in tags.NOUNS):
                yield Cue(subject, DEFINED if subject.start <= 1 else GLOSSED)
        elif text.word(verb) in _DEFINING_VERBS:
            yield Cue(subject, DEFINED if subject.start <= 1 else GLOSSED)
        elif subject.start <= 1 and text.tag(subject.end - 1) in tags.NOUNS:
            yield Cue(subject, HINTED, defines=False)


def _as_subject(text: _Reader, phrase: Phrase) -> Phrase:
    """ "A simple graph is ..." keeps its adjective, which "The main reason is ..." does not."""
    indefinite = text.word(phrase.start - 1) in {"a", "an"}
    classifying = text.word(phrase.start) in words("simple real general common full whole current")
    return phrase if indefinite and classifying else tightened(text.sentence, phrase)


def _defined_predicates(text: _Reader) -> Iterator[Cue]:
    """ "we say that it is X", "it is X if ...", "this is X"."""
    said = text.where(words("say"))
    for index in text.where(words("is are")):
        term = text.term_at(index + 1)
        if not term:
            continue
        end = term.end
        if text.word(end) in {"of", "to"} and text.tag(end + 1) == tags.SYMBOL:
            end += 2
        adjective = text.tag(term.end - 1) not in tags.NOUNS
        if adjective and is_loose(text.word(term.end - 1)):
            continue
        if any(
            0 < index - at < 9 and "we" in {text.word(at - 1), text.word(at - 2)} for at in said
        ):
            yield from text.terms_from(index + 1, NAMED)
        elif text.word(end) in _CONDITIONS and text.word(0) in {"a", "an", "two"}:
            yield Cue(term, DEFINED)
        elif text.tag(end) == tags.STOP and not adjective:
            pointing = text.word(index - 1) in {"this", "it", "that", "these"} or index <= 3
            if pointing or text.word(index + 1) in {"the", "its", "their"}:
                yield Cue(tightened(text.sentence, term), GLOSSED)
        elif text.word(term.end) == "or" and adjective:
            pair = list(text.terms_from(index + 1, HINTED, defines=False))
            yield from pair if len(pair) > 1 else ()


def _appositions(text: _Reader) -> Iterator[Cue]:
    """ "X, the ...", "X: ...", "... (X)", "..., or X,"."""
    for whole in text.phrases:
        if text.tag(whole.end - 1) not in tags.NOUNS and text.word(whole.end) != "(":
            continue
        phrase = tightened(text.sentence, whole)
        before, after, then = text.word(whole.start - 1), text.word(whole.end), whole.end + 1
        opener = text.word(whole.start - 2)
        if before == "(" and after == ")" and whole.start > 1:
            yield Cue(phrase, GLOSSED)
        elif before == "or" and opener in {"(", ","} and after in {")", ","}:
            other = text.ending.get(whole.start - 2)
            if other and text.word(other.start - 1) != ",":
                other = tightened(text.sentence, other)
                yield Cue(other, GLOSSED)
                yield Cue(phrase, GLOSSED, same_as=other)
        elif (whole.start == 0 and after in {":", "—", "–", "-"} and text.size > then + 2) or (after in {"—", "(", ",", ":"} and _is_gloss(text, whole, then)):
            yield Cue(phrase, GLOSSED)


def _is_gloss(text: _Reader, phrase: Phrase, index: int) -> bool:
    if text.word(index) == "i.e." or (text.word(index), text.word(index + 1)) == ("that", "is"):
        return True
    if text.word(index) == "which":
        return text.word(index + 1) in {"is", "are", "means"} and text.word(index + 2) in ARTICLES
    if text.word(index) not in ARTICLES:
        return (text.word(index), text.word(index + 1)) == ("in", "which")
    if text.word(phrase.end) != ",":
        return True
    # After a comma an article mostly opens the main clause or the next item of a list.
    opening = not any(text.tag(before) in tags.FINITE for before in range(phrase.start))
    introductory = text.tag(0) in {tags.PREPOSITION, tags.SUBORDINATOR, tags.GERUND, tags.TO}
    gloss = text.starting.get(index + 1)
    described = gloss is not None and text.word(gloss.end) in {"of", "that", "which", "in"}
    return described and not introductory and (phrase.start <= 1 or not opening)


def _marked_terms(text: _Reader) -> Iterator[Cue]:
    """Bold, italics, quotation marks and headings."""
    for start, end, mark in text.sentence.marked:
        if text.word(start) in ARTICLES:
            start += 1
        inner = [text.word(index) for index in range(start, end)]
        if not inner or any(word in FUNCTION_WORDS - {"of"} for word in inner):
            continue
        if any(text.tag(index) in {tags.COMMA, tags.STOP} for index in range(start, end)):
            continue
        stressed = len(inner) == 1 and (is_loose(inner[0]) or text.tag(start) == tags.ADVERB)
        if not stressed and text.tag(end - 1) not in {tags.SYMBOL, tags.NUMBER}:
            nominal = text.tag(end - 1) in tags.NOUNS
            strength = DEFINED if mark[0] in "*_" else GLOSSED if nominal else HINTED
            yield Cue(Phrase(start, end), NAMED if len(mark) > 1 else strength, defines=False)
    if text.sentence.heading:
        for phrase in text.phrases:
            yield Cue(tightened(text.sentence, phrase), HINTED, defines=False)


def _acronyms(text: _Reader) -> Iterator[Cue]:
    """ "random access memory (RAM)" and "RAM (random access memory)"."""
    for index in text.where(words("(")):
        close = next((end for end in range(index + 2, index + 9) if text.word(end) == ")"), 0)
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
    """Whether the capitals of `short` occur in order in `long`, and start each of its words."""
    capitals = [letter.lower() for letter in short.removesuffix("s") if letter.isalpha()]
    parts = long.lower().replace("-", " ").split()
    if sum(letter.isupper() for letter in short) < 2 or len(long) <= len(short) or not parts:
        return False
    letters, initials = iter(long.lower()), iter(capitals)
    return (
        parts[0][0] == capitals[0]
        and parts[0] not in FUNCTION_WORDS
        and all(letter in letters for letter in capitals)
        and all(part[0] in initials for part in parts if usual_tag(part) not in {"IN", "CC", "DT"})
    )


_CONSTRUCTIONS: tuple[Callable[[_Reader], Iterator[Cue]], ...] = (
    _passive_naming,
    _active_naming,
    _mentioned_terms,
    _defined_subjects,
    _defined_predicates,
    _appositions,
    _marked_terms,
    _acronyms,
)


def find_cues(sentence: Sentence, phrases: list[Phrase]) -> list[Cue]:
    """Everything in a sentence that presents a phrase as a term."""
    reader = _Reader(sentence, phrases)
    return [cue for construction in _CONSTRUCTIONS for cue in construction(reader)]
