"""Fits what tells sense from nonsense, and an explanation from a paraphrase or a jumble."""

import random
from dataclasses import replace

from benchmarks.corpus import GOOD, HOLLOW, Answer
from scripts.grader_fit import Case, Fit
from tutorium.explanation.assessment import Assessment
from tutorium.explanation.guards.own_words import paraphrase_signals
from tutorium.explanation.guards.substance import hollow_signals
from tutorium.explanation.metrics.entailment_chain import flow_signals
from tutorium.explanation.sense import sense_signals
from tutorium.explanation.text.markup import Page, read_page

NONSENSE_ALARMS = 0.02  # of good answers
SOUND_OR_MUDDLED = (*GOOD, *HOLLOW, "sample", "muddled_sentence", "true_twin")
SHUFFLES = 3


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
    copies = [x for case, own in paraphrases for x in (own, own, own, shuffled(case))]
    groups = [([x for _, x in good], False), (copies, True)]
    fit.head("paraphrase", [(paraphrase_signals(x), it) for group, it in groups for x in group])
    jumbles = [(flow_signals(shuffled(case)), False) for case, _ in good for _ in range(SHUFFLES)]
    fit.head("flow", jumbles + [(flow_signals(x), True) for _, x in good] * SHUFFLES)
