"""The share of the words that carry content, in sentences that earn something."""

import numpy as np

from tutorium.explanation import constants
from tutorium.explanation.assessment import Assessment, Measure
from tutorium.explanation.scales import share
from tutorium.explanation.text.words import is_content


def information_density(answer: Assessment) -> Measure:
    response = answer.response
    content = np.array([sum(map(is_content, words)) for words in response.words])
    density = constants.DENSE(content / response.lengths)
    seen = response.lengths.sum() / (response.lengths.sum() + response.unseen_words)
    return Measure(share(density * answer.credit, response.body) * float(seen))
