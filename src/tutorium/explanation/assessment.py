"""What a metric or guard is given, and what it gives back."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tutorium.explanation import constants
from tutorium.explanation.fitted import Fitted
from tutorium.explanation.grade import Finding
from tutorium.explanation.response import Response
from tutorium.explanation.scales import Scores
from tutorium.explanation.sense import Sense
from tutorium.explanation.source import Source
from tutorium.explanation.text.stances import Stance
from tutorium.explanation.truth.verdicts import Verdicts


@dataclass(frozen=True, eq=False)
class Assessment:
    """All that is known of a response. Arrays have a value for each of its sentences."""

    source: Source
    response: Response
    sense: Sense
    verdicts: Verdicts
    fitted: Fitted

    @cached_property
    def waste(self) -> Scores:
        response = self.response
        chatter = constants.CHATTER(self.sense.empty) * response.of_kind("prose")
        waste: Scores = np.maximum.reduce(
            [chatter, response.repeated, response.stray, response.foreign]
        )
        return waste

    @cached_property
    def muddled(self) -> Scores:
        """A judge can add to the doubt, and cannot take it away."""
        judged = self.verdicts.muddled
        return self.sense.muddled if judged is None else np.maximum(self.sense.muddled, judged)

    @cached_property
    def kept(self) -> Scores:
        """The words of each sentence that count as teaching, well or badly."""
        return self.response.body * (1 - self.waste)

    @cached_property
    def credit(self) -> Scores:
        """What it may earn: nothing if false, muddled, waste or taken back; little if copied."""
        response = self.response
        says = constants.MAKES_SENSE(self.muddled) * self.sense.states * (1 - self.waste)
        # A definition may be quoted at little cost, but not a patchwork of the source.
        cost = constants.COST_OF_QUOTING(self.share_of_source(response.lifted))
        vouched = (1 - self.verdicts.falsity) * (1 - response.of_stance(Stance.DENIED))
        reported = response.of_stance(Stance.REPORTED, Stance.QUOTED)
        vouched *= 1 - constants.REPORTING_COSTS * reported
        return says * vouched * (1 - cost * response.lifted)

    @cached_property
    def conveyed(self) -> Scores:
        """For each source sentence, how well the two response sentences nearest to it carry it."""
        response = self.response
        worth = self.credit * constants.BORNE_OUT(self.sense.support)
        best_two = np.sort(response.carries * worth[:, None], 0)[-2:]
        # An embedding knows the topic of a sentence, but its own words tell it from its neighbours.
        recalled = self.source.sentences.recalled(response.all_stems)
        covered: Scores = (1 - np.prod(1 - best_two, axis=0)) * constants.RECALLS(recalled)
        return covered

    def share_of_source(self, copied: Scores) -> float:
        """How much of the source the `copied` sentences take. Text around them does not count."""
        return min(1.0, float(copied @ self.kept) / max(self.source.length, constants.SHORT_SOURCE))

    def finding(
        self, kind: str, message: str, sentence: int, source_sentence: str | None = None
    ) -> Finding:
        """A finding about the response's sentence of that index."""
        part = self.response.sentences[sentence]
        return Finding(kind, message, part.text, part.span, source_sentence)

    def blamed(self, message: str, blame: Scores | None = None) -> tuple[Finding, ...]:
        """A guard's reason: at the sentences most to blame, or else once for the whole."""
        weight = 0 if blame is None else (blame > 0.5) * blame * np.sqrt(self.response.lengths)
        worst = np.argsort(-np.atleast_1d(weight), kind="stable")[: np.count_nonzero(weight)]
        shown = sorted(map(int, worst[: constants.SENTENCES_SHOWN]))
        return tuple(self.finding("guard", message, at) for at in shown) or (
            Finding("guard", message),
        )


@dataclass(frozen=True, slots=True)
class Measure:
    """A score from 0 to 1, with the reasons why it is not higher."""

    score: float
    findings: tuple[Finding, ...] = ()
