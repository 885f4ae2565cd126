"""Fit the grader's heads, and the probes of its other models, and write fitted.json.

    python -m scripts.fit_grader DATA --cache FILE [--tune]

It needs scikit-learn. The models' readings take about 100 CPU-minutes once, and the fit one. With
--tune, `scripts.tune_screen` runs first. Heads are fitted on passages that the screen was not tuned
on, to probes that had not seen the passage, so they trust neither more than it deserves.
"""

import random
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.corpus import GOOD, HOLLOW, Answer, load_answers, tuned_and_held
from benchmarks.grading import parser_for, remembering
from scripts.fitted_file import logistic, save
from tutorium.explanation.assessment import Assessment
from tutorium.explanation.backends import load_models
from tutorium.explanation.claims import Claim, claims_of, read
from tutorium.explanation.fitted import Fitted, Signals, shipped
from tutorium.explanation.guards.own_words import paraphrase_signals
from tutorium.explanation.guards.substance import hollow_signals
from tutorium.explanation.metrics.entailment_chain import flow_signals
from tutorium.explanation.response import Response, analyse_response, embedded
from tutorium.explanation.sense import sense_of, sense_signals
from tutorium.explanation.source import Source, analyse_source
from tutorium.explanation.text.markup import Page, read_page
from tutorium.explanation.text.stances import Stance
from tutorium.explanation.truth.local import signals_of
from tutorium.explanation.truth.verdicts import Verdicts
from tutorium.support.progress import progress_bar

FOLDS = 5
PROBE_PENALTY = 500.0
HEAD_PENALTY = 3.0
DOUBTED = 0.15  # of the sentences of good answers, which the main model then reads
FALSE_ALARMS = 0.04  # of good answers, so that nine in ten pass when all else is counted too
NONSENSE_ALARMS = 0.01  # of good answers
HARD = 0.27  # more than DOUBTED, since the screen has seen these
SOUND_OR_MUDDLED = (*GOOD, *HOLLOW, "sample", "muddled_sentence", "true_twin")
SHUFFLES = 3
EVIDENCE = ("key", "passage")


@dataclass(eq=False)
class Sentence:
    """One of a passage's distinct sentences, with its readings by one kind of evidence."""

    passage: str
    label: str
    claim: Claim
    is_reported: bool
    is_edit: bool = False  # or what an edit replaced

    @property
    def is_false(self) -> bool:
        return self.label == "false"


@dataclass(eq=False)
class Case:
    answer: Answer
    source: Source
    response: Response
    sentences: list[Sentence]


def one_evidence(passage: str) -> str:
    """For what is read only once."""
    return "passage" if zlib.crc32(passage.encode() * 2) % 3 == 0 else "key"


def fold_of(passage: str) -> int:
    return zlib.crc32(passage[::-1].encode()) % FOLDS


class Fit:
    def __init__(self, models) -> None:
        self.models = models
        tuned = {name: row for name, row in shipped().probes.items() if name.startswith("screen")}
        self.shipped = Fitted(dict(tuned))
        # Each has probes that did not see its fold, and all share the heads.
        self.folds = [Fitted(dict(tuned), self.shipped.heads) for _ in range(FOLDS)]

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
        names = sorted(signals[0])
        rows = np.array([[each[x] for x in names] for each in signals], float)
        weights = logistic(rows, labels, HEAD_PENALTY)
        self.shipped.heads[name] = dict(zip([*names, "bias"], map(float, weights), strict=True))
        report(name, labels, rows @ weights[:-1])

    def set_threshold(self, head: str, values: Iterable[float], share: float) -> None:
        self.shipped.heads[head]["bias"] -= float(np.quantile(list(values), 1 - share))

    def read(self, role: str, sentences: Iterable[Sentence]) -> None:
        model = self.models.screen if role == "screen" else self.models.nli
        claims = [sentence.claim for sentence in sentences]
        with progress_bar(role, len(claims), "sentence") as progress:
            for start in range(0, len(claims), 20):
                read(model, role, part := claims[start : start + 20])
                progress.update(len(part))

    def assessment(self, case: Case) -> Assessment:
        """With nothing false in it."""
        nothing = np.zeros(len(case.response.words))
        by_text = {sentence.claim.text: sentence.claim for sentence in case.sentences}
        texts = [part.statement for part in case.response.sentences]
        claims = [replace(by_text[x], sentence=n) for n, x in enumerate(texts) if x in by_text]
        sense = sense_of(case.response, claims, self.unseen(case.answer.passage.id))
        verdicts = Verdicts(case.source.evidence, nothing, nothing, None, ())
        return Assessment(case.source, case.response, sense, verdicts, self.shipped)

    def analysed(self, page: Page, source: Source) -> Response:
        return analyse_response(page, embedded([page], self.models.embedder), source)

    def cases(self, answers: list[Answer], evidence: str) -> tuple[list[Case], list[Sentence]]:
        """The answers, and their distinct sentences."""
        sources, written, sentences = {}, {}, {}
        for answer in answers:
            name = answer.passage.id
            if name not in sources:
                request = answer.request(with_key=evidence == "key")
                sources[name] = analyse_source(request, self.models.embedder, self.shipped)
            response = self.analysed(read_page(answer.text), sources[name])
            case = Case(answer, sources[name], response, [])
            for claim in claims_of(case.source, response):
                label = answer.label(response.sentences[claim.sentence].span)
                is_reported = response.stances[claim.sentence] is Stance.REPORTED
                sentence = Sentence(name, label, claim, is_reported)
                case.sentences.append(sentences.setdefault((name, claim.text), sentence))
            if answer.edited:
                for sentence in {*case.sentences} ^ {*written[answer.edited].sentences}:
                    sentence.is_edit = sentence.label != "muddled"
            written[answer] = case
        return list(written.values()), list(sentences.values())


