"""Truth by the NLI models, against the passage or an answer key.

The quick model, the screen, reads every claim. The main model reads those that it doubts. Fitted
heads turn the readings into one chance, which is a half where a sentence starts to count as false.
"""

from collections.abc import Sequence

import numpy as np

from tutorium.explanation import constants
from tutorium.explanation.backends import Models
from tutorium.explanation.claims import Claim, read
from tutorium.explanation.fitted import Fitted
from tutorium.explanation.scales import chance, log_odds

KEY_VIEWS = ("facts", "misconception")
CLOSE_VIEWS = {"passage": ("passage",), "key": KEY_VIEWS}


def read_for_truth(answers: Sequence[Sequence[Claim]], models: Models, fitted: Fitted) -> None:
    """Takes the claims of each answer, once the screen has read them against the passage."""
    read(models.screen, "screen", [claim for claims in answers for claim in claims], KEY_VIEWS)
    if models.main_role == "screen":
        return
    doubted = [claim for claims in answers for claim in most_doubted(claims, fitted)]
    for evidence, views in CLOSE_VIEWS.items():
        if claims := [claim for claim in doubted if claim.evidence == evidence]:
            read(models.nli, models.main_role, claims, views)


def most_doubted(claims: Sequence[Claim], fitted: Fitted) -> list[Claim]:
    doubts = {
        claim: float(fitted.head(f"doubt.{claim.evidence}", signals_of(claim, fitted)))
        for claim in claims
    }
    doubted = [claim for claim in claims if doubts[claim] > 0.5 and _may_make_sense(claim, fitted)]
    return sorted(doubted, key=lambda claim: -doubts[claim])[: constants.MOST_READ_CLOSELY]


def _may_make_sense(claim: Claim, fitted: Fitted) -> bool:
    """Nonsense has lost its reward already, and is not worth the main model's time."""
    muddled = chance(
        fitted.probe("screen.muddled", claim.readings["screen", "passage"].state[None])
    )
    return bool(constants.SURELY_MUDDLED(muddled)[0] < 1)


def chance_false(claim: Claim, role: str, fitted: Fitted) -> float:
    """By the model in `role` if it has read the claim, and otherwise by the screen."""
    role = role if any(reader == role for reader, _ in claim.readings) else "screen"
    return float(fitted.head(f"{role}.{claim.evidence}", signals_of(claim, fitted)))


def signals_of(claim: Claim, fitted: Fitted) -> dict[str, float]:
    signals = dict(claim.signals)
    for role in {role for role, _ in claim.readings}:  # where no misconception is near
        signals |= {f"{role}: misconception {name}": 0.0 for name in ("read", "entailed", "probe")}
    for (role, view), reading in claim.readings.items():
        entailed, contradicted = log_odds(np.array([reading.entailment, reading.contradiction]))
        found = {"entailed": entailed}
        if view == "misconception":
            found["read"] = 1.0
        else:
            found["contradicted"] = contradicted
            # Far from the source, NLI models call much that is true a contradiction.
            bears = constants.CLOSE_TO_THE_SOURCE(signals["closeness"])
            found["flatly contradicted"] = bears * constants.FLATLY(contradicted)
        if role != "other":  # a model of the user's choice has no probe
            probe = "misconception" if view == "misconception" else "false"
            found["probe"] = fitted.probe(f"{role}.{probe}", reading.state[None])[0]
        signals |= {f"{role}: {view} {name}": value for name, value in found.items()}
    return signals
