"""Stand-ins for the grader's models that go by words alone, so tests need no download."""

import zlib
from functools import cache

import numpy as np

from tutorium.explanation.fitted import shipped
from tutorium.explanation.text.tokens import tokens
from tutorium.explanation.text.words import content_stems

DIMENSIONS = 384
NEGATIONS = {"not", "never", "no", "cannot"}
EXAMPLE_WORDS = {"example", "imagine", "suppose"}
VAGUE_WORDS = {"relates", "involves"}
SURE = 14.0


class WordEmbedder:
    """Texts are alike as far as they share content words."""

    def embed(self, texts):
        rows = np.zeros((len(texts), DIMENSIONS), np.float32)
        for row, text in zip(rows, texts, strict=True):
            for stem in content_stems(tokens(text)) or {text}:
                row[zlib.crc32(stem.encode(errors="replace")) % DIMENSIONS] += 1
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)


class WordNli:
    """A hypothesis made of the premise's words is entailed, unless only one of them is negated.

    Its hidden state is one that the shipped probes read as what the words say.
    """

    def __init__(self, role="screen"):
        self.role, self.pairs = role, []

    def read(self, pairs):
        self.pairs += pairs
        return np.array([self._row(*map(tokens, pair)) for pair in pairs], np.float32)

    def _row(self, premise, hypothesis):
        stems, known = content_stems(hypothesis), content_stems(premise)
        bears = len(stems & known) >= 0.5 * len(stems)
        is_false = bears and bool(NEGATIONS & set(hypothesis) - set(premise))
        chances = (0.001, 0.001, 0.998) if is_false else (0.98, 0.01, 0.01)
        says = {
            "false": is_false,
            "muddled": VAGUE_WORDS & set(hypothesis) or len(stems) > max(5, len(hypothesis) - 1),
            "empty": not stems & known,
            "example": EXAMPLE_WORDS & set(hypothesis),
            "restates": stems <= known,
        }
        says["confused"] = says["muddled"]
        names, inverse, biases = _probes(self.role)
        odds = np.array([SURE if says[name] else -SURE for name in names])
        odds *= [1 if bears or name != "false" else 0.3 for name in names]
        return np.append(chances if bears else (0.01, 0.98, 0.01), inverse @ (odds - biases))


@cache
def _probes(role):
    rows = {name: row for name, row in shipped().probes.items() if name.startswith(role)}
    weights = np.array(list(rows.values()))
    return (
        [name.partition(".")[2] for name in rows],
        np.linalg.pinv(weights[:, :-1]),
        weights[:, -1],
    )


class FakeModels:
    def __init__(self, main_role):
        self.main_role, self.device = main_role, None
        self.screen = WordNli()
        self.nli = self.screen if main_role == "screen" else WordNli("large")
        self.embedder = WordEmbedder()
        self.revisions = dict.fromkeys(("nli", "screen", "embedder"), "words")


def fake_models(main_role="screen"):
    """For `Grader(fake_models())`."""
    return FakeModels(main_role)
