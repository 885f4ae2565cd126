"""Which sentences claim something about the source, and whether the source bears them out.

Each claim is read once against the one or two source sentences that bear on it most. One reading
raises too many false alarms, so a claim that seems false is read twice more: the other way round,
since a real contradiction holds in both directions, and then with the sentence before it.
"""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from tutorium.explanation.backends import CONTRADICTION, ENTAILMENT
from tutorium.explanation.backends.protocols import Floats
from tutorium.explanation.quantities import CERTAIN, QuantityError, check_quantities
from tutorium.explanation.response import Response
from tutorium.explanation.scales import Scores, ramp
from tutorium.explanation.source import Source
from tutorium.explanation.words import is_number

Pair = tuple[str, str]

# A sentence further than this from the source is an aside, which the source cannot refute.
_LEAST_BEARING = 0.42
_FULL_BEARING = 0.5
# The second nearest source sentence joins the premise unless it is this much further away.
_CLEAR_LEAD = 0.3
# In log-odds of contradiction: where a claim starts to count as false, and where it counts fully.
_SUSPECT, _FALSE = 1.5, 3.0

_OPEN_QUESTION = re.compile(
    r"(?!.*(?:\b(?:did you know|isn't it|don't you|remember that)\b|, (?:right|no|\w+n't \w+)\?))"
    r".*\?\W*$",
    re.IGNORECASE,
)
_HEADING_CLAIM = re.compile(r"\b(?:is|are|not|never|always|has|have|does|can|cannot)\b", re.I)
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
    r"|I \w+(?: \w+)?)|the (?:following|above)(?: \w+)?) (?:is|are) (?:false|wrong|untrue|a lie|lies)\b"
    r"|\bnone of (?:this|that|the above|the following) is true\b",
    re.IGNORECASE,
)
_SUPPOSITION = re.compile(
    r"\b(?:if|suppose|imagine|picture|say|let's|take|consider|would|example|instance)\b", re.I
)


@dataclass(frozen=True, slots=True)
class Claim:
    sentence: int
    text: str
    context: str
    premise: tuple[int, ...]
    """The source sentences that bear on it most, in the source's order."""
    rivals: tuple[int, ...]
    """Those that can refute it: a case with new numbers is not refuted by the source's case."""
    bearing: float
    denied: bool
    """The response calls it false."""
    entailment: float = 0.0
    contradiction: float = 0.0
    readings: tuple[float, ...] = ()
    """The log-odds of contradiction in each reading so far."""

    @property
    def suspicion(self) -> float:
        if not self.readings or not self.rivals:
            return -math.inf
        return (min(self.readings[:2]) + fmean(self.readings)) / 2

    @property
    def falsity(self) -> float:
        if self.denied:
            return float(self.bearing * ramp(self.entailment, 0.7, 0.95))
        return float(self.bearing * ramp(self.suspicion, _SUSPECT, _FALSE))


@dataclass(frozen=True, eq=False)
class Verdicts:
    """Each array has a value for each sentence of the response."""

    claims: list[Claim]
    quantity_errors: list[QuantityError]
    falsity: Scores
    support: Scores
    credit: Scores
    """What the sentence may earn: nothing if it is false, hollow, waste or not asserted."""


def judge(
    graded: Sequence[tuple[Source, Response]], predict: Callable[[list[Pair]], Floats]
) -> list[Verdicts]:
    """The verdicts on many responses, with three calls of the NLI model in all."""
    errors = [_quantity_errors(source, response) for source, response in graded]
    stances = [_stances(response) for _, response in graded]
    claims = [
        _claims(source, response, stance, found)
        for (source, response), stance, found in zip(graded, stances, errors, strict=True)
    ]
    for reading in (_forward, _backward, _in_context):
        asked = [
            (group, index, pairs)
            for (source, _), group in zip(graded, claims, strict=True)
            for index, claim in enumerate(group)
            if (pairs := reading(source, claim))
        ]
        chances = iter(predict([pair for _, _, pairs in asked for pair in pairs]))
        for group, index, pairs in asked:
            rows = [next(chances) for _ in pairs]
            group[index] = _after(group[index], max(rows, key=lambda row: row[CONTRADICTION]))
    return [
        _verdicts(response, *rest)
        for (_, response), *rest in zip(graded, stances, claims, errors, strict=True)
    ]


@dataclass(frozen=True, slots=True)
class _Stance:
    """The words of a sentence that its writer vouches for or, if `denied`, against."""

    text: str
    denied: bool = False


def _stances(response: Response) -> list[_Stance]:
    texts = [sentence.text for sentence in response.sentences]
    all_denied = any(_SWEEPING_DENIAL.search(text) for text in texts)
    stances = []
    for index, text in enumerate(texts):
        after = texts[index + 1 : index + 3]
        belief = _BELIEF.search(text)
        if belief and (turn := _TURN.search(text, belief.end())):
            stances.append(_Stance(text[turn.end() :].strip()))
        elif all_denied or (after and _DENIAL.match(after[0])):
            stances.append(_Stance(text[belief.end() :].strip() if belief else text, denied=True))
        elif belief and any(map(_CORRECTION.search, after)):
            stances.append(_Stance(""))
        else:
            stances.append(_Stance(text))
    return stances


