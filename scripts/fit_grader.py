"""Fit the grader's probes and heads to corpus/train, and write fitted.json.

    python -m scripts.fit_grader DATA --cache FILE

It needs scikit-learn. The models' readings take about 70 CPU-minutes once, and the fit two. To
save time, only two passages in five are read whole. Of the others it reads what is hollow, each
edit, and the sentence that the edit replaced. Heads are fitted to probes that had not seen the
passage, so they trust a probe no more than it deserves.
"""

import json
import random
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from benchmarks.corpus import GOOD, HOLLOW, Answer, load_answers
from benchmarks.grading import parser_for, remembering
from tutorium.explanation.assessment import Assessment
from tutorium.explanation.backends import load_models
from tutorium.explanation.claims import Claim, claims_of, read
from tutorium.explanation.fitted import WEIGHTS_FILE, Fitted, Signals
from tutorium.explanation.guards.own_words import paraphrase_signals
from tutorium.explanation.guards.substance import hollow_signals
from tutorium.explanation.metrics.entailment_chain import flow_signals
from tutorium.explanation.response import Response, analyse_response
from tutorium.explanation.scales import log_odds
from tutorium.explanation.sense import sense_of
from tutorium.explanation.source import Source, analyse_source
from tutorium.explanation.text.markup import Page, read_page
from tutorium.explanation.text.stances import Stance
from tutorium.explanation.truth.local import CLOSE_VIEWS, KEY_VIEWS, signals_of
from tutorium.explanation.truth.verdicts import Verdicts
from tutorium.support.progress import progress_bar

FOLDS = 5
PROBE_PENALTY = 700.0
HEAD_PENALTY = 3.0
DOUBTED = 0.15  # of the sentences of good answers, which the main model then reads
FALSE_ALARMS = 0.06  # of good answers
SHUFFLES = 3
TRUE = ("follows", "beyond", "example", "new_example", "empty")
CREDIT = "Fitted to corpus/train, whose answers are model-written and model-labelled."


@dataclass(eq=False)
class Sentence:
    """One of a passage's distinct sentences, with its readings."""

    passage: str
    kind: str  # of the first answer that has it
    label: str
    claim: Claim
    is_reported: bool
    is_edit: bool = False  # or what an edit replaced


@dataclass(eq=False)
class Case:
    answer: Answer
    source: Source
    response: Response
    sentences: list[Sentence]


def is_whole(passage: str) -> bool:
    return zlib.crc32(passage.encode()) % 5 < 2


def fold_of(passage: str) -> int:
    return zlib.crc32(passage[::-1].encode()) % FOLDS


def logistic(rows: np.ndarray, labels: Sequence[bool], penalty: float) -> np.ndarray:
    """The weights of the columns as they are, and then the bias."""
    rows = rows.astype(np.float32)
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 1e-6
    model = LogisticRegression(C=1 / penalty, max_iter=300, tol=1e-3).fit(
        (rows - mean) / spread, labels
    )
    weights = model.coef_[0].astype(float) / spread
    return np.append(weights, model.intercept_[0] - weights @ mean)


