"""What kind of thing each sentence says, by probes of the quick model's hidden state."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tutorium.explanation import constants
from tutorium.explanation.claims import Claim
from tutorium.explanation.fitted import Fitted
from tutorium.explanation.response import Response
from tutorium.explanation.scales import Scores, chance


@dataclass(frozen=True, eq=False)
class Sense:
    """Each array has a chance for each sentence."""

    support: Scores
    """That the source entails it."""
    muddled: Scores
    empty: Scores
    example: Scores
    restates: Scores
    """That it belongs to a paraphrase."""
    states: Scores
    """That it is a statement at all, and no heading, question or bare term."""


def sense_of(response: Response, claims: Sequence[Claim], fitted: Fitted) -> Sense:
    read = [claim.sentence for claim in claims]
    readings = [claim.readings["screen"] for claim in claims]

    def spread(values: Scores | list[float], unread: Scores | float = 0.0) -> Scores:
        row = np.zeros(len(response.sentences)) + unread
        row[read] = values
        return row

    def probed(name: str, unread: Scores | float = 0.0) -> Scores:
        states = np.array([reading.state for reading in readings])
        return spread(chance(fitted.probe(f"screen.{name}", states)) if read else [], unread)

    is_question = [part.text.rstrip("\"')").endswith("?") for part in response.sentences]
    states = spread([1.0] * len(read), response.of_kind("code", "formula"))
    return Sense(
        support=spread([reading.entailment for reading in readings]),
        muddled=probed("muddled") * (1 - response.of_kind("heading")),
        empty=probed("empty", response.of_kind("prose")),
        example=probed("example", constants.CODE_IS_AN_EXAMPLE * response.of_kind("code")),
        restates=probed("restates"),
        states=states * (1 - response.of_kind("heading")) * np.logical_not(is_question),
    )