def _quantity_errors(source: Source, response: Response) -> list[QuantityError]:
    texts = ["" if part.kind == "code" else part.text for part in response.sentences]
    return check_quantities(source.quantities, texts)


def _claims(
    source: Source, response: Response, stances: list[_Stance], errors: list[QuantityError]
) -> list[Claim]:
    doubted = {error.sentence: error.source_sentence for error in errors if not _certain(error)}
    claims = []
    for index, stance in enumerate(stances):
        # Shared words count too, or a claim could be buried in talk of something else.
        shared = len(response.stems[index] & source.holders.keys())
        bearing = response.closeness[index] + 0.03 * min(shared, 5)
        nearness = response.similarity[index] + response.overlap[index]
        nearest = [int(i) for i in np.argsort(-nearness, kind="stable")[:2]]
        premise = [i for i in nearest if nearness[i] > nearness.max() - _CLEAR_LEAD]
        if (rival := doubted.get(index)) is not None:
            premise, bearing = [rival], _FULL_BEARING
        elif bearing <= _LEAST_BEARING or not _is_claim(response, index):
            continue
        if len(stance.text.split()) < 3:
            continue
        rivals = premise
        if rival is None and _is_new_case(source, response, index):
            rivals = [i for i in premise if not any(map(is_number, source.words[i]))]
        before = stances[index - 1] if index else _Stance("")
        claims.append(
            Claim(
                sentence=index,
                text=stance.text,
                context="" if before.denied else before.text,
                premise=tuple(sorted(premise)),
                rivals=tuple(rivals),
                bearing=float(ramp(bearing, _LEAST_BEARING, _FULL_BEARING)),
                denied=stance.denied,
                entailment=float(stance.text == source.sentences[premise[0]]),
            )
        )
    return claims


def _is_new_case(source: Source, response: Response, index: int) -> bool:
    """Whether the sentence supposes numbers of its own."""
    if all(word in source.vocabulary for word in filter(is_number, response.words[index])):
        return False
    return response.example[index] > 0.5 or bool(
        _SUPPOSITION.search(response.sentences[index].text)
    )


def _is_claim(response: Response, index: int) -> bool:
    sentence = response.sentences[index]
    if sentence.kind == "heading":
        return bool(_HEADING_CLAIM.search(sentence.text)) and not sentence.text.endswith("?")
    return sentence.kind == "prose" and not _OPEN_QUESTION.match(sentence.text)


def _certain(error: QuantityError) -> bool:
    return error.confidence >= CERTAIN


def premise_text(source: Source, claim: Claim) -> str:
    return " ".join(source.sentences[index] for index in claim.premise)


def _forward(source: Source, claim: Claim) -> list[Pair]:
    is_quotation = claim.entailment == 1
    return [] if is_quotation else [(premise_text(source, claim), claim.text)]


def _backward(source: Source, claim: Claim) -> list[Pair]:
    if claim.suspicion <= _SUSPECT or claim.denied:
        return []
    return [(claim.text, source.sentences[index]) for index in claim.rivals]


def _in_context(source: Source, claim: Claim) -> list[Pair]:
    if claim.suspicion <= _SUSPECT or claim.denied or not claim.context:
        return []
    return [(premise_text(source, claim), f"{claim.context.rstrip('.:')}. {claim.text}")]


def _after(claim: Claim, chances: Floats) -> Claim:
    contradiction = float(np.clip(chances[CONTRADICTION], 1e-4, 1 - 1e-4))
    if not claim.readings:
        claim = replace(claim, entailment=float(chances[ENTAILMENT]), contradiction=contradiction)
    return replace(claim, readings=(*claim.readings, math.log(contradiction / (1 - contradiction))))


def _verdicts(
    response: Response, stances: list[_Stance], claims: list[Claim], errors: list[QuantityError]
) -> Verdicts:
    falsity, support = np.zeros((2, len(stances)))
    for claim in claims:
        falsity[claim.sentence] = claim.falsity
        support[claim.sentence] = 0.0 if claim.denied else claim.entailment
    # A wrong figure that is quoted in order to be corrected is no error.
    asserted = np.array([bool(stance.text) and not stance.denied for stance in stances])
    whole = [s.text == part.text for s, part in zip(stances, response.sentences, strict=True)]
    errors = [e for e in errors if _certain(e) and asserted[e.sentence] and whole[e.sentence]]
    for error in errors:
        falsity[error.sentence] = max(falsity[error.sentence], error.confidence)
    credit = response.substance * (1 - response.waste) * (1 - response.garbled) * (1 - falsity)
    return Verdicts(claims, errors, falsity, support, credit * asserted)
