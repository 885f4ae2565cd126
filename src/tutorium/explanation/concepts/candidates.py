"""Every phrase of a source that might be a concept, with the evidence for it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from tutorium.explanation.concepts import tagging as tags
from tutorium.explanation.concepts.definitions import GLOSSED, NAMED, find_cues
from tutorium.explanation.concepts.lexicon import is_known, singular, usual_tag
from tutorium.explanation.concepts.mentions import identity
from tutorium.explanation.concepts.phrases import Phrase, find_phrases, spelled, tightened
from tutorium.explanation.concepts.tokens import Sentence
from tutorium.explanation.concepts.wordlists import RELATIONAL_NOUNS

_EXAMPLE_OPENING = re.compile(
    r"(?:\w+ , )?(?:for (?:example|instance)|suppose|imagine|consider|picture|think of|take an?\b"
    r"|say\b|as an (?:example|illustration)|to illustrate|let's)"
    r"|.{0,60}, for (?:example|instance) ,"
)
_EXAMPLE_ASIDES = {("such", "as"), ("for", "example"), ("for", "instance"), ("say", ",")}
_REFERS_BACK = frozenset({"this", "these", "such", "it", "that"})


@dataclass(slots=True)
class Candidate:
    """The sets hold sentence numbers. A phrase is `inside` a longer one or stands `alone`."""

    key: str
    spellings: Counter[str] = field(default_factory=Counter)
    alone: set[int] = field(default_factory=set)
    inside: set[int] = field(default_factory=set)
    outside_examples: set[int] = field(default_factory=set)
    uses: int = 0
    cue: float = 0.0
    definition: int | None = None
    definition_strength: float = 0.0
    same_as: str | None = None
    nominal: int = 0
    capitalised: int = 0
    after_number: int = 0
    parts: set[str] = field(default_factory=set)

    @property
    def name(self) -> str:
        """The spelling to show: singular and in lower case if the source ever has it so."""
        return min(self.spellings, key=lambda name: (len(name), not name.islower(), name))

    @property
    def first(self) -> int:
        """The first sentence that has the phrase."""
        return min(self.alone | self.inside)


def collect(sentences: list[Sentence]) -> dict[str, Candidate]:
    """The candidates by key, in order of appearance."""
    found: dict[str, Candidate] = {}
    capitalised = {
        token.text
        for sentence in sentences
        for token in sentence.tokens[1:]
        if token.text[:1].isupper() and not sentence.heading
    }
    in_example = False
    for number, sentence in enumerate(sentences):
        phrases = find_phrases(sentence)
        cues = find_cues(sentence, phrases)
        in_example = _is_example(sentence, in_example) and all(c.strength < NAMED for c in cues)
        asides = _example_asides(sentence)
        whole = {cue.phrase for cue in cues}
        covered = {index for cue in cues if cue.strength >= GLOSSED for index in _span(cue.phrase)}
        inner: set[Phrase] = set()
        for phrase in phrases:
            core = tightened(sentence, phrase)
            (inner if covered.issuperset(_span(core)) else whole).add(core)
            inner.update(_inner_phrases(sentence, phrase))
        whole.update(_of_phrases(sentence, phrases))
        here: dict[Phrase, Candidate] = {}
        for phrase in sorted(whole | inner):
            name = _name(sentence, phrase, capitalised)
            key = identity(name)
            candidate = here[phrase] = found.setdefault(key, Candidate(key))
            candidate.spellings[name] += 1
            (candidate.alone if phrase in whole else candidate.inside).add(number)
            candidate.uses += phrase in whole
            candidate.nominal += sentence.tag(phrase.end - 1) in tags.NOUNS
            candidate.capitalised += name.split()[-1].istitle()
            candidate.after_number += sentence.tag(phrase.start - 1) == tags.NUMBER and (
                sentence.word(phrase.start - 1)[0].isdigit()
            )
            if not in_example and phrase.start not in asides:
                candidate.outside_examples.add(number)
        for phrase, candidate in here.items():
            for start in _span(phrase):
                for end in range(start + 1, phrase.end + 1):
                    if (part := here.get(Phrase(start, end))) and part is not candidate:
                        candidate.parts.add(part.key)
        for cue in cues:
            candidate = here[cue.phrase]
            candidate.cue = max(candidate.cue, cue.strength)
            if cue.defines and cue.strength > candidate.definition_strength:
                candidate.definition, candidate.definition_strength = number, cue.strength
            if cue.same_as in here and here[cue.same_as] is not candidate:
                candidate.same_as = here[cue.same_as].key
    return found


def refers_back(sentence: Sentence) -> bool:
    """Whether a sentence such as "This is called X" names what the one before described."""
    return sentence.word(0) in _REFERS_BACK and len(sentence.tokens) < 12


def _span(phrase: Phrase) -> range:
    return range(phrase.start, phrase.end)


def _inner_phrases(sentence: Sentence, phrase: Phrase) -> Iterator[Phrase]:
    """The shorter terms in a compound: "static friction force" holds "static friction"."""
    first = max(phrase.start, phrase.end - 5)
    for start in range(first, phrase.end):
        for end in range(start + 1, phrase.end + 1):
            nominal = sentence.tag(end - 1) in tags.NOUNS or end - start == 1
            if nominal and sentence.tag(start) != tags.POSSESSIVE:
                yield Phrase(start, end)


def _of_phrases(sentence: Sentence, phrases: list[Phrase]) -> Iterator[Phrase]:
    starting = {phrase.start: phrase for phrase in phrases}
    for phrase in phrases:
        complement = starting.get(phrase.end + 1) if sentence.word(phrase.end) == "of" else None
        if (
            complement
            and singular(sentence.word(phrase.end - 1)) in RELATIONAL_NOUNS
            and tightened(sentence, complement) == complement
            and sentence.tag(complement.end - 1) in tags.NOUNS
            and complement.end - complement.start <= 2
        ):
            yield Phrase(phrase.end - 1, complement.end)


def _name(sentence: Sentence, phrase: Phrase, capitalised: set[str]) -> str:
    """The phrase without the capitals that only its position gave it."""
    name = spelled(sentence, phrase)
    if sentence.heading:
        return " ".join(_uncapitalised(word, capitalised) for word in name.split())
    if phrase.start == 0 and not name.split()[0].endswith(("'s", "’s")):
        first, space, rest = name.partition(" ")
        return _uncapitalised(first, capitalised) + space + rest
    return name


def _uncapitalised(word: str, capitalised: set[str]) -> str:
    proper = word in capitalised or (usual_tag(word) == "NNP" and not is_known(word.lower()))
    return word.lower() if word[1:].islower() and not proper else word


def _is_example(sentence: Sentence, follows_example: bool) -> bool:
    opening = " ".join(token.lower for token in sentence.tokens[:14])
    if _EXAMPLE_OPENING.match(opening):
        return True
    numbers = sum(token.lower[:1].isdigit() for token in sentence.tokens)
    return follows_example and not sentence.opens_paragraph and numbers > 0


def _example_asides(sentence: Sentence) -> set[int]:
    """The tokens after "such as" and the like, up to the end of their clause."""
    asides = set()
    is_open = False
    for index, token in enumerate(sentence.tokens):
        pair = (sentence.word(index - 1), token.lower)
        if pair in _EXAMPLE_ASIDES or token.lower in {"e.g.", "like", "especially"}:
            is_open = True
        elif token.lower in {")", "—", ";"} or token.tag in tags.FINITE:
            is_open = False
        elif is_open:
            asides.add(index)
    return asides
