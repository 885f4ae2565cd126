"""Fits the ranker of concepts to corpus/terms.toml.

python -m scripts.fit_concepts DATA
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.concepts import Labelled, load_terms
from tutorium.explanation.concepts.candidates import collect, signals_by_key
from tutorium.explanation.concepts.cues import cues_of
from tutorium.explanation.concepts.mentions import identity
from tutorium.explanation.concepts.phrases import Phrase, Sentence, find_phrases, read_sentences
from tutorium.explanation.concepts.ranking import WEIGHTS_FILE
from tutorium.explanation.concepts.signals import signals_of
from tutorium.explanation.text.markup import read_source

FEWEST_PASSAGES = 6  # that have a signal, so that no weight is one subject's word
FOLDS = 3
INVERSE_PENALTY = 0.15
CUE_SCALE = 4.0
LEAST_WEIGHT = 0.05
WEAK_CUES = {"subject", "generic", "qualified"}

Rows = list[tuple[dict[str, float], bool]]


def fit(passages: list[Labelled]) -> dict[str, dict[str, float]]:
    read = [read_sentences(read_source(passage.text)) for passage in passages]
    uses = [_uses(*each) for each in zip(passages, read, strict=True)]
    candidates: Rows = []
    # Candidates are fitted on uses that are scored as those of an unseen passage will be.
    for fold in range(FOLDS):
        weights = _fit_uses([rows for at, rows in enumerate(uses) if at % FOLDS != fold])
        for passage, sentences in zip(passages[fold::FOLDS], read[fold::FOLDS], strict=True):
            for key, held in signals_by_key(collect(sentences, weights), len(sentences)).items():
                candidates.append((held, key in passage.terms))
    return {"candidate": _regression(candidates), **_fit_uses(uses)}


def _uses(passage: Labelled, sentences: list[Sentence]) -> dict[str, Rows]:
    """A term is taken to be defined at its first cue, or else where it first is."""
    phrases = [x for at, sentence in enumerate(sentences) for x in find_phrases(sentence, at)]
    terms = [x for x in phrases if identity(x.text) in passage.terms]
    whole = [x for x in terms if not any(_holds(other, x) for other in terms)]
    defining = {}
    for phrase in sorted(whole, key=lambda x: not set(cues_of(x)) - WEAK_CUES):
        if passage.terms[identity(phrase.text)]:
            defining.setdefault(identity(phrase.text), phrase)
    signals = [dict.fromkeys(signals_of(phrase), 1.0) for phrase in phrases]
    return {
        head: [
            (held, any(phrase is x for x in chosen))
            for phrase, held in zip(phrases, signals, strict=True)
        ]
        for head, chosen in (("use", whole), ("definition", defining.values()))
    }


def _holds(outer: Phrase, inner: Phrase) -> bool:
    is_within = outer.start <= inner.start and inner.end <= outer.end
    return outer is not inner and outer.number == inner.number and is_within


def _fit_uses(passages: list[dict[str, Rows]]) -> dict[str, dict[str, float]]:
    spread = Counter(x for each in passages for x in {x for held, _ in each["use"] for x in held})
    heads = {}
    for head in passages[0]:
        common = [
            ({x: _scale(x) for x in signals if spread[x] >= FEWEST_PASSAGES}, label)
            for each in passages
            for signals, label in each[head]
        ]
        weights = {x: round(w * _scale(x), 2) for x, w in _regression(common).items()}
        heads[head] = {x: weight for x, weight in weights.items() if abs(weight) >= LEAST_WEIGHT}
    return heads


def _scale(signal: str) -> float:
    """Cues hold in any book, so the penalty spares them more than it does single words."""
    return CUE_SCALE if signal.startswith(("cue", "clean", "cut")) else 1.0


def _regression(rows: Rows) -> dict[str, float]:
    table = DictVectorizer()
    signals = table.fit_transform([signals for signals, _ in rows])
    model = LogisticRegression(C=INVERSE_PENALTY, max_iter=1000).fit(signals, [y for _, y in rows])
    weights = dict(zip(table.feature_names_, model.coef_[0], strict=True))
    weights["bias"] = weights.get("bias", 0.0) + model.intercept_[0]
    return {name: round(float(weight), 2) for name, weight in weights.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds explanations/")
    weights = fit(load_terms(parser.parse_args().data))
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=0, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    main()
