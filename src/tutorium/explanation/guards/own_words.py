"""Falls for the source's sentences given back: as they are, with synonyms, or one for one."""

import numpy as np

from tutorium.explanation import constants
from tutorium.explanation.assessment import Assessment, Measure
from tutorium.explanation.fitted import Signals
from tutorium.explanation.scales import share


def own_words(answer: Assessment) -> Measure:
    response = answer.response
    copied = np.maximum(constants.COPIED_WORDING(response.wording_of_one), response.lifted)
    taken = constants.SOURCE_TAKEN_COUNTS * answer.share_of_source(copied)
    verbatim = share(constants.LIFTED_WORDING(response.wording), answer.kept)
    not_copied = min(
        constants.NOT_COPIED(max(share(copied, answer.kept), taken)),
        constants.NOT_VERBATIM(verbatim),
    )
    paraphrased = float(answer.fitted.head("paraphrase", paraphrase_signals(answer)))
    not_paraphrased = constants.NOT_PARAPHRASED(paraphrased)
    if not_copied < not_paraphrased:
        # Shared phrases add up over an answer, but do not make one sentence a copy.
        if response.lifted.max() <= 0.5:
            return Measure(not_copied, answer.blamed("Much of the wording is the passage's own."))
        message = "This is copied from the passage, or keeps close to its wording."
        return Measure(not_copied, answer.blamed(message, response.lifted))
    message = "It rewords the passage sentence by sentence, and adds no explanation."
    return Measure(not_paraphrased, answer.blamed(message))


def paraphrase_signals(answer: Assessment) -> Signals:
    """Waste counts in none of them, so filler cannot hide a paraphrase."""
    source, response = answer.source, answer.response
    weights = answer.kept * constants.MAKES_SENSE(answer.muddled)
    carries = weights > response.lengths / 2
    moves = np.diff(response.similarity[carries].argmax(axis=1))
    twins = constants.TWIN(response.similarity * carries[:, None]).max(axis=0)
    lengths = np.array([*map(len, source.words)], float)
    return {
        "closeness": share(response.closeness, weights),
        "twins in the source": share(constants.TWIN(response.closeness), weights),
        "twins in the response": share(twins, lengths),
        "support": share(answer.sense.support, weights),
        "restates": share(answer.sense.restates, weights),
        "wording": share(response.wording, weights),
        "in step": np.count_nonzero(moves == 1) / (len(moves) + 1),
        "steps back": np.count_nonzero(moves < 0) / (len(moves) + 1),
        "difference in sentences": min(1.0, abs(np.log((carries.sum() + 1) / (len(lengths) + 1)))),
        "difference in length": min(1.0, abs(np.log((weights.sum() + 1) / source.length))),
    }
