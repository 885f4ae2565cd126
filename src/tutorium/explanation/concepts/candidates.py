"""Every phrase of a source that might be a concept, with the evidence for it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from tutorium.explanation.concepts import tagging as tags
from tutorium.explanation.concepts.definitions import DEFINED, GLOSSED, Cue, find_cues
from tutorium.explanation.concepts.illustrations import example_asides, is_example
from tutorium.explanation.concepts.mentions import identity
from tutorium.explanation.concepts.phrases import (
    MOST_WORDS,
    Phrase,
    find_phrases,
    spelled,
    tightened,
)
from tutorium.explanation.concepts.tokens import Sentence
from tutorium.explanation.text.lexicon import is_known, singular, usual_tag
from tutorium.explanation.text.wordlists import FUNCTION_WORDS, RELATIONAL_NOUNS

# What a use counts for where it is not a whole phrase in a sentence that teaches.
_IN_COMPOUND, _IN_EXAMPLE, _IN_DEBRIS, _AGAIN_IN_SENTENCE = 0.35, 0.35, 0.1, 0.3
_EPONYMOUS = re.compile(r"\w+['’]s? ")


@dataclass(slots=True)
class Candidate:
    """A phrase, whatever its case and number. The counts are of its occurrences."""

    key: str
    first: int = 0
    spellings: Counter[str] = field(default_factory=Counter)
    # By sentence, what the uses there count for.
    uses: dict[int, float] = field(default_factory=dict)
    alone: int = 0
    nominal: int = 0
    capitalised: int = 0
    after_number: int = 0
    in_definitions: int = 0
    cue: float = 0.0
    definition: int | None = None
    definition_strength: float = 0.0
    same_as: str | None = None
    parts: set[str] = field(default_factory=set)

    @property
    def name(self) -> str:
        """The spelling to show: singular and in lower case if the source ever has it so."""
        return min(self.spellings, key=lambda name: (len(name), not name.islower(), name))

    def note_use(self, number: int, worth: float) -> None:
        """Count one more use in sentence `number`."""
        earlier = self.uses.get(number, 0.0)
        self.uses[number] = max(earlier, worth) + _AGAIN_IN_SENTENCE * min(earlier, worth)


def collect(sentences: list[Sentence]) -> dict[str, Candidate]:
    """The candidates by key, in order of appearance."""
    found: dict[str, Candidate] = {}
    names = {
        token.text
        for sentence in sentences
        for token in sentence.tokens[1:]
        if token.text[:1].isupper() and not sentence.heading
    }
    for number, sentence in enumerate(sentences):
        phrases = find_phrases(sentence)
        cues = find_cues(sentence, phrases)
        defined = {cue.phrase for cue in cues if cue.defines and cue.strength >= DEFINED}
        worth = 1.0 if defined else _worth(sentence)
        asides = example_asides(sentence)
        here: dict[Phrase, Candidate] = {}
        for phrase, is_alone in _occurrences(sentence, phrases, cues):
            name = _name(sentence, phrase, names)
            key = identity(name)
            candidate = here[phrase] = found.setdefault(key, Candidate(key, number))
            candidate.spellings[name] += 1
            is_aside = phrase.start in asides and phrase not in defined
            share = min(worth, _IN_EXAMPLE) if is_aside else worth
            candidate.note_use(number, share * (1.0 if is_alone else _IN_COMPOUND))
            candidate.alone += is_alone
            candidate.nominal += sentence.tag(phrase.end - 1) in tags.NOUNS
            candidate.capitalised += name.split()[-1].istitle()
            candidate.after_number += sentence.word(phrase.start - 1)[:1].isdigit()
            candidate.in_definitions += bool(defined) and is_alone and not is_aside
        _note_parts(here)
        _note_cues(here, cues, number, worth)
    _separate_shared_modifiers(found)
    return found


def _separate_shared_modifiers(found: dict[str, Candidate]) -> None:
    """An adjective cannot stand for one compound where the source has it in several."""
    compounds = Counter(
        each.name.split()[0] for each in found.values() if each.alone and " " in each.name
    )
    for each in found.values():
        if each.same_as and each.key in found[each.same_as].parts and compounds[each.name] > 1:
            each.same_as, each.cue = None, GLOSSED


def _worth(sentence: Sentence) -> float:
    """Figure labels and program output have many tokens and no grammar."""
    if len(sentence.tokens) > 8 and not any(t.lower in FUNCTION_WORDS for t in sentence.tokens):
        return _IN_DEBRIS
    return _IN_EXAMPLE if is_example(sentence) else 1.0


def _occurrences(
    sentence: Sentence, phrases: list[Phrase], cues: list[Cue]
) -> list[tuple[Phrase, bool]]:
    """Each stretch that might be a term, and whether it stands alone or inside a longer one."""
    whole = {cue.phrase for cue in cues} | set(_of_phrases(sentence, phrases))
    covered = {index for cue in cues if cue.strength >= GLOSSED for index in _span(cue.phrase)}
    inner: set[Phrase] = set()
    for phrase in phrases:
        core = tightened(sentence, phrase)
        (inner if covered.issuperset(_span(core)) else whole).add(core)
        inner.update(_inner_phrases(sentence, phrase))
    return [(phrase, phrase in whole) for phrase in sorted(whole | inner)]


def _note_parts(here: dict[Phrase, Candidate]) -> None:
    for phrase, candidate in here.items():
        for start in _span(phrase):
            for end in range(start + 1, phrase.end + 1):
                if (part := here.get(Phrase(start, end))) and part is not candidate:
                    candidate.parts.add(part.key)
                    # "Newton's second law" is short for "Newton's second law of motion".
                    if _EPONYMOUS.match(part.name) and candidate.name.startswith(
                        f"{part.name} of "
                    ):
                        part.same_as = candidate.key


def _note_cues(here: dict[Phrase, Candidate], cues: list[Cue], number: int, worth: float) -> None:
    for cue in cues:
        candidate = here[cue.phrase]
        # An example's subject is incidental, however the sentence describes it.
        strength = (
            cue.strength if cue.strength >= GLOSSED and worth > _IN_DEBRIS else cue.strength * worth
        )
        candidate.cue = max(candidate.cue, strength)
        # A mere gloss defines a term only where it first comes up.
        least = GLOSSED if candidate.first == number else DEFINED
        if cue.defines and strength >= least and strength > candidate.definition_strength:
            candidate.definition, candidate.definition_strength = number, strength
        other = here.get(cue.same_as) if cue.same_as else None
        if other and (other.same_as or other.key) != candidate.key:
            candidate.same_as = other.same_as or other.key


def _span(phrase: Phrase) -> range:
    return range(phrase.start, phrase.end)


def _inner_phrases(sentence: Sentence, phrase: Phrase) -> Iterator[Phrase]:
    """The shorter terms in a compound: "red blood cell count" holds "blood cell"."""
    first = max(phrase.start, phrase.end - MOST_WORDS)
    for start in range(first, phrase.end):
        for end in range(start + 1, phrase.end + 1):
            nominal = sentence.tag(end - 1) in tags.NOUNS or end - start == 1
            if nominal and sentence.tag(start) != tags.POSSESSIVE:
                yield Phrase(start, end)


def _of_phrases(sentence: Sentence, phrases: list[Phrase]) -> Iterator[Phrase]:
    for phrase, complement in pairwise(phrases):
        if (
            complement.start == phrase.end + 1
            and sentence.word(phrase.end) == "of"
            and singular(sentence.word(phrase.end - 1)) in RELATIONAL_NOUNS
            and tightened(sentence, complement) == complement
            and sentence.tag(complement.end - 1) in tags.NOUNS
            and complement.end - complement.start <= 2
        ):
            yield Phrase(tightened(sentence, phrase).start, complement.end)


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
