"""Falls when little of the source is dealt with, or something that is only like it."""

from tutorium.explanation import constants
from tutorium.explanation.assessment import Assessment, Measure
from tutorium.explanation.scales import share


def on_topic(answer: Assessment) -> Measure:
    source, response = answer.source, answer.response
    touched = share(constants.TOUCHES(response.similarity.max(axis=0)), source.importance)
    recall = share(source.sentences.recalled(response.all_stems), source.importance)
    follows = share(answer.sense.support * answer.credit, response.body)
    told = float(response.lengths @ answer.credit) / min(source.length, constants.USUAL_SOURCE)
    score = (
        constants.TOPIC_TOUCHED(touched)
        * constants.TOPIC_TAUGHT(share(answer.conveyed, source.importance))
        # An account of the next page has few of this one's words, and little that follows from it.
        * constants.SAME_TOPIC(recall + constants.FOLLOWING_COUNTS * follows)
        * min(constants.ENOUGH_TOLD(told), constants.ENOUGH_RECALLED(recall))
    )
    return Measure(score, answer.blamed("Much of the passage is left unexplained."))
