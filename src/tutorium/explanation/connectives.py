"""Phrases that only announce a step. Counted as words, they would pass for fluent content."""

import re

_CONNECTIVE = re.compile(
    r"\b(?:for (?:example|instance)|in other words|it follows that"
    r"|(?:this|that|which) (?:means|shows|implies) that"
    r"|(?:imagine|suppose|note|notice|remember|recall) that"
    r"|therefore|thus|hence|consequently|moreover|furthermore|indeed"
    # Without the pause, these are the start of "in short circuits" or "however large".
    r"|(?:in (?:short|fact|summary)|as a result|that is|however)(?=[,:]|\.?$))\b[,:]? ?",
    re.IGNORECASE,
)


def without_connectives(sentence: str) -> str:
    return _CONNECTIVE.sub("", sentence)
