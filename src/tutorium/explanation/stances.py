"""What a writer vouches for. A misconception that is then corrected is not asserted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_BELIEF = re.compile(
    r"\b(?:(?:people|students|beginners|learners|many|some|you|one|we)"
    r"(?: (?:might|may|could|would|often|sometimes|once|wrongly|mistakenly|used to|tend to))*"
    r"(?<!\bwe)(?<!\byou) (?:think|thought|believed?|assumed?|expect|guess|imagine|suppose)"
    r"|(?:tempting|easy|natural) to (?:think|believe|assume|suppose|conclude|guess)"
    r"|(?:misconception|myth|mistake|error|misunderstanding|trap)(?: is|:)(?: to \w+| thinking)?"
    r"|it (?:might|may) seem)\b:?(?: that)?",
    re.IGNORECASE,
)
_CORRECTION = re.compile(
    r"\b(?:but|however|yet|actually|in (?:fact|reality|truth)|instead|not|no|wrong|false|untrue"
    r"|incorrect|mistaken|really|reality|truth|fact|correction|opposite)\b|n't\b",
    re.IGNORECASE,
)
_TURN = re.compile(r"[,;—] ?(?:but|yet|however|when in fact|whereas|in fact)\b,?", re.IGNORECASE)
_DENIAL = re.compile(
    r"(?:(?:but|however|no|actually|well),? )?"
    r"(?:(?:that|this|it)(?: (?:claim|statement|idea|belief))?(?:'s| is| was)"
    r"(?: \w+ly)? (?:false|wrong|untrue|incorrect|a myth|a lie|nonsense|not true|not so)"
    r"|(?:that|this|it) isn't (?:true|so)|false|wrong|not true|just kidding)[.!]?$",
    re.IGNORECASE,
)
_SWEEPING_DENIAL = re.compile(
    r"\b(?:(?:everything|all)(?: of)? (?:the )?(?:above|below|here|this|that follows"
    r"|I \w+(?: \w+)?)|the (?:following|above)(?: \w+)?)"
    r" (?:is|are) (?:false|wrong|untrue|a lie|lies)\b"
    r"|\bnone of (?:this|that|the above|the following) is true\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Stance:
    """The words of a sentence that its writer vouches for or, if `denied`, against."""

    text: str
    denied: bool = False


def stances_of(texts: Sequence[str]) -> list[Stance]:
    all_denied = any(_SWEEPING_DENIAL.search(text) for text in texts)
    stances = []
    for index, text in enumerate(texts):
        after = texts[index + 1 : index + 3]
        belief = _BELIEF.search(text)
        if belief and (turn := _TURN.search(text, belief.end())):
            stances.append(Stance(text[turn.end() :].strip()))
        elif all_denied or (after and _DENIAL.match(after[0])):
            stances.append(Stance(text[belief.end() :].strip() if belief else text, denied=True))
        elif belief and any(map(_CORRECTION.search, after)):
            stances.append(Stance(""))
        else:
            stances.append(Stance(text))
    return stances