def report(name: str, labels: Sequence[bool], guesses: np.ndarray) -> None:
    print(f"{name}: AUC {roc_auc_score(labels, guesses):.3f}, {sum(labels)} of {len(labels)}")


def fit_source(fit: Fit, answers: list[Answer]) -> None:
    """The probes that tell which of a passage's own sentences only illustrate, or say nothing."""
    labels = {
        (answer.passage.id, part.statement): answer.label(part.span)
        for answer in answers
        if not answer.edited and answer.kind != "statements"
        for part in read_page(answer.text).sentences
        if part.kind == "prose"
    }
    vectors = fit.models.embedder.embed([text for _, text in labels])
    for role in ("example", "empty"):
        examples = zip(labels.items(), vectors, strict=True)
        fit.probe(f"embedder.{role}", [(x, row, role in it) for ((x, _), it), row in examples])


def fit_nonsense(fit: Fit, tuned: list[Case], held: list[Case]) -> None:
    """A small model's false sentences are seldom near misses, so they count as confused."""
    labels, signals = {}, {}
    held = [case for case in held if case.answer.kind in SOUND_OR_MUDDLED]
    cases = held + [x for x in tuned if x.answer.kind in SOUND_OR_MUDDLED and not x.answer.edited]
    for case in cases:
        labels |= {x: x.label in ("muddled", "false") for x in case.sentences}
    fit.read("screen", labels)
    # Its true sentences come twice, so that its manner alone tells less.
    samples = [case for case in cases if case.answer.kind == "sample"]
    again = [x for case in samples for x in case.sentences if x.label == "follows"]
    states = [(x.passage, x.claim.readings["screen"].state, labels[x]) for x in [*labels, *again]]
    fit.probe("screen.confused", states)

    for case in held + samples:
        if claims := [sentence.claim for sentence in case.sentences]:
            columns = sense_signals(claims, fit.unseen(case.answer.passage.id))
            for at, sentence in enumerate(case.sentences):
                signals.setdefault(sentence, {name: row[at] for name, row in columns.items()})
    fit.head("muddled", [(signals[x], labels[x]) for x in [*signals, *again]])
    odds = {sentence: float(fit.shipped.odds("muddled", row)) for sentence, row in signals.items()}
    worst = [max(map(odds.get, case.sentences)) for case in held if case.answer.kind in GOOD]
    fit.shipped.heads["nonsense"] = {"muddled": 1.0, "bias": 0.0}
    fit.set_threshold("nonsense", worst, NONSENSE_ALARMS)


def fit_whole_answers(fit: Fit, cases: list[Case]) -> None:
    def of_kinds(*kinds: str) -> list[tuple[Case, Assessment]]:
        chosen = [case for case in cases if case.answer.kind in kinds]
        fit.read("screen", [sentence for case in chosen for sentence in case.sentences])
        return [(case, fit.assessment(case)) for case in chosen]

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


