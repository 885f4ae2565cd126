"""The chance that a sentence is false, by the local models and any answer key."""

from collections.abc import Iterable, Sequence

import numpy as np

from tutorium.explanation import constants
from tutorium.explanation.backends import Models
from tutorium.explanation.claims import Claim, read
from tutorium.explanation.fitted import Fitted
from tutorium.explanation.scales import log_odds
from tutorium.explanation.sense import Sense


def read_closely(
    answers: Iterable[tuple[Sequence[Claim], Sense]], models: Models, fitted: Fitted
) -> None:
    """Has the main model read those claims of each answer that the screen doubts."""
    if models.main_role != "screen":
        doubted = [claim for answer in answers for claim in most_doubted(*answer, fitted)]
        read(models.nli, models.main_role, doubted)


def most_doubted(claims: Sequence[Claim], sense: Sense, fitted: Fitted) -> list[Claim]:
    doubts = {
        x: float(fitted.odds(f"doubt.{x.evidence}", {"screen": odds_false(x, "screen", fitted)}))
        for x in claims
    }
    # Nonsense has lost its reward already, and is not worth the main model's time.
    sensible = [x for x in claims if sense.muddled[x.sentence] < constants.TOO_MUDDLED_TO_CHECK]
    doubted = [claim for claim in sensible if doubts[claim] > 0]
    return sorted(doubted, key=lambda claim: -doubts[claim])[: constants.MOST_READ_CLOSELY]


def odds_false(claim: Claim, role: str, fitted: Fitted) -> float:
    """By the model in `role` if it has read the claim, and otherwise by the screen."""
    role = role if role in claim.readings else "screen"
    if role not in claim.odds:
        claim.odds[role] = float(fitted.odds(f"{role}.{claim.evidence}", signals_of(claim, fitted)))
    return claim.odds[role]


def signals_of(claim: Claim, fitted: Fitted) -> dict[str, float]:
    signals = dict(claim.signals)
    # Far from the source, NLI models call much that is true a contradiction.
    bears = constants.CLOSE_TO_THE_SOURCE(signals["closeness"])
    for role, reading in claim.readings.items():
        entailed, contradicted = log_odds(np.array([reading.entailment, reading.contradiction]))
        found = {
            "entailed": entailed,
            "contradicted": contradicted,
            "flatly contradicted": bears * constants.FLATLY(contradicted),
        }
        if role != "other":  # a model of the user's choice has no probe
            found["probe"] = fitted.probe(f"{role}.false", reading.state[None])[0]
        signals |= {f"{role}: {name}": value for name, value in found.items()}
    return signals
