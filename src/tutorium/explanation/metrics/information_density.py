"""The share of the words that carry content, in sentences that earn something."""

import numpy as np

from tutorium.explanation.evidence import Evidence, Measure
from tutorium.explanation.scales import share
from tutorium.explanation.vagueness import is_telling

# Plain expository English has about this share, and a telegram should earn no more.
_FULL_DENSITY = 0.5


def information_density(evidence: Evidence) -> Measure:
    response = evidence.response
    content = [sum(map(is_telling, words)) for words in response.words]
    density = np.minimum(np.array(content) / response.lengths / _FULL_DENSITY, 1.0)
    weights = response.lengths * (1 - response.of_kind("heading"))
    seen = response.lengths.sum() / (response.lengths.sum() + response.unseen_words)
    return Measure(share(density * evidence.verdicts.credit, weights) * float(seen))
