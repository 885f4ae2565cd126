"""Falls for another language, which the grader cannot judge."""

from tutorium.explanation import constants
from tutorium.explanation.assessment import Assessment, Measure
from tutorium.explanation.scales import share


def english(answer: Assessment) -> Measure:
    response = answer.response
    score = constants.ENGLISH(share(response.foreign, response.lengths))
    message = "This does not seem to be English, and the grader reads no other language."
    longest = int((response.foreign * response.lengths).argmax())
    return Measure(score, (answer.finding("language", message, longest),))