class Fit:
    def __init__(self, answers: list[Answer], models) -> None:
        self.models = models
        self.shipped = Fitted()
        # Each has probes that did not see its fold, and all share the heads.
        self.folds = [Fitted({}, self.shipped.heads) for _ in range(FOLDS)]
        self.sentences: dict[tuple[str, str], Sentence] = {}
        self._fit_embedder(answers)
        self.cases = list(self._cases(answers))

    def unseen(self, passage: str) -> Fitted:
        return self.folds[fold_of(passage)]

    def probe(self, name: str, examples: Iterable[tuple[str, np.ndarray, bool]]) -> None:
        passages, states, labels = map(np.array, zip(*examples, strict=True))
        folds, guesses = np.array([*map(fold_of, passages)]), np.zeros(len(labels))
        for number, fitted in enumerate(self.folds):
            held = folds == number
            fitted.probes[name] = logistic(states[~held], labels[~held], PROBE_PENALTY)
            guesses[held] = fitted.probe(name, states[held])
        self.shipped.probes[name] = logistic(states, labels, PROBE_PENALTY)
        report(name, labels, guesses)

    def head(self, name: str, examples: Iterable[tuple[Signals, bool]]) -> None:
        signals, labels = zip(*examples, strict=True)
        names = sorted(set.intersection(*map(set, signals)))
        rows = np.array([[each[x] for x in names] for each in signals], float)
        weights = logistic(rows, labels, HEAD_PENALTY)
        self.shipped.heads[name] = dict(zip([*names, "bias"], map(float, weights), strict=True))
        report(name, labels, rows @ weights[:-1])

    def read(self, role: str, sentences: Iterable[Sentence], views: Sequence[str]) -> None:
        model = self.models.screen if role == "screen" else self.models.nli
        claims = [sentence.claim for sentence in sentences]
        with progress_bar(f"{role}: {', '.join(views)}", len(claims), "sentence") as progress:
            for claim in claims:
                read(model, role, [claim], views)
                progress.update()

    def assessment(self, case: Case) -> Assessment:
        """With nothing false in it."""
        fitted, nothing = self.unseen(case.answer.passage.id), np.zeros(len(case.response.words))
        by_text = {text: x.claim for x in case.sentences for _, text in x.claim.pairs["passage"]}
        texts = [part.statement for part in case.response.sentences]
        claims = [replace(by_text[x], sentence=n) for n, x in enumerate(texts) if x in by_text]
        sense = sense_of(case.response, claims, fitted)
        verdicts = Verdicts("passage", nothing, nothing, None, ())
        return Assessment(case.source, case.response, sense, verdicts, fitted)

    def analysed(self, page: Page, source: Source) -> Response:
        vectors = self.models.embedder.embed([part.statement for part in page.sentences])
        return analyse_response(page, vectors.astype(float), source)

    def _fit_embedder(self, answers: list[Answer]) -> None:
        labels = {
            (answer.passage.id, part.statement): answer.label(part.span)
            for answer in answers
            if not answer.edited
            for part in read_page(answer.text).sentences
            if part.kind == "prose"
        }
        vectors = self.models.embedder.embed([text for _, text in labels])
        for role in ("example", "empty"):
            examples = zip(labels.items(), vectors, strict=True)
            self.probe(f"embedder.{role}", [(x, row, role in it) for ((x, _), it), row in examples])

    def _cases(self, answers: list[Answer]) -> Iterable[Case]:
        sources: dict[str, Source] = {}
        written: dict[int, Case] = {}
        for answer in answers:
            name = answer.passage.id
            if name not in sources:
                request = answer.request(with_key=True)
                sources[name] = analyse_source(request, self.models.embedder, self.shipped)
            case = Case(
                answer, sources[name], self.analysed(read_page(answer.text), sources[name]), []
            )
            for claim in claims_of(case.source, case.response):
                part = case.response.sentences[claim.sentence]
                sentence = Sentence(
                    name,
                    answer.kind,
                    answer.label(part.span),
                    claim,
                    case.response.stances[claim.sentence] is Stance.REPORTED,
                )
                case.sentences.append(self.sentences.setdefault((name, part.statement), sentence))
            if answer.edited:
                for sentence in {*case.sentences} ^ {*written[id(answer.edited)].sentences}:
                    sentence.is_edit = True
            else:
                written[id(answer)] = case
                yield case


def report(name: str, labels: Sequence[bool], guesses: np.ndarray) -> None:
    print(f"{name}: AUC {roc_auc_score(labels, guesses):.3f}, {sum(labels)} of {len(labels)}")


def states(
    sentences: Iterable[Sentence],
    role: str,
    is_it: Callable[[Sentence], bool],
    *,
    of_misconceptions: bool = False,
) -> list:
    return [
        (sentence.passage, reading.state, is_it(sentence))
        for sentence in sentences
        for (reader, view), reading in sentence.claim.readings.items()
        if reader == role and (view == "misconception") == of_misconceptions
    ]


def fit_sense(fit: Fit) -> None:
    """The probes for what kind of thing a sentence says, and the heads for whole answers."""
    cases = [
        x
        for x in fit.cases
        if is_whole(x.answer.passage.id) or x.answer.kind in (*HOLLOW, "sample")
    ]
    in_cases = {sentence for case in cases for sentence in case.sentences}
    sentences = [x for x in fit.sentences.values() if x.is_edit or x in in_cases]
    fit.read("screen", sentences, ["passage"])
    sound = [x for x in sentences if x.label in TRUE]
    plain = [x for x in sentences if x.label != "false"]
    fit.probe("screen.muddled", states(plain, "screen", lambda x: x.label == "muddled"))
    fit.probe("screen.empty", states(sentences, "screen", lambda x: x.label == "empty"))
    fit.probe("screen.example", states(sound, "screen", lambda x: "example" in x.label))
    taught = [x for x in sound if x.kind in (*GOOD, "no_example", "paraphrase")]
    fit.probe("screen.restates", states(taught, "screen", lambda x: x.kind == "paraphrase"))

    def of_kinds(*kinds: str) -> list[tuple[Case, Assessment]]:
        return [(case, fit.assessment(case)) for case in cases if case.answer.kind in kinds]

    good, paraphrases = of_kinds(*GOOD, "no_example"), of_kinds("paraphrase")
    rng = random.Random(0)

    def shuffled(case: Case) -> Assessment:
        parts = tuple(rng.sample(case.response.sentences, len(case.response.sentences)))
        return fit.assessment(replace(case, response=fit.analysed(Page(parts, 0), case.source)))

    groups = [(good + paraphrases, False), (of_kinds(*HOLLOW), True)]
    fit.head("hollow", [(hollow_signals(x), it) for group, it in groups for _, x in group])
    copies = [x for case, own in paraphrases for x in (own, own, shuffled(case))]
    groups = [([x for _, x in good], False), (copies, True)]
    fit.head("paraphrase", [(paraphrase_signals(x), it) for group, it in groups for x in group])
    jumbles = [(flow_signals(shuffled(case)), False) for case, _ in good for _ in range(SHUFFLES)]
    fit.head("flow", jumbles + [(flow_signals(x), True) for _, x in good] * SHUFFLES)


