"""Fits the chance that a sentence is false, for each kind of evidence and main model."""

from dataclasses import replace

import numpy as np

from benchmarks.corpus import GOOD
from scripts.grader_fit import Case, Fit, Sentence
from tutorium.explanation.truth.local import signals_of

DOUBTED = 0.15  # of the sentences of good answers, which the main model then reads
# Of good answers. Keys are for RL, where a false alarm teaches a model to drop what is sound.
FALSE_ALARMS = {"passage": 0.04, "key": 0.03}
HARD = 0.27  # more than DOUBTED, since the screen has seen these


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
            odds = {x: self.odds(x, role) for x in doubted if not x.is_quoted}
            worst = [max(odds.get(x, -10.0) for x in case.sentences) for case in self.good]
            self.fit.set_threshold(head, worst, FALSE_ALARMS[self.evidence])
            found = [x in odds and self.odds(x, role) > 0 for x in self.sentences if x.is_false]
            print(f"{head} finds {np.mean(found):.0%} of the false sentences")
        doubt = f"doubt.{self.evidence}"
        self.fit.shipped.heads[doubt] = {"screen": 1.0, "bias": 0.0}
        self.fit.set_threshold(doubt, [self.odds(x, "screen") for x in self.usual], DOUBTED)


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


def fit_truth(fit: Fit, truths: list[Truth], tuned: list[Case]) -> None:
    doubted = [truth.doubted() for truth in truths]
    closely = [sentence for group in (hard_sentences(fit, tuned), *doubted) for sentence in group]
    fit.read("large", closely)
    states = [(x.passage, x.claim.readings["large"].state, x.is_false) for x in closely]
    fit.probe("large.false", states)
    for truth, sentences in zip(truths, doubted, strict=True):
        truth.fit_heads(sentences)
