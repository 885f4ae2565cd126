"""The sentences that the NLI models read, what each is read against, and what they made of it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tutorium.explanation import constants
from tutorium.explanation.backends import CONTRADICTION, ENTAILMENT, NliModel
from tutorium.explanation.backends.protocols import LABELS
from tutorium.explanation.grade import Evidence
from tutorium.explanation.response import Response
from tutorium.explanation.scales import Scores
from tutorium.explanation.source import Source


class Reading(NamedTuple):
    entailment: float
    contradiction: float
    state: Scores


@dataclass(eq=False)
class Claim:
    sentence: int
    text: str
    evidence: Evidence
    premise: str
    """For the screen."""
    long_premise: str
    """For the main model."""
    signals: dict[str, float]
    """What is known without a reading."""
    readings: dict[str, Reading] = field(default_factory=dict)
    """By the model's role."""
    odds: dict[str, float] = field(default_factory=dict)
    """The log-odds that it is false, by each role that has been asked."""

    def pair(self, role: str) -> tuple[str, str]:
        return self.premise if role == "screen" else self.long_premise, self.text


def claims_of(source: Source, response: Response) -> Iterator[Claim]:
    for index, sentence in enumerate(response.sentences):
        if not _is_read(response, index):
            continue
        vector, stems = response.vectors[index], response.stems[index]
        signals = {
            "closeness": float(response.closeness[index]),
            "wording": float(response.wording[index]),
            "length": math.log(response.lengths[index]),
        }
        # The passage always has a say, however many of a key's facts are nearer.
        near = source.truths.nearest(vector, stems, constants.LONG_PREMISE_SENTENCES)
        near = list(dict.fromkeys([response.nearest[index][0], *near]))
        denial = ""
        if source.evidence == "key":
            signals["near a fact"] = float((source.truths.vectors @ vector).max())
            signals["near a misconception"] = signals["near a fact"]
        if wrong := source.misconceptions:
            signals["near a misconception"] = float((wrong.vectors @ vector).max())
            if signals["near a misconception"] > constants.NEAR_A_MISCONCEPTION:
                # Denied in the premise, it tells as much as in a reading of its own.
                denial = f" It is false that {wrong.passage(wrong.nearest(vector, stems, 1))}"
        premise, long_premise = (
            source.truths.passage(near[:count]) + denial
            for count in (constants.PREMISE_SENTENCES, constants.LONG_PREMISE_SENTENCES)
        )
        yield Claim(index, sentence.statement, source.evidence, premise, long_premise, signals)


def read(model: NliModel, role: str, claims: Sequence[Claim]) -> None:
    """In one call, and each pair once."""
    pairs = list(dict.fromkeys(claim.pair(role) for claim in claims))
    if not pairs:
        return
    rows = dict(zip(pairs, model.read(pairs).astype(float), strict=True))
    for claim in claims:
        row = rows[claim.pair(role)]
        claim.readings[role] = Reading(row[ENTAILMENT], row[CONTRADICTION], row[len(LABELS) :])


def _is_read(response: Response, index: int) -> bool:
    sentence, length = response.sentences[index], len(response.words[index])
    if sentence.kind == "code" or response.skipped[index]:
        return False
    if sentence.kind == "heading":
        return length >= constants.FEWEST_WORDS_OF_A_HEADING_READ and "|" not in sentence.text
    return length >= constants.FEWEST_WORDS_READ or bool(sentence.cells)
