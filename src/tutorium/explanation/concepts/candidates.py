"""Every phrase of a source that might be a concept, with the evidence for it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from tutorium.explanation.concepts import constants
from tutorium.explanation.concepts.cues import second_names
from tutorium.explanation.concepts.mentions import identity
from tutorium.explanation.concepts.phrases import Phrase, Sentence, find_phrases
from tutorium.explanation.concepts.signals import is_example, signals_of
from tutorium.explanation.text.lexicon import is_known, rarity, usual_tag

Weights = Mapping[str, Mapping[str, float]]


@dataclass(frozen=True, slots=True)
class Use:
    """The log-odds that a phrase is a term where it stands, and its lead over those it overlaps."""

    phrase: Phrase
    odds: float
    lead: float
    defining: float
    """The log-odds that this is where the source defines it."""
    is_goal: bool
    """Whether the source says what must be known before it."""


@dataclass(slots=True)
class Candidate:
    """A phrase, whatever its case and number."""

    uses: list[Use] = field(default_factory=list)
    same_as: str | None = None

    @property
    def name(self) -> str:
        """The spelling to show: singular and in lower case if the source ever has it so."""
        spellings = (_spelling(use.phrase) for use in self.uses)
        return min(spellings, key=lambda name: (len(name), not name.islower(), name))

    @property
    def definition(self) -> int | None:
        """The number of the sentence that most surely defines it."""
        best = max(self.uses, key=lambda use: use.defining, default=None)
        return best.phrase.number if best and best.defining > constants.DEFINES else None

    @property
    def is_lone(self) -> bool:
        """Whether it is one word, which the source does not define."""
        return self.definition is None and " " not in self.uses[0].phrase.text

    @property
    def is_ordinary(self) -> bool:
        """Whether it is a lone word that everyday prose has too."""
        return self.is_lone and rarity(self.name.lower()) < 1

    @property
    def is_prop(self) -> bool:
        """Whether it is a word that an example brings in and keeps: the bicycle that is traded."""
        in_example = [is_example(use.phrase.sentence) for use in self.uses]
        return self.is_lone and in_example[0] and fmean(in_example) >= constants.PROP_SHARE

    def signals(self, defining: Sequence[bool]) -> dict[str, float]:
        """`defining` says of each sentence whether it defines a term."""
        whole = [use for use in self.uses if use.lead > 0]
        numbers = sorted({use.phrase.number for use in self.uses})
        is_compound = " " in self.uses[0].phrase.text
        is_undefined = self.definition is None
        return {
            "bias": 1.0,
            "best odds": max(use.odds for use in self.uses),
            "mean odds": fmean(use.odds for use in self.uses),
            "best lead": max(math.tanh(use.lead / 2) for use in self.uses),
            "mean lead": fmean(math.tanh(use.lead / 2) for use in self.uses),
            "sentences": math.log(len(numbers)),
            "whole uses": math.log1p(len(whole)),
            "repeated": len(self.uses) > 1,
            "compound": is_compound,
            "repeated compound": is_compound and len(self.uses) > 1,
            "first place": numbers[0] / len(defining),
            "opens the source": numbers[0] == 0,
            "length of the source": math.log(min(len(defining), 12)),
            "in definitions": is_undefined * math.log1p(sum(defining[at] for at in numbers)),
            "among definitions": is_undefined * fmean(defining),
            "in examples": fmean(is_example(use.phrase.sentence) for use in self.uses),
            "first in an example": is_example(self.uses[0].phrase.sentence),
            "everyday": self.is_lone * (1 - rarity(self.name.lower())),
            "undefined in examples": is_undefined
            * fmean(is_example(use.phrase.sentence) for use in self.uses),
            "defining": max(max(use.defining, -4.0) for use in self.uses),
        }


def collect(sentences: list[Sentence], weights: Weights) -> dict[str, Candidate]:
    """The candidates by their `identity`, in order of appearance."""
    found: dict[str, Candidate] = {}
    for number, sentence in enumerate(sentences):
        phrases = list(find_phrases(sentence, number))
        uses = _uses(phrases, weights)
        for use in uses:
            found.setdefault(identity(use.phrase.text), Candidate()).uses.append(use)
        for pair in second_names([use.phrase for use in uses if use.lead > 0]):
            main, other = (identity(phrase.text) for phrase in pair)
            main = found[main].same_as or main
            if main != other:
                found[other].same_as = main
    return found


def signals_by_key(
    candidates: Mapping[str, Candidate], sentence_count: int
) -> dict[str, dict[str, float]]:
    definitions = {found.definition for found in candidates.values()}
    defining = [number in definitions for number in range(sentence_count)]
    return {key: found.signals(defining) for key, found in candidates.items()}


def _uses(phrases: list[Phrase], weights: Weights) -> list[Use]:
    named_twice = [x for pair in second_names(phrases) for x in pair]
    odds, defining, goals = [], [], []
    for phrase in phrases:
        signals = ["bias", *signals_of(phrase)]
        use, definition = (
            sum(weights[x].get(s, 0.0) for s in signals) for x in ("use", "definition")
        )
        is_named = "clean named" in signals or phrase in named_twice
        is_set_apart = is_named or len(phrase.mark) > 1
        odds.append(
            use + (constants.SET_APART if is_set_apart else constants.QUOTED * bool(phrase.mark))
        )
        defining.append(definition + constants.SET_APART * is_named)
        goals.append("clean goal" in signals)
    covering: dict[int, list[int]] = {}
    for index, phrase in enumerate(phrases):
        for at in range(phrase.start, phrase.end):
            covering.setdefault(at, []).append(index)
    uses = []
    for index, phrase in enumerate(phrases):
        rivals = (
            odds[x] for at in range(phrase.start, phrase.end) for x in covering[at] if x != index
        )
        lead = odds[index] - max(rivals, default=-math.inf)
        uses.append(Use(phrase, odds[index], lead, defining[index], goals[index]))
    return uses


def _spelling(phrase: Phrase) -> str:
    """Without the capitals that only its position gave it."""
    words = phrase.text.split()
    placed = len(words) if phrase.sentence.is_heading else phrase.start == 0
    return " ".join(_uncapitalised(x) if at < placed else x for at, x in enumerate(words))


def _uncapitalised(word: str) -> str:
    is_name = word.endswith("'s") or (usual_tag(word) == "NNP" and not is_known(word.lower()))
    return word.lower() if word[1:].islower() and not is_name else word
