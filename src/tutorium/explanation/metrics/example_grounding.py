"""Whether a concrete example bears on the source. It needs no digit or name to count."""

import re

import numpy as np

from tutorium.explanation.evidence import Evidence, Measure
from tutorium.explanation.grade import Finding
from tutorium.explanation.scales import Scores, ramp
from tutorium.explanation.words import is_number

_INVITATION = re.compile(
    r"\b(?:imagine|suppose|picture (?:a|an|the|you\w*|\w+ \w+s)|pretend|think (?:of|about)"
    r"|for (?:example|instance)|such as|let's say|say you|consider (?:a|an|the)"
    r"|like (?:a|an|\w+ing)|analogy|example:|e\.g|just as|(?:if|when) you)\b|^(?:take|try)\b",
    re.IGNORECASE,
)


def example_grounding(evidence: Evidence) -> Measure:
    response, verdicts = evidence.response, evidence.verdicts
    examples = example_chances([sentence.text for sentence in response.sentences], response.example)
    has_numbers = [sum(map(is_number, words)) > 1 for words in response.words]
    examples = np.maximum(examples, 0.8 * np.array(has_numbers))
    examples = np.maximum(examples, 0.5 * response.of_kind("code"))
    # An example counts when it is close to the source, or to a sentence that is.
    anchors = verdicts.credit * ramp(response.closeness, 0.3, 0.5)
    tie = ((response.kinship - np.eye(len(anchors))) * anchors).max(axis=1)
    bearing = ramp(np.maximum(response.closeness, tie), 0.15, 0.35)
    own = 1 - 0.7 * ramp(response.wording, 0.4, 0.8)
    worth = examples * bearing * own * verdicts.credit * ramp(response.lengths, 2, 7)
    score = float(min(1.0, np.sort(worth)[-2:].sum() / 1.2))
    if score < 0.4:
        return Measure(
            score, (Finding("no_example", "No concrete example shows the idea at work."),)
        )
    return Measure(score)


def example_chances(sentences: list[str], classified: Scores) -> Scores:
    """How surely each sentence gives an example or analogy, from its meaning and its phrasing."""
    invited = np.array([bool(_INVITATION.search(sentence)) for sentence in sentences])
    return ramp(classified + np.where(invited, 0.35, 0.0), 0.25, 0.65)
