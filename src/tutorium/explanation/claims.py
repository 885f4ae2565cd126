"""Which sentences claim something about the source, and whether the source bears them out.

Each claim is read once against the one or two source sentences that bear on it most. One that
seems false is read again with more of the source, because a narrow premise raises false alarms.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tutorium.explanation.backends import CONTRADICTION, ENTAILMENT
from tutorium.explanation.backends.protocols import Floats
from tutorium.explanation.quantities import CERTAIN, QuantityError, check_quantities
from tutorium.explanation.response import Response
from tutorium.explanation.scales import Scores, ramp
from tutorium.explanation.source import Source

Pair = tuple[str, str]

# A sentence further than this from the source is an aside, which the source cannot refute.
_LEAST_BEARING = 0.42
_FULL_BEARING = 0.52
_SUSPICIOUS = 0.5
_WIDE_PREMISE = 4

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
    ranking: tuple[int, ...]
    """The source sentences that bear on it most, best first."""
    premise: tuple[int, ...]
    bearing: float
    new_case: bool = False
    """It works with numbers of its own, so the source's numbers cannot refute it."""
    denied: bool = False
    """The response calls it false."""
    entailment: float = 0.0
    contradiction: float = 0.0

    @property
    def falsity(self) -> float:
        against = self.entailment if self.denied else self.contradiction
        return float(self.bearing * ramp(against, 0.7, 0.95))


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
    """The verdicts on many responses, with two calls of the NLI model in all."""
    errors = [_quantity_errors(source, response) for source, response in graded]
    stances = [_stances(response) for _, response in graded]
    claims = [
        _claims(source, response, stance, found)
        for (source, response), stance, found in zip(graded, stances, errors, strict=True)
    ]
    for ask, answer in ((_first_pair, _first_reading), (_second_pair, _second_reading)):
        asked = [
            (group, index, pair)
            for (source, _), group in zip(graded, claims, strict=True)
            for index, claim in enumerate(group)
            if (pair := ask(source, claim))
        ]
        chances = predict([pair for _, _, pair in asked])
        for (group, index, _), row in zip(asked, chances, strict=True):
            group[index] = answer(group[index], float(row[ENTAILMENT]), float(row[CONTRADICTION]))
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
        nearness = response.similarity[index] + response.overlap[index]
        ranking = tuple(map(int, np.argsort(-nearness, kind="stable")[:_WIDE_PREMISE]))
        # Shared words count too, or a claim could be buried in talk of something else.
        shared = len(response.stems[index] & source.holders.keys())
        bearing = response.closeness[index] + 0.03 * min(shared, 5)
        if (rival := doubted.get(index)) is not None:
            ranking = (rival, *(other for other in ranking if other != rival))
            bearing = _FULL_BEARING
        elif bearing <= _LEAST_BEARING or not _is_claim(response, index):
            continue
        if len(stance.text.split()) < 3:
            continue
        words = response.words[index]
        own_numbers = any(word[0].isdigit() and word not in source.vocabulary for word in words)
        supposed = response.example[index] > 0.5 or bool(_SUPPOSITION.search(stance.text))
        is_quotation = stance.text == source.sentences[ranking[0]]
        claims.append(
            Claim(
                sentence=index,
                text=stance.text,
                ranking=ranking,
                premise=() if is_quotation else ranking[:2],
                bearing=float(ramp(bearing, _LEAST_BEARING, _FULL_BEARING)),
                new_case=own_numbers and supposed and rival is None,
                denied=stance.denied,
                entailment=float(is_quotation),
            )
        )
    return claims


def _is_claim(response: Response, index: int) -> bool:
    sentence = response.sentences[index]
    if sentence.kind == "heading":
        return bool(_HEADING_CLAIM.search(sentence.text)) and not sentence.text.endswith("?")
    return sentence.kind == "prose" and not _OPEN_QUESTION.match(sentence.text)


def _certain(error: QuantityError) -> bool:
    return error.confidence >= CERTAIN


def _pair(source: Source, premise: Sequence[int], claim: Claim) -> Pair:
    return " ".join(source.sentences[index] for index in sorted(premise)), claim.text


def _first_pair(source: Source, claim: Claim) -> Pair | None:
    return _pair(source, claim.premise, claim) if claim.premise else None


def _first_reading(claim: Claim, entailment: float, contradiction: float) -> Claim:
    return replace(claim, entailment=entailment, contradiction=contradiction)


def _second_pair(source: Source, claim: Claim) -> Pair | None:
    if claim.contradiction < _SUSPICIOUS or claim.denied:
        return None
    if claim.new_case:
        laws = [i for i in claim.ranking if not any(w[0].isdigit() for w in source.words[i])]
        return _pair(source, laws, claim)
    return _pair(source, claim.ranking, claim)


def _second_reading(claim: Claim, entailment: float, contradiction: float) -> Claim:
    if not claim.new_case:
        contradiction = (claim.contradiction + contradiction) / 2
    return replace(claim, entailment=entailment, contradiction=contradiction)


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
