"""Fit dialogue-env's reader, and write its weights. It needs scikit-learn.

    python -m scripts.fit_reader DIALOGUES --cache outputs.db

DIALOGUES holds mrbench.jsonl, bridge.jsonl and mistakes.jsonl. Their held-out folds are not used.
"""

import argparse
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random

import numpy as np
from safetensors.numpy import save_file
from scipy.optimize import minimize
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from benchmarks.dialogue_data import (
    HELD_OUT,
    CachedModels,
    Row,
    exchanges,
    load,
    teachers_questions,
)
from scripts.fit_ratings import fit_ratings
from tutorium.dialogue import DialogueEpisode, Problems, Reader
from tutorium.dialogue.calculations import read_figures
from tutorium.dialogue.reader import clauses
from tutorium.dialogue.reader.clauses import ACTS, TASKS, act_features, split_clauses
from tutorium.dialogue.reader.tracing import LEAD_INS, Tracer
from tutorium.dialogue.reader.weights import WEIGHTS_FILE, Array, Weights, softmax
from tutorium.dialogue.reader.work import Work
from tutorium.dialogue.replies import Exchange, read_exchange
from tutorium.dialogue.terms import digits

CREDIT = (
    "Fitted to model-written text, and to MRBench (Maurya et al., 2025; CC BY-SA 4.0), Bridge "
    "(Wang et al., 2024; MIT) and the marked mistakes of Daheim et al. (2024; CC BY-SA 4.0)"
)
# Model-written. These question a result, and those below take it as given.
QUESTIONING = (
    "How did you get {n}?",
    "Where does the {n} come from?",
    "Check your {n} again.",
    "Is {n} right?",
    "Does {n} {things} sound reasonable?",
    "Can there really be {n} {things}?",
    "You got {n} {things}.",
    "What does the {n} represent?",
    "Explain how you found {n} {things}.",
    "Why is it {n}?",
    "The {n} isn't right.",
    "Look at the line that gives {n}.",
    "Are you sure about the {n} {things}?",
    "How did you work out that there are {n} {things}?",
    "Could the total be as much as {n}?",
    "Your answer was {n}.",
    "Walk me through how you reached {n}.",
    "What does {n} count?",
    "Which numbers did you use to make {n}?",
    "Recompute the {n}.",
    "That gave you {n}, which seems odd.",
)
BUILDING = (
    "What should you do with the {n}?",
    "What should you multiply {n} by?",
    "What happens to the {n} next?",
    "You have {n} {things} so far.",
    "Now that you have {n} {things}, what comes next?",
    "How can you use the {n} {things}?",
    "Should you add to {n} or take away from it?",
    "The {n} {things} are shared equally.",
    "Starting from {n}, how many {things} are left?",
    "What else has to be added to the {n}?",
    "If there are {n} {things}, how many does each one get?",
    "The {n} already covers the {things}.",
    "Why did you divide the {n}?",
    "Where did you use your {n}?",
    "What needs to come off the {n} {things}?",
    "With {n} {things}, what is the cost?",
    "We know there are {n} {things}.",
    "How do you turn {n} {things} into the total?",
    "Why did you subtract from {n}?",
    "After the {n}, which operation fits?",
    "Split the {n} into groups.",
)
POINTERS = (
    "Why did you work out {sum}?",
    "You wrote {sum} = {result}. Is that what the problem says?",
    "Look again at this line: {line} Does it fit the story?",
    "What do {inputs} stand for here?",
    "The problem says: {source} How does your working show that?",
)
THINGS = ("eggs", "minutes", "dollars", "pupils", "metres", "boxes", "days", "litres", "pages")


def episodes(count: int) -> Iterator[DialogueEpisode]:
    problems = Problems(split="train")
    return (DialogueEpisode(problems, seed) for seed in range(count))


