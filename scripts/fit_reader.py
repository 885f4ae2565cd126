"""Fit dialogue-env's reader, and write its weights. It needs scikit-learn.

    python -m scripts.fit_reader DIALOGUES --cache outputs.db

DIALOGUES holds mrbench.jsonl, bridge.jsonl and mistakes.jsonl. Their held-out folds are not used.
"""

import argparse
import hashlib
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
    without_solutions,
)
from scripts.fit_ratings import Blocks, fit_ratings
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


def listed(name: str) -> Iterator[tuple[str, str]]:
    """Each entry of a file beside this one, with the act under which it stands."""
    act = ""
    for line in Path(__file__).with_name(name).read_text("utf-8").splitlines():
        if line.startswith("["):
            act = line.strip("[]")
        elif line and not line.startswith("#"):
            yield from ((entry, act) for entry in line.split(" | "))


def real_acts(sets: dict[str, list[Row]]) -> Iterator[tuple[str, str, float]]:
    """Real tutors' questions need no label to be questions."""
    labels = dict(listed("real_acts.txt"))
    messages = [row["reply"] for row in sets["mrbench"]]
    messages += [message for message, _, _ in teachers_questions(sets["mistakes"])]
    for text in dict.fromkeys(x.text for message in messages for x, _ in split_clauses(message)):
        if act := labels.get(hashlib.sha256(text.encode()).hexdigest()[:8]):
            yield text, act, 0.5
        elif text.endswith("?") and "question" not in text:
            yield text, "ask", 0.3


def written_acts() -> Iterator[tuple[str, str, float]]:
    """A clause, its act and its weight."""
    random = Random(0)
    for text, act in listed("tutor_acts.txt"):
        if "{" not in text:
            yield text, act, 1.0
            yield text.lower().rstrip(".!?"), act, 0.5
    # Every act is said of the same problems, so that a clause's subject tells nothing of its act.
    frames = [(text, act) for text, act in listed("tutor_acts.txt") if "{" in text]
    for episode in episodes(120):
        step = random.choice(episode.problem.steps)
        result = "$" * step.is_money + digits(random.choice(episode.problem.results))
        claim = f"{step.before.removesuffix('$')}{result}{step.after}".rstrip(".")
        amount = f"{result}{step.after}".rstrip(".")
        topic = f"the number of{step.after.rstrip('.')}" if step.after.strip(".") else "the cost"
        for frame, act in random.sample(frames, 7):
            text = frame.format(claim=claim[0].lower() + claim[1:], amount=amount, topic=topic)
            yield text[0].upper() + text[1:], act, 0.4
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


def read_replies(sets: dict[str, list[Row]], reader: Reader) -> tuple[list[Row], Blocks]:
    """A reply that has a solution is read without it too, as users may have none."""
    given = exchanges(sets)
    rows, blocks = [], []
    for row in [*given, *without_solutions(given)]:
        exchange = Exchange(**row)
        if found := read_exchange(exchange, reader):
            rows.append(row | {"shows_working": exchange.shows_working})
            blocks.append(found[1])
    return rows, {name: np.array([each[name] for each in blocks]) for name in blocks[0]}


def fit(sets: dict[str, list[Row]], models: CachedModels) -> Weights:
    random = Random(0)
    examples = (*written_acts(), *real_acts(sets))
    acts = ((text, ACTS.index(act), weight) for text, act, weight in examples)
    uses = [
        (form.format(n=random.randint(3, 300), things=things), form in BUILDING, 1.0)
        for form in QUESTIONING + BUILDING
        for things in random.sample(THINGS, 3)
    ]
    weights = {"acts": fit_clauses(acts, models, 20), "builds_on": fit_clauses(uses, models, 5)}
    weights["steps"] = fit_steps(sets["mistakes"], Reader(models, weights=weights))
    return weights | fit_ratings(*read_replies(sets, Reader(models, weights=weights)))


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
