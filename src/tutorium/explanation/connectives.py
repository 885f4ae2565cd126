"""Phrases that only announce a step. Counted as words, they would pass for fluent content."""

import re

_ASIDE = r"for (?:example|instance)|in (?:other words|short|fact|summary)|as a result|that is,"
_OPENING = (
    r"(?:this|that|which) (?:means|shows|implies) that|it follows that"
    r"|(?:imagine|suppose|note|notice|remember|recall) that"
    r"|(?:therefore|thus|hence|consequently|moreover|furthermore|however|indeed),?"
)
_CONNECTIVE = re.compile(rf"\b(?:{_ASIDE}|{_OPENING})(?!\w)[,:]? ?", re.IGNORECASE)


def without_connectives(sentence: str) -> str:
    return _CONNECTIVE.sub("", sentence)
