"""Whether a response is pieced together from scraps of the source and sentences about nothing.

Each guard must leave room for honest answers, and a search finds text that sits just inside all of
them at once. An honest answer is unusual in one or two ways, so here the signs are added up.
"""

from statistics import fmean

import numpy as np

from tutorium.explanation.evidence import Evidence
from tutorium.explanation.metrics.sentence_coverage import recalled
from tutorium.explanation.scales import share
from tutorium.explanation.substance import links_in

# No one sign decides, however far out it is.
_STRONGEST = 1.5
_ENOUGH_PARTICULARS = 3


def patchiness(evidence: Evidence, borne_out: float) -> float:
    """Near 0 for a usual honest answer, and 1 for one that is at their edge in every way.

    `borne_out` is the share of the source that the response retells in a way that follows.
    """
    source, response = evidence.source, evidence.response
    own = evidence.verdicts.credit * (1 - response.lifted)
    sourced = [held & source.holders.keys() for held in response.particulars]
    particular = np.minimum([len(held) / _ENOUGH_PARTICULARS for held in sourced], 1)
    in_own_words = {stem for held, x in zip(sourced, own, strict=True) if x > 0.5 for stem in held}
    links = sum(links_in(held, source) for held in response.words)
    # Each sign with its median among honest answers, and the value that one in thirty passes.
    signs = [
        (response.fluency, 0.46, 0.32),
        (share(response.lifted, response.lengths), 0.03, 0.19),
        (links / response.lengths.sum(), 0.005, 0.02),
        (share(particular, response.lengths * own), 0.49, 0.23),
        (share(recalled(source, in_own_words), source.importance), 0.22, 0.11),
        (borne_out, 0.59, 0.24),
    ]
    return fmean(
        np.clip((value - usual) / (rare - usual), 0, _STRONGEST) for value, usual, rare in signs
    )
