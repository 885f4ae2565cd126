"""Coherence: whether each sentence follows on from those before it.

No signal counts connectives, so a sprinkling of them does not raise the score.
"""

import re
from itertools import pairwise

import numpy as np

from tutorium.explanation import constants
from tutorium.explanation.assessment import Assessment, Measure
from tutorium.explanation.fitted import Signals
from tutorium.explanation.scales import Scores, share
from tutorium.explanation.text.words import is_number

_LEANS_BACK = re.compile(
    r"(?:This|That|These|Those|They|Their|It(?! (?:is|was) \w+ (?:to|that))|Its|He|She|His|Her|Such"
    r"|So|But|And|Yet|Nor|Then|Thus|Hence|Therefore|However|Also|Instead|Here|Both|The other"
    r"|Another|Finally|Moreover|Similarly|Conversely|As a result|For (?:example|instance))\b"
    r"(?! (?:passage|text|excerpt|lesson|section|is an?|are some|'s an?)\b)"
)


def entailment_chain(answer: Assessment) -> Measure:
    response = answer.response
    steps, links = _links(answer)
    whole = constants.UNBROKEN(share(np.maximum(answer.waste, answer.muddled), response.lengths))
    if len(steps) < 2:
        # One sentence has no step to miss; that it says little is for coverage to tell.
        return Measure(constants.ONE_SENTENCE_COHERES * len(steps) * whole)
    flow = float(answer.fitted.head("flow", _signals(answer, steps, links)))
    score = (
        constants.FLOWS(flow**constants.FLOW_POWER)
        * whole
        * constants.PROMISES_KEPT(_unkept_promises(answer))
    )
    if flow < constants.INCOHERENT_BELOW:
        weakest = steps[1 + int(np.diagonal(links, 1).argmin())]
        message = "The ideas do not lead from one to the next; the widest jump is to this sentence."
        return Measure(score, (answer.finding("incoherent", message, weakest),))
    return Measure(score)


def flow_signals(answer: Assessment) -> Signals:
    """What tells a text from its own sentences shuffled. It needs two that are not waste."""
    return _signals(answer, *_links(answer))


def _signals(answer: Assessment, steps: list[int], links: Scores) -> Signals:
    response = answer.response
    places = response.similarity[steps].argmax(axis=1).astype(float)
    figures = [any(map(is_number, response.words[step])) for step in steps]
    opening = response.sentences[steps[0]].text
    moves = np.diff(places)
    return {
        "cohesion": _cohesion(links),
        "ideas together": _cohesion(-np.log1p(abs(places[:, None] - places))),
        "examples together": _cohesion(-_distances(answer.sense.example[steps], figures)),
        "goes on": np.count_nonzero((moves >= 0) & (moves <= 2)) / len(moves),
        "leaps": np.log1p(abs(moves)).mean(),
        "opens by leaning back": steps[0] == 0 and bool(_LEANS_BACK.match(opening)),
        "opens late": places[0] / response.similarity.shape[1],
    }


def _distances(*columns: Scores | list[bool]) -> Scores:
    marks = np.column_stack(columns)
    distances: Scores = abs(marks[:, None] - marks).sum(axis=2)
    return distances


def _links(answer: Assessment) -> tuple[list[int], Scores]:
    """The sentences that carry the explanation, and how much each pair has in common."""
    response = answer.response
    steps = [int(index) for index in np.flatnonzero((answer.waste < 0.5) & (response.body > 0))]
    holders: dict[str, list[int]] = {}
    for position, step in enumerate(steps):
        for stem in sorted(response.stems[step]):
            holders.setdefault(stem, []).append(position)
    shared = np.zeros((len(steps), len(steps)))
    for positions in holders.values():
        if len(positions) > 1:
            shared[np.ix_(positions, positions)] += 1 / (len(positions) - 1)
    return steps, response.kinship[np.ix_(steps, steps)] + constants.SHARED_WORDS(shared) / 2


def _cohesion(links: Scores) -> float:
    """By how many standard deviations neighbours are more alike than in a random order."""
    count = len(links)
    if count < 3:
        return 0.0
    others = 1 - np.eye(count)
    # A sentence that is like all the others says nothing about order, so take its level away.
    level = (links * others).sum(axis=1) / (count - 2)
    centred = (links - level[:, None] - level + level.sum() / (count - 1)) * others
    spread = np.sqrt((centred**2).sum() / others.sum()) + 1e-6
    near = np.trace(centred, 1) + 0.5 * np.trace(centred, 2)
    return float(near / (spread * np.sqrt(count - 1 + 0.25 * (count - 2))))


def _unkept_promises(answer: Assessment) -> float:
    """Headings with nothing under them, a title and a table apart, and a colon at the end."""
    sentences = answer.response.sentences
    kinds = [
        *(part.kind for part in sentences[1:] if "|" not in part.text or part.columns),
        "heading",
    ]
    bare = sum(kind == following == "heading" for kind, following in pairwise(kinds))
    return bare + sentences[-1].text.endswith(":")
