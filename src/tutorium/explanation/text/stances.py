"""What a writer vouches for. A misconception that is named as one is not asserted."""

import re
from collections.abc import Sequence
from enum import Enum, auto

_MISTAKE = re.compile(
    r"\b(?:mistak\w+|misconception|misunderstanding|myth|fallacy|wrongly|incorrectly|erroneous\w*"
    r"|tempt\w+|(?:common|an|typical|classic) (?:error|slip|trap))\b|[✗✘❌]",
    re.IGNORECASE,
)
_FALSEHOOD = re.compile(
    r"\b(?:wrong|incorrect|false(?:ly|hood)?|untrue|not true|absurd|nonsense|impossible"
    r"|contradiction|unbalanced"
    r"|(?:not|n't|never) (?:mean|say|write|claim|conclude|imply|the case))\b",
    re.IGNORECASE,
)
_BELIEF = re.compile(
    r"\b(?:might|may|could|often|sometimes|people|students|beginners|learners|many|some"
    r"|(?:easy|natural) to) (?:\w+ )?"
    r"(?:think|thought|believed?|assumed?|expect|guess|imagine|suppose|seem|write|say|claim)\b",
    re.IGNORECASE,
)
_CORRECTION = re.compile(
    r"\b(?:but|however|yet|actually|really|in (?:fact|reality|truth)|instead|not|no)\b|n't\b",
    re.IGNORECASE,
)
_DENIAL = re.compile(
    r"\W*(?:(?:but|however|yet|no|actually|well),? )?"
    r"(?:(?:this|that|it)(?: claim| statement| idea)?(?:'s| is| was| would be| can't be)? "
    r"(?:\w+ly )?)?(?:(?:false|wrong|untrue|incorrect|a (?:myth|lie|mistake)|nonsense|just kidding"
    r"|(?:not|isn't) (?:true|so|quite|right|correct)))\b",
    re.IGNORECASE,
)
_SWEEPING_DENIAL = re.compile(
    r"\b(?:(?:everything|all)(?: of)? (?:the )?(?:above|below|here|this|that follows"
    r"|I \w+(?: \w+)?)|the (?:following|above)(?: \w+)?)"
    r" (?:is|are) (?:false|wrong|untrue|a lie|lies)\b"
    r"|\bnone of (?:this|that|the above|the following) is true\b",
    re.IGNORECASE,
)


class Stance(Enum):
    ASSERTED = auto()
    REPORTED = auto()
    """It names a mistake, or a belief that is then corrected."""
    QUOTED = auto()
    """Only a neighbour shows that it is a mistake, so on its own it reads as false."""
    ARGUED = auto()
    """It speaks of something false, as a proof may, so its sums need not hold."""
    DENIED = auto()
    """The writer goes on to call all of it false."""


def stances_of(texts: Sequence[str]) -> list[Stance]:
    if any(map(_SWEEPING_DENIAL.search, texts)):
        return [Stance.DENIED] * len(texts)
    return [_stance(texts, index) for index in range(len(texts))]


def _stance(texts: Sequence[str], index: int) -> Stance:
    text, after = texts[index], texts[index + 1 : index + 3]
    before = texts[index - 1] if index else ""
    belief = _BELIEF.search(text)
    if (_MISTAKE.search(before) or _DENIAL.match(before)) and before.endswith(":"):
        return Stance.QUOTED
    if _MISTAKE.search(text):
        return Stance.REPORTED
    denial = _DENIAL.match(after[0]) if after else None
    if denial and not belief and not after[0][denial.end() :].strip(".! "):
        return Stance.DENIED
    if belief and (denial or any(map(_CORRECTION.search, [text[belief.end() :], *after]))):
        return Stance.REPORTED
    if denial:
        return Stance.QUOTED
    return Stance.ARGUED if _FALSEHOOD.search(text) else Stance.ASSERTED
