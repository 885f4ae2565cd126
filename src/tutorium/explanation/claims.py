"""The sentences that the NLI models read, what each is read against, and what they made of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tutorium.explanation import constants
from tutorium.explanation.backends import CONTRADICTION, ENTAILMENT, NliModel
from tutorium.explanation.backends.protocols import LABELS
from tutorium.explanation.response import Response
from tutorium.explanation.scales import Scores
from tutorium.explanation.source import Source

Pair = tuple[str, str]


class Reading(NamedTuple):
    pair: Pair
    entailment: float
    contradiction: float
    state: Scores


@dataclass(eq=False)
class Claim:
    sentence: int
    pairs: dict[str, list[Pair]]
    """By view: "passage" and, with a key, "facts" and any near "misconception"."""
    signals: dict[str, float]
    """What is known without a reading."""
    readings: dict[tuple[str, str], Reading] = field(default_factory=dict)
    """By the model's role and the view."""

    @property
    def evidence(self) -> str:
        return "key" if "facts" in self.pairs else "passage"


def claims_of(source: Source, response: Response) -> Iterator[Claim]:
    for index, sentence in enumerate(response.sentences):
        if not _is_read(response, index):
            continue
        text, nearest = sentence.statement, response.nearest[index]
        pairs = {"passage": [(source.sentences.passage(nearest), text)]}
        signals = {
            "closeness": float(response.closeness[index]),
            "wording": float(response.wording[index]),
        }
        claim = Claim(index, pairs, signals)
        _add_key(claim, source, response)
        yield claim


def read(model: NliModel, role: str, claims: Sequence[Claim], views: Sequence[str]) -> None:
    """In one call, and each pair once. Of a view's pairs, the most entailed one counts."""
    wanted = [(claim, view) for claim in claims for view in views if view in claim.pairs]
    pairs = list(dict.fromkeys(pair for claim, view in wanted for pair in claim.pairs[view]))
    if not pairs:
        return
    readings = {
        pair: Reading(pair, row[ENTAILMENT], row[CONTRADICTION], row[len(LABELS) :])
        for pair, row in zip(pairs, model.read(pairs).astype(float), strict=True)
    }
    for claim, view in wanted:
        best = max(map(readings.__getitem__, claim.pairs[view]), key=lambda one: one.entailment)
        claim.readings[role, view] = best
        claim.pairs[view] = [best.pair]


def _is_read(response: Response, index: int) -> bool:
    sentence, length = response.sentences[index], len(response.words[index])
    if sentence.kind == "code" or response.skipped[index]:
        return False
    if sentence.kind == "heading":
        return length >= constants.FEWEST_WORDS_OF_A_HEADING_READ and "|" not in sentence.text
    return length >= constants.FEWEST_WORDS_READ or bool(sentence.cells)


def _add_key(claim: Claim, source: Source, response: Response) -> None:
    if source.facts is None:
        return
    text = response.sentences[claim.sentence].statement
    vector, stems = response.vectors[claim.sentence], response.stems[claim.sentence]
    facts = source.facts.nearest(vector, stems, constants.PREMISE_FACTS)
    claim.pairs["facts"] = [(source.facts.passage(facts), text)]
    to_fact = to_misconception = float((source.facts.vectors @ vector).max())
    if wrong := source.misconceptions:
        to_misconception = float((wrong.vectors @ vector).max())
        if to_misconception > constants.NEAR_A_MISCONCEPTION:
            nearest = wrong.nearest(vector, stems, constants.MISCONCEPTIONS_READ)
            claim.pairs["misconception"] = [(text, wrong.texts[number]) for number in nearest]
    claim.signals |= {"near a fact": to_fact, "near a misconception": to_misconception}
