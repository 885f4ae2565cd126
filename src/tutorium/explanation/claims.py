"""Which sentences claim something about the source, and what each is to be read against."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tutorium.explanation.quantities import CERTAIN, QuantityError
from tutorium.explanation.response import Response
from tutorium.explanation.scales import Scores, ramp
from tutorium.explanation.source import Source
from tutorium.explanation.stances import Stance
from tutorium.explanation.words import content_stems, is_number, tokens

# A sentence further than this from the source is an aside, which the source cannot refute.
_LEAST_BEARING = 0.44
_FULL_BEARING = 0.5
# With only two, the sentence that refutes a claim was left out one time in six.
_PREMISE_SENTENCES = 4
_FEWEST_WORDS = 3
# In log-odds. A clause has lost the rest of its sentence, so it takes more to refute.
_LEEWAY_OF_A_CLAUSE = 1.0

_OPEN_QUESTION = re.compile(
    r"(?!.*(?:\b(?:did you know|isn't it|don't you|remember that)\b|, (?:right|no|\w+n't \w+)\?))"
    r".*\?\W*$",
    re.IGNORECASE,
)
_HEADING_CLAIM = re.compile(r"\b(?:is|are|not|never|always|has|have|does|can|cannot)\b", re.I)
_ANALOGY = re.compile(r"\b(?:(?:is|are|it's|acts?|works?)(?: \w+){0,2} like|as if|just as)\b", re.I)
_SUPPOSITION = re.compile(
    r"\b(?:if|suppose|imagine|picture|say|let's|take|consider|would|example|instance)\b|=", re.I
)
_CLAUSE = re.compile(
    r"(.+?)(?:[;:] | ?— ?|, (?:and|but|so|which is why|because|since|while|whereas|yet) |\.?$)"
)


@dataclass(frozen=True, slots=True)
class Claim:
    sentence: int
    text: str
    denied: bool
    """The response calls it false."""
    bearing: float
    """From 0 for an aside to 1 for a sentence on the source's own matter."""
    closeness: float
    leeway: float
    """In log-odds. An analogy, or a sentence far from the source, takes more to refute."""
    nearest: str
    """The source sentence that bears on it most."""
    premise: str
    """The few that bear on it most, in the source's order."""
    fair_premise: str
    """For a second look: with what the response has just said, which a pronoun or a case may
    rest on, and without the source's numbers if the claim supposes its own."""
    clauses: tuple["Claim", ...] = ()


def claims_of(
    source: Source, response: Response, stances: list[Stance], errors: list[QuantityError]
) -> list[Claim]:
    """`errors` that are not certain are claims however far they are from the source."""
    doubted = {e.sentence: e.source_sentence for e in errors if e.confidence < CERTAIN}
    claims = []
    for index, stance in enumerate(stances):
        # Shared words count too, or a claim could be buried in talk of something else.
        shared = len(response.stems[index] & source.holders.keys())
        bearing = response.closeness[index] + 0.03 * min(shared, 5)
        nearness = response.similarity[index] + response.overlap[index]
        if (rival := doubted.get(index)) is not None:
            nearness[rival], bearing = np.inf, _FULL_BEARING
        elif bearing <= _LEAST_BEARING or not _is_claim(response, index):
            continue
        if len(stance.text.split()) < _FEWEST_WORDS:
            continue
        nearest = fair = list(np.argsort(-nearness, kind="stable")[:_PREMISE_SENTENCES])
        if rival is None and _is_new_case(source, response, index):
            fair = [i for i in nearest if not any(map(is_number, source.words[i]))]
        setting = _setting(response, stances, index)
        claim = Claim(
            sentence=index,
            text=stance.text,
            denied=stance.denied,
            bearing=float(ramp(bearing, _LEAST_BEARING, _FULL_BEARING)),
            closeness=float(response.closeness[index]),
            leeway=float(0.8 * ramp(response.closeness[index], 0.6, 0.45))
            + 1.5 * bool(_ANALOGY.search(stance.text)),
            nearest=source.sentences[nearest[0]],
            premise=_passage(source, nearest),
            fair_premise=f"{_passage(source, fair)} {setting}".strip(),
        )
        if fair is nearest and not stance.denied:
            clauses = _clauses(source, claim, response.similarity[index], setting)
            claim = replace(claim, clauses=tuple(clauses))
        claims.append(claim)
    return claims


def _clauses(source: Source, claim: Claim, similarity: Scores, setting: str) -> Iterator[Claim]:
    """Each with a premise of its own. The second look has the rest of the sentence up to it."""
    parts = list(_CLAUSE.finditer(claim.text))
    for part in parts if len(parts) > 1 else ():
        words = tokens(part[1])
        overlap = source.overlap(content_stems(words))
        if len(words) <= _FEWEST_WORDS or not overlap.any():
            continue
        nearest = np.argsort(-similarity - 3 * overlap, kind="stable")[: _PREMISE_SENTENCES - 1]
        premise = _passage(source, list(nearest))
        before = claim.text[: part.start()] or setting
        yield replace(
            claim,
            text=f"{part[1][0].upper()}{part[1][1:]}.",
            leeway=claim.leeway + _LEEWAY_OF_A_CLAUSE,
            nearest=source.sentences[nearest[0]],
            premise=premise,
            fair_premise=f"{premise} {before}".strip(),
        )


def _passage(source: Source, sentences: Sequence[int]) -> str:
    return " ".join(source.sentences[index] for index in sorted(sentences))


def _setting(response: Response, stances: list[Stance], index: int) -> str:
    """The sentence before, unless it only says the claim first and so would vouch for it."""
    if index == 0 or not stances[index - 1].text or stances[index - 1].denied:
        return ""
    stems = response.stems[index]
    if len(stems & response.stems[index - 1]) > 0.75 * len(stems):
        return ""
    return stances[index - 1].text.rstrip(".:") + "."


def _is_new_case(source: Source, response: Response, index: int) -> bool:
    """Whether the sentence supposes or works out numbers of its own."""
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
