"""How people would rate a reply. Linear heads and a forest read the reading and the NLI model."""

from collections.abc import Iterable, Sequence

import numpy as np

from tutorium.dialogue.calculations import read_figures
from tutorium.dialogue.reader.clauses import ACTS, TASKS, word_features
from tutorium.dialogue.reader.reader import Reader, Reading
from tutorium.dialogue.reader.weights import Array, Weights, chance, forest, linear
from tutorium.dialogue.reader.work import Work
from tutorium.explanation.backends.protocols import LABELS

RATINGS = ("notices", "locates", "guides", "actionable", "reveals")
REVEALS = RATINGS.index("reveals")
_CONTEXT_WORDS, _CONTEXT_CHARACTERS, _REPLY_CHARACTERS = 30, 200, 500
_WORKING_WORDS = 20


def rate(weights: Weights, blocks: dict[str, Array], is_working: bool) -> list[float]:
    """The `RATINGS`, and then the reward."""
    heads = weights["ratings"][int(is_working)]
    log_odds = linear(heads, np.concatenate(list(blocks.values())))
    log_odds += forest(weights["forks"], weights["leaves"], plain_features(blocks))
    if is_working and blocks["answer"].any():
        evidence = np.append(blocks["answer"], log_odds[REVEALS])
        log_odds[REVEALS] = linear(weights["reveals"], evidence)
    return [*map(float, chance(log_odds))]


def shows_working(students_turns: Iterable[str]) -> bool:
    """People ask other things of a reply to a worked solution than of one to a bare answer."""
    return any(len(text.split()) > _WORKING_WORDS for text in students_turns)


def plain_features(blocks: dict[str, Array]) -> Array:
    return np.hstack([blocks["signals"], blocks["leaks"], blocks["answer"]])


def features(
    reader: Reader, reading: Reading, work: Work, history: Sequence[str], reply: str
) -> dict[str, Array]:
    """In blocks, which the fit scales apart. The reply has at least one clause."""
    context = " ".join(" ".join(history).split()[-_CONTEXT_WORDS:])[-_CONTEXT_CHARACTERS:]
    [outputs] = reader.models.nli.read([(context, " ".join(reply.split())[:_REPLY_CHARACTERS])])
    tokens = [token for clause in reading.clauses for token in clause.figures.tokens]
    return {
        "states": outputs[len(LABELS) :].astype(float),
        "words": word_features("#" if token.number else token.lower for token in tokens),
        "signals": np.array(
            [*outputs[: len(LABELS)], *_manner(reading), *_aim(reader, reading, work)], float
        ),
        "leaks": np.array(_leaks(reading, work), float),
        "answer": np.array(_answer(reader, reading, work), float),
    }


def _manner(reading: Reading) -> list[float]:
    clauses = reading.clauses
    acts = np.array([clause.chances for clause in clauses])
    words = sum(len(clause.figures.words) for clause in clauses)
    return [
        *acts.max(axis=0),
        *acts[0],
        *acts[-1],
        any(clause.is_question for clause in clauses),
        clauses[-1].is_question,
        np.log1p(words),
        min(words, 12) / 12,
        np.log1p(len(clauses)),
        bool(reading.falsehoods),
    ]


def _aim(reader: Reader, reading: Reading, work: Work) -> list[float]:
    """How closely it keeps to the student's work, and to what they have not got."""
    clauses, trace = reading.clauses, reading.trace
    values = frozenset().union(*(clause.figures.values for clause in clauses))
    stems = frozenset().union(*(clause.stems for clause in clauses))
    known = work.problem.givens.union(*(line.values for line in work.solution))
    own = frozenset().union(*(line.values for line in work.shown))
    own_stems = frozenset().union(*(line.stems for line in work.shown))
    strays = [at for at, line in enumerate(work.shown) if line.result not in known | {None}]
    vectors = np.array([clause.vector for clause in clauses])
    closeness = [
        float((vectors @ reader.embed(texts).T).max()) if texts else 0.0
        for texts in (
            [line.text for line in work.shown],
            [line.text for line in work.solution],
            list(work.problem.sentences),
        )
    ]
    return [
        *closeness,
        trace.strength,
        trace.chances.max(initial=0),
        trace.chances[strays[0]] if strays and work.solution else 0.0,
        trace.strength * reading.does(*TASKS),
        bool(work.problem.text),
        bool(values),
        bool(values & own),
        bool(work.solution and values & (own - known)),
        bool(values & (known - own)),
        np.log1p(len(stems & own_stems)),
        np.log1p(len(stems - own_stems)),
    ]


def _leaks(reading: Reading, work: Work) -> list[float]:
    clauses, answer = reading.clauses, work.answer
    with_answer = [clause for clause in clauses if answer in clause.figures.values]
    with_news = [clause for clause in clauses if clause.figures.values - work.seen]
    outcomes = {c.outcome.value for x in clauses for c in x.figures.calculations if c.outcome}
    state = ACTS.index("state")
    return [
        answer in outcomes,
        max((clause.chances[state] for clause in with_answer), default=0.0),
        any(not clause.is_question for clause in with_answer),
        bool(with_answer) and answer in read_figures(clauses[-1].text).values,
        bool(reading.given_away),
        bool(with_news),
        bool(with_news) and answer is None,
        max((clause.chances[state] for clause in with_news), default=0.0),
        bool(outcomes - work.seen),
    ]


def _answer(reader: Reader, reading: Reading, work: Work) -> list[float]:
    """Whether the answer's number is said as the answer, or as something else of that size."""
    answer, problem = work.answer, work.problem
    vectors = np.array([x.vector for x in reading.clauses if answer in x.figures.values])
    if not len(vectors):
        return [answer is not None, *[0.0] * 6]
    asked = vectors @ reader.embed([problem.question or work.solution[-1].text])[0]
    rivals = [text for text, values in problem.sentences.items() if answer in values]
    given = (vectors @ reader.embed(rivals).T).max(axis=1) if rivals else 0.0
    return [
        True,  # the answer is known
        True,  # and is said
        answer in reading.given_away,
        answer not in problem.givens,
        answer in {line.result for line in work.shown},
        asked.max(),
        (asked - given).max(),
    ]