class Truth:
    """The heads for one kind of evidence."""

    def __init__(self, fit: Fit, evidence: str, cases: list[Case], sentences: list[Sentence]):
        self.fit, self.evidence = fit, evidence
        self.good = [case for case in cases if case.answer.kind in GOOD]
        self.usual = {sentence for case in self.good for sentence in case.sentences}
        self.sentences = [x for x in sentences if x.is_edit or x in self.usual]

    def signals(self, sentence: Sentence, role: str) -> dict[str, float]:
        """Those that the grader would have with that main model. The large stands in for others."""
        readings = {
            x: sentence.claim.readings[x.replace("other", "large")] for x in ("screen", role)
        }
        claim = replace(sentence.claim, readings=readings)
        return signals_of(claim, self.fit.unseen(sentence.passage))

    def odds(self, sentence: Sentence, role: str) -> float:
        head = f"{role}.{self.evidence}"
        return float(self.fit.shipped.odds(head, self.signals(sentence, role)))

    def doubted(self) -> list[Sentence]:
        fit = self.fit
        fit.read("screen", self.sentences)
        screen = f"screen.{self.evidence}"
        fit.head(screen, [(self.signals(x, "screen"), x.is_false) for x in self.sentences])
        least = np.quantile([self.odds(x, "screen") for x in self.usual], 1 - DOUBTED)
        return [sentence for sentence in self.sentences if self.odds(sentence, "screen") > least]

    def fit_heads(self, doubted: list[Sentence]) -> None:
        for role in ("screen", "large", "other"):
            head = f"{role}.{self.evidence}"
            if role != "screen":
                self.fit.head(head, [(self.signals(x, role), x.is_false) for x in doubted])
            odds = {x: self.odds(x, role) for x in doubted if not x.is_reported}
            worst = [max(odds.get(x, -10.0) for x in case.sentences) for case in self.good]
            self.fit.set_threshold(head, worst, FALSE_ALARMS)
            found = [x in odds and self.odds(x, role) > 0 for x in self.sentences if x.is_false]
            print(f"{head} finds {np.mean(found):.0%} of the false sentences")
        doubt = f"doubt.{self.evidence}"
        self.fit.shipped.heads[doubt] = {"screen": 1.0, "bias": 0.0}
        self.fit.set_threshold(doubt, [self.odds(x, "screen") for x in self.usual], DOUBTED)


def read_once(fit: Fit, answers: list[Answer]) -> list[Case]:
    """Each by one kind of evidence."""
    groups = {it: [x for x in answers if one_evidence(x.passage.id) == it] for it in EVIDENCE}
    return [case for evidence, group in groups.items() for case in fit.cases(group, evidence)[0]]


def hard_sentences(fit: Fit, cases: list[Case]) -> list[Sentence]:
    """Of the screen's own passages: each edit and its original, and what else it doubts most."""
    edits = list({x: 0 for case in cases for x in case.sentences if x.is_edit})
    good = (x for case in cases if case.answer.kind in GOOD for x in case.sentences)
    others = {x: None for x in good if not x.is_edit}
    fit.read("screen", others)
    states = np.array([sentence.claim.readings["screen"].state for sentence in others])
    doubts = fit.shipped.probe("screen.false", states)
    least = np.quantile(doubts, 1 - HARD)
    return edits + [x for x, doubt in zip(others, doubts, strict=True) if doubt > least]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("data", type=Path, nargs="?", help="without it, only bundled passages")
    parser.add_argument("--tune", action="store_true", help="tune the screen first")
    options = parser.parse_args()
    if options.tune:
        from scripts.tune_screen import tune_screen

        tune_screen(options)
    fit = Fit(remembering(load_models(), options.cache))
    tuned, held = tuned_and_held(load_answers("train", options.data))
    fit_source(fit, tuned + held)
    cases = {evidence: fit.cases(held, evidence) for evidence in EVIDENCE}
    once = [x for it in EVIDENCE for x in cases[it][0] if one_evidence(x.answer.passage.id) == it]
    seen = read_once(fit, tuned)
    fit_nonsense(fit, seen, once)
    fit_whole_answers(fit, once)
    truths = [Truth(fit, evidence, *cases[evidence]) for evidence in EVIDENCE]
    doubted = [truth.doubted() for truth in truths]
    closely = [sentence for group in (hard_sentences(fit, seen), *doubted) for sentence in group]
    fit.read("large", closely)
    states = [(x.passage, x.claim.readings["large"].state, x.is_false) for x in closely]
    fit.probe("large.false", states)
    for truth, sentences in zip(truths, doubted, strict=True):
        truth.fit_heads(sentences)
    save(fit.shipped)


if __name__ == "__main__":
    main()
