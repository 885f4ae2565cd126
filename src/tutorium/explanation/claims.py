"""Which sentences claim something about the source, and what each is to be read against."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tutorium.explanation.quantities import CERTAIN, QuantityError
from tutorium.explanation.response import Response
from tutorium.explanation.scales import ramp
from tutorium.explanation.source import Source
from tutorium.explanation.stances import Stance
from tutorium.explanation.words import is_number

# A sentence further than this from the source is an aside, which the source cannot refute.
_LEAST_BEARING = 0.44
_FULL_BEARING = 0.5
# With only two, the sentence that refutes a claim was left out one time in six.
_PREMISE_SENTENCES = 4
_FEWEST_WORDS = 3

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
        claims.append(
            Claim(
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
        )
    return claims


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
