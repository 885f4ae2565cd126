"""Whether the source bears out each sentence of a response, or refutes it.

A quick model reads every claim against the source sentences that bear on it. The main model reads
the one in four that the quick one doubts, and takes a second look at those that seem false.
A true clause can cover for a false one, so a doubted claim that stands is read again by clauses.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

import numpy as np

from tutorium.explanation.backends import CONTRADICTION, ENTAILMENT, NliModel
from tutorium.explanation.backends.protocols import Floats
from tutorium.explanation.claims import Claim, claims_of
from tutorium.explanation.quantities import CERTAIN, QuantityError, check_quantities
from tutorium.explanation.response import Response
from tutorium.explanation.scales import Scores, ramp
from tutorium.explanation.source import Source
from tutorium.explanation.stances import Stance, stances_of

# In log-odds of contradiction: where a claim starts to count as false, and where it counts fully.
_SUSPECT, _FALSE = 3.0, 4.75
# The screen hands on a claim above these log-odds. It is easily lulled by one that is much like a
# source sentence, as when two terms have changed places, so such a claim is handed on sooner.
_CLOSENESS, _DOUBTED = (0.55, 0.7), (-1.5, -3.0)
_SUREST = 1e-4


@dataclass(eq=False)
class Ruling:
    """What the models have made of a claim so far."""

    claim: Claim
    entailment: float = 1.0
    contradiction: float = 0.0
    second_contradiction: float | None = None
    clauses: list["Ruling"] = field(default_factory=list)

    @property
    def suspicion(self) -> float:
        """The log-odds that it is false. Of two readings, the kinder counts for more."""
        chances = self.contradiction, self.second_contradiction
        readings = [log_odds(chance) for chance in chances if chance is not None]
        return (min(readings) + fmean(readings)) / 2

    @property
    def is_doubted(self) -> bool:
        """Whether it may be false, or is much like a source sentence and yet does not follow."""
        unexplained = self.claim.closeness > 0.6 and self.entailment < 0.05
        limit = np.interp(self.claim.closeness, _CLOSENESS, _DOUBTED)
        return unexplained or bool(self.suspicion > limit)

    @property
    def falsity(self) -> float:
        if self.claim.denied:
            return float(self.claim.bearing * ramp(self.entailment, 0.7, 0.95))
        evidence = self.suspicion - self.claim.leeway
        whole = float(self.claim.bearing * ramp(evidence, _SUSPECT, _FALSE))
        return max([whole, *(clause.falsity for clause in self.clauses)])


@dataclass(frozen=True, eq=False)
class Verdicts:
    """Each array has a value for each sentence of the response."""

    rulings: list[Ruling]
    quantity_errors: list[QuantityError]
    falsity: Scores
    support: Scores
    substance: Scores
    """From 0 for terms that are only listed, linked or asked about, to 1."""
    credit: Scores
    """What the sentence may earn: nothing if it is false, hollow, waste or not asserted, and
    little if it is copied."""
    retold: Scores
    """Its credit, as far as it says something that follows from the source, in its own words."""


def judge(
    graded: Sequence[tuple[Source, Response]], nli: NliModel, screen: NliModel | None
) -> list[Verdicts]:
    """The verdicts on many responses, with at most six calls of a model in all."""
    cases = []
    for source, response in graded:
        stances = stances_of([part.text for part in response.sentences])
        texts = ["" if part.kind == "code" else part.text for part in response.sentences]
        errors = check_quantities(source.quantities, texts)
        rulings = [Ruling(claim) for claim in claims_of(source, response, stances, errors)]
        cases.append((source, response, stances, rulings, errors))
    _rule([ruling for *_, rulings, _ in cases for ruling in rulings], nli, screen)
    return [_verdicts(*case) for case in cases]


def log_odds(chance: float) -> float:
    chance = min(max(chance, _SUREST), 1 - _SUREST)
    return math.log(chance / (1 - chance))


def _rule(rulings: list[Ruling], nli: NliModel, screen: NliModel | None) -> None:
    pending = [ruling for ruling in rulings if ruling.claim.text != ruling.claim.nearest]
    doubted = _in_stages(pending, nli, screen, lambda ruling: ruling.is_doubted)
    for ruling in doubted:
        if ruling.falsity < ruling.claim.bearing:
            ruling.clauses = [Ruling(clause) for clause in ruling.claim.clauses]
    if clauses := [clause for ruling in doubted for clause in ruling.clauses]:
        _in_stages(clauses, nli, screen, lambda clause: clause.suspicion > _SUSPECT)


def _in_stages(
    rulings: list[Ruling], nli: NliModel, screen: NliModel | None, goes_on: Callable[[Ruling], bool]
) -> list[Ruling]:
    """Reads them all once, and gives those that went on to a closer reading."""
    _first_look(screen or nli, rulings)
    handed_on = list(filter(goes_on, rulings))
    if screen:
        _first_look(nli, handed_on)
    suspects = [
        ruling
        for ruling in handed_on
        if ruling.suspicion > _SUSPECT and ruling.claim.fair_premise != ruling.claim.premise
    ]
    for ruling, chances in _read(nli, suspects, lambda claim: claim.fair_premise):
        ruling.second_contradiction = float(chances[CONTRADICTION])
    return handed_on


def _first_look(model: NliModel, rulings: list[Ruling]) -> None:
    for ruling, chances in _read(model, rulings, lambda claim: claim.premise):
        ruling.entailment = float(chances[ENTAILMENT])
        ruling.contradiction = float(chances[CONTRADICTION])


def _read(
    model: NliModel, rulings: list[Ruling], premise_of: Callable[[Claim], str]
) -> list[tuple[Ruling, Floats]]:
    pairs = [(premise_of(ruling.claim), ruling.claim.text) for ruling in rulings]
    distinct = list(dict.fromkeys(pairs))
    chances = dict(zip(distinct, model.predict(distinct), strict=True))
    return [(ruling, chances[pair]) for ruling, pair in zip(rulings, pairs, strict=True)]


def _verdicts(
    source: Source,
    response: Response,
    stances: list[Stance],
    rulings: list[Ruling],
    errors: list[QuantityError],
) -> Verdicts:
    falsity, support = np.zeros((2, len(stances)))
    for ruling in rulings:
        falsity[ruling.claim.sentence] = ruling.falsity
        support[ruling.claim.sentence] = 0.0 if ruling.claim.denied else ruling.entailment
    # A wrong figure that is quoted in order to be corrected is no error.
    asserted = np.array([bool(stance.text) and not stance.denied for stance in stances])
    whole = [s.text == part.text for s, part in zip(stances, response.sentences, strict=True)]
    errors = [
        error
        for error in errors
        if error.confidence >= CERTAIN and asserted[error.sentence] and whole[error.sentence]
    ]
    for error in errors:
        falsity[error.sentence] = max(falsity[error.sentence], error.confidence)
    # A definition may need no words but the source's terms; it counts if it is borne out.
    substance = np.maximum(response.substance, response.plain * ramp(support, 0.15, 0.6))
    credit = substance * (1 - response.waste) * (1 - response.garbled) * (1 - falsity)
    # A definition may be quoted at little cost, but not a patchwork of the source.
    lifted = response.lifted
    taken = ramp(response.share_of(source, lifted), 0.08, 0.3)
    credit *= (1 - lifted * (0.25 + 0.5 * taken)) * asserted
    # Whatever is vague enough follows from the source, so it must also say much.
    says_much = ramp(response.named + np.array([*map(len, response.particulars)]), 2, 5)
    retold = credit * support * (1 - lifted) * says_much * (0.3 + 0.7 * response.plain)
    return Verdicts(rulings, errors, falsity, support, substance, credit, retold)
