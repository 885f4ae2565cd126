"""Stand-ins for the grader's models that go by words alone, so tests need no download."""

import zlib

import numpy as np

from tutorium.explanation.words import content_stems, tokens

DIMENSIONS = 384
NEGATIONS = {"not", "never", "no", "cannot"}


class WordEmbedder:
    """Texts are alike as far as they share content words."""

    def embed(self, texts):
        rows = np.zeros((len(texts), DIMENSIONS), np.float32)
        for row, text in zip(rows, texts, strict=True):
            for stem in content_stems(tokens(text)) or {text}:
                row[zlib.crc32(stem.encode()) % DIMENSIONS] += 1
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)


class WordNli:
    """A hypothesis made of the premise's words is entailed, unless it adds a negation."""

    def __init__(self):
        self.pairs = []

    def predict(self, pairs):
        self.pairs += pairs
        return np.array([self._judge(*map(tokens, pair)) for pair in pairs], np.float32)

    def _judge(self, premise, hypothesis):
        stems = content_stems(hypothesis)
        if len(stems & content_stems(premise)) < 0.5 * len(stems):
            return 0.01, 0.98, 0.01
        negated = NEGATIONS & set(hypothesis) - set(premise)
        return (0.001, 0.001, 0.998) if negated else (0.98, 0.01, 0.01)


class FakeModels:
    def __init__(self):
        self.nli = WordNli()
        self.screen = None
        self.embedder = WordEmbedder()
        self.revisions = {"nli": "words", "embedder": "words"}


def fake_models():
    """For `Grader(fake_models())`."""
    return FakeModels()