def fit_truth(fit: Fit) -> None:
    good = [x for x in fit.cases if is_whole(x.answer.passage.id) and x.answer.kind in GOOD]
    in_good = {sentence for case in good for sentence in case.sentences}
    sentences = [
        x
        for x in fit.sentences.values()
        if (x.is_edit or x in in_good) and x.label != "muddled" and "facts" in x.claim.pairs
    ]

    def is_false(sentence: Sentence) -> bool:
        return sentence.label == "false"

    def signals(sentence: Sentence, evidence: str, *roles: str) -> dict[str, float]:
        """Those that the grader would have, with that evidence and those models."""
        views = {"screen": ["passage", *CLOSE_VIEWS[evidence]], "large": CLOSE_VIEWS[evidence]}
        readings = {
            (role, view): reading
            for role in ("screen", *roles)
            for (reader, view), reading in sentence.claim.readings.items()
            if reader == role.replace("other", "large") and view in views[reader]
        }
        found = signals_of(replace(sentence.claim, readings=readings), fit.unseen(sentence.passage))
        keyed = ("near a", "misconception")
        return {
            x: v for x, v in found.items() if evidence == "key" or not any(k in x for k in keyed)
        }

    def odds(head: str, sentence: Sentence, *roles: str) -> float:
        evidence = head.partition(".")[2]
        return float(log_odds(fit.shipped.head(head, signals(sentence, evidence, *roles))))

    def fit_probes(role: str) -> None:
        fit.probe(f"{role}.false", states(sentences, role, is_false))
        fit.probe(
            f"{role}.misconception", states(sentences, role, is_false, of_misconceptions=True)
        )

    def set_threshold(head: str, values: Iterable[float], share: float) -> None:
        fit.shipped.heads[head]["bias"] -= float(np.quantile(list(values), 1 - share))

    fit.read("screen", sentences, KEY_VIEWS)
    fit_probes("screen")
    usual = [sentence for sentence in sentences if sentence in in_good]
    doubted = {}
    for evidence, views in CLOSE_VIEWS.items():
        screen, doubt = f"screen.{evidence}", f"doubt.{evidence}"
        fit.head(screen, [(signals(x, evidence), is_false(x)) for x in sentences])
        fit.shipped.heads[doubt] = dict(fit.shipped.heads[screen])
        set_threshold(doubt, (odds(doubt, x) for x in usual), DOUBTED)
        doubted[evidence] = {x for x in sentences if odds(doubt, x) > 0}
        edits = [x for x in sentences if x.is_edit and (evidence == "key" or is_whole(x.passage))]
        fit.read("large", [x for x in edits + usual if x in doubted[evidence]], views)
    fit_probes("large")
    for evidence, views in CLOSE_VIEWS.items():
        closely = [x for x in sentences if ("large", views[0]) in x.claim.readings]
        false = [x for x in sentences if is_false(x) and (evidence == "key" or is_whole(x.passage))]
        for role in ("screen", "large", "other"):
            head, roles = f"{role}.{evidence}", [role] * (role != "screen")
            if roles:
                fit.head(head, [(signals(x, evidence, role), is_false(x)) for x in closely])
            read = set(usual) if role == "screen" else doubted[evidence] & set(usual)
            read -= {x for x in read if x.is_reported}
            worst = [[odds(head, x, *roles) for x in case.sentences if x in read] for case in good]
            set_threshold(head, (max(each, default=-10.0) for each in worst), FALSE_ALARMS)
            found = [x for x in false if x in doubted[evidence] and odds(head, x, *roles) > 0]
            print(f"  finds {len(found) / len(false):.0%} of the false sentences")


def save(fitted: Fitted) -> None:
    def short(value: float) -> float:
        return float(f"{value:.5g}")

    heads = {x: {n: short(v) for n, v in head.items()} for x, head in sorted(fitted.heads.items())}
    probes = [
        f"  {json.dumps(x)}: {json.dumps([*map(short, row)])}" for x, row in fitted.probes.items()
    ]
    readable = json.dumps({"credit": CREDIT, "heads": heads}, indent=1).removesuffix("\n}")
    text = readable + ',\n "probes": {\n' + ",\n".join(probes) + "\n }\n}\n"
    WEIGHTS_FILE.write_text(text, encoding="utf-8")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("data", type=Path, nargs="?", help="without it, only bundled passages")
    options = parser.parse_args()
    fit = Fit(load_answers("train", options.data), remembering(load_models(), options.cache))
    fit_sense(fit)
    fit_truth(fit)
    save(fit.shipped)


if __name__ == "__main__":
    main()