def act_examples(mrbench: list[Row]) -> Iterator[tuple[str, str, float]]:
    """A clause, its act and its weight. Real tutors' questions need no label to be questions."""
    random, act = Random(0), ""
    for line in Path(__file__).with_name("tutor_acts.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            act = line.strip("[]")
        elif line and not line.startswith("#"):
            for text in line.split(" | "):
                yield text, act, 1.0
                yield text.lower().rstrip(".!?"), act, 0.5
    real = (figures.text for row in mrbench for figures, _ in split_clauses(row["reply"]))
    questions = [text for text in dict.fromkeys(real) if text.endswith("?")]
    yield from ((text, "ask", 0.3) for text in questions if "question" not in text)
    advice = "check mistake step add subtract multiply divide units think why total error".split()  # noqa: SIM905
    for episode in episodes(120):
        problem = episode.problem
        *story, question = problem.sentences
        yield question, "ask", 0.3
        yield random.choice(story), "state", 0.3
        yield random.choice(episode.work().solution).text, "state", 0.3
        words = sorted({word for word in re.findall(r"\w+", problem.text) if len(word) > 3})
        numbers = [digits(value) for value in sorted({*problem.givens, *problem.results})]
        for pool in (words, numbers, words + numbers + advice, advice):
            chosen = random.sample(pool, random.randint(2, min(len(pool), 12)))
            text = random.choice((" ", ", ")).join(chosen) + random.choice(("", ".", "?", "?"))
            yield text, "list", 0.5


def fit_clauses(
    examples: Iterable[tuple[str, int, float]], models: CachedModels, strength: float
) -> Array:
    """From each clause's text, class and weight."""
    texts, labels, weights = zip(*examples, strict=True)
    figures = [read_figures(text) for text in texts]
    vectors = models.embed([each.text for each in figures])
    features = csr_array(np.array([*map(act_features, figures, vectors)]))
    model = LogisticRegression(C=strength, max_iter=200).fit(features, labels, weights)
    return np.column_stack([model.coef_, model.intercept_]).squeeze()


def pointing_questions() -> Iterator[tuple[str, Work, int]]:
    """Questions that name a step exactly, which real teachers' do too seldom to learn from."""
    random = Random(0)
    for episode in episodes(400):
        work = episode.work()
        at = random.randrange(len(work.shown))
        line, sum_ = work.shown[at], work.shown[at].calculation
        if not (sum_ and line.result):
            continue
        earlier = [x.result for x in work.shown[:at] if x.result in sum_.operands]
        form = random.choice(random.choice((POINTERS, QUESTIONING, *[BUILDING] * bool(earlier))))
        yield form.format(
            n=digits(earlier[-1] if form in BUILDING else line.result),
            things="of them",
            result=digits(line.result),
            sum=read_figures(line.text).text[sum_.start : sum_.end].partition(" =")[0],
            line=line.text,
            inputs=" and ".join(map(digits, sum_.operands)),
            source=work.places[at].source.text or line.text,
        ), work, at  # fmt: skip


def fit_steps(mistakes: list[Row], reader: Reader) -> Array:
    """A conditional logit over the steps of each solution."""
    cases = []
    for message, work, place in [*teachers_questions(mistakes), *pointing_questions()]:
        read = clauses.read_clauses(message, reader.models.embedder, reader.weights)
        tracer = Tracer(work, reader.embed, reader.weights)
        tasks, leads = (
            [c for c in read if c.act in acts and tracer.anchor(c)] for acts in (TASKS, LEAD_INS)
        )
        cases.append((tracer.evidence(tasks, leads), place))

    def loss(weights: Array) -> float:
        """A teacher often asks about another step than the one that was marked."""
        chances = [0.8 * softmax(x @ weights)[place] + 0.2 / len(x) for x, place in cases]
        return float(0.05 * weights @ weights - np.log(chances).sum())

    count = cases[0][0].shape[1]
    return minimize(loss, np.ones(count), bounds=[(0, None)] * count).x


def fit(sets: dict[str, list[Row]], models: CachedModels) -> Weights:
    random = Random(0)
    acts = ((text, ACTS.index(act), weight) for text, act, weight in act_examples(sets["mrbench"]))
    uses = [
        (form.format(n=random.randint(3, 300), things=things), form in BUILDING, 1.0)
        for form in QUESTIONING + BUILDING
        for things in random.sample(THINGS, 3)
    ]
    weights = {"acts": fit_clauses(acts, models, 20), "builds_on": fit_clauses(uses, models, 5)}
    weights["steps"] = fit_steps(sets["mistakes"], Reader(models, weights=weights))
    reader = Reader(models, weights=weights)
    read = [(row, read_exchange(Exchange(**row), reader)) for row in exchanges(sets)]
    rows, blocks = zip(*((row, found[1]) for row, found in read if found), strict=True)
    stacked = {name: np.array([each[name] for each in blocks]) for name in blocks[0]}
    return weights | {"ratings": fit_ratings(list(rows), stacked)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path, default=":memory:")
    options = parser.parse_args()
    sets = {
        name: [row for row in rows if row["fold"] not in HELD_OUT]
        for name, rows in load(options.data).items()
    }
    weights = fit(sets, CachedModels(options.cache))
    stored = {name: np.ascontiguousarray(array, np.float32) for name, array in weights.items()}
    save_file(stored, WEIGHTS_FILE, {"credit": CREDIT})
    WEIGHTS_FILE.chmod(0o644)


if __name__ == "__main__":
    main()
