"""A fit of the grader in progress: the corpus as the grader reads it, and folds by passage."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.corpus import Answer
from scripts.fitted_file import logistic
from tutorium.explanation.assessment import Assessment
from tutorium.explanation.claims import Claim, claims_of, read
from tutorium.explanation.fitted import Fitted, Signals, shipped
from tutorium.explanation.response import Response, analyse_response, embedded
from tutorium.explanation.sense import sense_of
from tutorium.explanation.source import Source, analyse_source
from tutorium.explanation.text.markup import Page, read_page
from tutorium.explanation.text.stances import Stance
from tutorium.explanation.truth.verdicts import Verdicts
from tutorium.support.progress import progress_bar

FOLDS = 5
PROBE_PENALTY = 500.0
HEAD_PENALTY = 3.0
EVIDENCE = ("key", "passage")


@dataclass(eq=False)
class Sentence:
    """One of a passage's distinct sentences, with its readings by one kind of evidence."""

    passage: str
    label: str
    claim: Claim
    is_quoted: bool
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
                is_quoted = response.stances[claim.sentence] is Stance.QUOTED
                sentence = Sentence(name, label, claim, is_quoted)
                case.sentences.append(sentences.setdefault((name, claim.text), sentence))
            if answer.edited:
                for sentence in {*case.sentences} ^ {*written[answer.edited].sentences}:
                    sentence.is_edit = sentence.label != "muddled"
            written[answer] = case
        return list(written.values()), list(sentences.values())


def report(name: str, labels: Sequence[bool], guesses: np.ndarray) -> None:
    print(f"{name}: AUC {roc_auc_score(labels, guesses):.3f}, {sum(labels)} of {len(labels)}")


def read_once(fit: Fit, answers: list[Answer]) -> list[Case]:
    """Each by one kind of evidence."""
    groups = {it: [x for x in answers if one_evidence(x.passage.id) == it] for it in EVIDENCE}
    return [case for evidence, group in groups.items() for case in fit.cases(group, evidence)[0]]
