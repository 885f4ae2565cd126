"""What kind of thing each sentence says, by probes of the quick model's hidden state."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from tutorium.explanation import constants
from tutorium.explanation.claims import Claim
from tutorium.explanation.fitted import Fitted, Signals
from tutorium.explanation.response import Response
from tutorium.explanation.scales import Scores, chance, log_odds

PROBES = ("false", "muddled", "empty", "example", "restates")


@dataclass(frozen=True, eq=False)
class Sense:
    """Each array has a chance for each sentence."""

    support: Scores
    """That the source entails it."""
    muddled: Scores
    nonsense: Scores
    """How far it counts as muddled on its own, which takes more than a chance."""
    odd: Scores
    """The probes' doubt, softened, and with no regard to the other sentences."""
    empty: Scores
    example: Scores
    restates: Scores
    """That it belongs to a paraphrase."""
    states: Scores
    """That it is a statement at all, and no heading, question or bare term."""


def sense_of(response: Response, claims: Sequence[Claim], fitted: Fitted) -> Sense:
    read = [claim.sentence for claim in claims]
    signals = sense_signals(claims, fitted) if claims else {}

    def spread(values: ArrayLike, unread: Scores | float = 0.0) -> Scores:
        row = np.zeros(len(response.sentences)) + unread
        row[read] = values
        return row

    def odds(name: str) -> Scores:
        return np.asarray(signals.get(name, []))

    def probed(name: str, unread: Scores | float = 0.0) -> Scores:
        return spread(chance(odds(name)), unread)

    is_question = [part.text.rstrip("\"')").endswith("?") for part in response.sentences]
    in_body = 1 - response.of_kind("heading")
    muddled = fitted.odds("muddled", signals) if claims else np.zeros(0)
    nonsense = constants.COUNTS_AS_NONSENSE(fitted.odds("nonsense", {"muddled": muddled}))
    states = spread([1.0] * len(read), response.of_kind("code", "formula"))
    return Sense(
        support=spread([claim.readings["screen"].entailment for claim in claims]),
        muddled=spread(chance(muddled)) * in_body,
        nonsense=spread(nonsense) * in_body,
        odd=spread(chance((odds("muddled") + odds("confused")) / 4 + 1), 1.0),
        empty=probed("empty", response.of_kind("prose")),
        example=probed("example", constants.CODE_IS_AN_EXAMPLE * response.of_kind("code")),
        restates=probed("restates"),
        states=states * in_body * np.logical_not(is_question),
    )


def sense_signals(claims: Sequence[Claim], fitted: Fitted) -> Signals:
    """Each has a value for each claim."""
    entailed, contradicted, states = map(
        np.array, zip(*(claim.readings["screen"] for claim in claims), strict=True)
    )
    probed = {name: fitted.probe(f"screen.{name}", states) for name in (*PROBES, "confused")}
    # An odd sentence among sound ones is usually sound, and among confused ones it is not.
    says = 1 - chance(probed["empty"])
    confused = says * chance(probed["confused"])
    others = (confused.sum() - confused) / (says.sum() - says + 1)
    return {
        **probed,
        "the others are confused": np.sqrt(others),
        "entailed": log_odds(entailed),
        "contradicted": log_odds(contradicted),
        **{x: [claim.signals[x] for claim in claims] for x in ("closeness", "wording", "length")},
    }
