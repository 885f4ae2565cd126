"""A tutor's message as clauses, each with the act that it performs."""

import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from tutorium.dialogue.calculations import Figures, read_figures
from tutorium.dialogue.reader.weights import Array, Weights, chance, linear, softmax
from tutorium.explanation.backends.protocols import Embedder
from tutorium.explanation.text.markup import read_page
from tutorium.explanation.text.wordlists import FUNCTION_WORDS
from tutorium.explanation.text.words import content_stems

ACTS = (
    "ask",  # a question or a task
    "goal",  # the same, about what the problem asks for
    "approve",  # the answer is right
    "credit",  # a part is right
    "blame",  # something is wrong
    "quote",  # what the student did
    "suppose",  # an example or an estimate
    "state",
    "chat",
    "list",  # words or numbers that make no sentence
)
TASKS = ("ask", "goal")
PRAISE = ("approve", "credit")
_BUCKETS = 2048
_BREAK = re.compile(
    r"; |(?<=[a-z]): |, (?=but |however\b|and (?:wh|how\b))| ?— ?|(?<=[a-z]{2}) [-–] (?=[A-Za-z])"
)
_QUESTION = re.compile(r"\?\W*$")
_SIGN_WORDS = {
    "+": r"add(?:s|ed|ing|ition)?|plus", "-": r"subtract\w*|minus|t(?:ake|aking|ook) away",
    "*": r"multipl\w+", "/": r"divi[ds]\w+",
}  # fmt: skip


@dataclass(frozen=True)
class Clause:
    figures: Figures
    span: tuple[int, int]  # of its sentence, in the message
    vector: Array
    chances: Array  # of the `ACTS`
    builds_on: float  # the chance that it takes a result as given, and asks what comes of it

    @property
    def text(self) -> str:
        return self.figures.text

    @property
    def act(self) -> str:
        return ACTS[int(self.chances.argmax())]

    @property
    def is_question(self) -> bool:
        return bool(_QUESTION.search(self.text))

    @cached_property
    def stems(self) -> frozenset[str]:
        return content_stems(self.figures.words)

    @property
    def signs(self) -> set[str]:
        """The operations that it names."""
        named = _SIGN_WORDS.items()
        return {sign for sign, form in named if re.search(rf"\b(?:{form})\b", self.text.lower())}


def read_clauses(message: str, embedder: Embedder, weights: Weights) -> list[Clause]:
    found = split_clauses(message)
    vectors = embedder.embed([figures.text for figures, _ in found]).astype(float)
    clauses = []
    for (figures, span), vector in zip(found, vectors, strict=True):
        features = act_features(figures, vector)
        acts = softmax(linear(weights["acts"], features))
        builds_on = float(chance(linear(weights["builds_on"], features)))
        clauses.append(Clause(figures, span, vector, acts, builds_on))
    return clauses


def split_clauses(message: str) -> list[tuple[Figures, tuple[int, int]]]:
    return [
        (read_figures(text), sentence.span)
        for sentence in read_page(message).sentences
        for text in _BREAK.split(sentence.text)
        if any(map(str.isalnum, text))
    ]


def act_features(figures: Figures, vector: Array) -> Array:
    """What it means, which words it has in which order, and how like a sentence it is."""
    words = ["#" if token.number else token.lower for token in figures.tokens]
    shape = [
        bool(_QUESTION.search(figures.text)),
        2 * np.mean([word in FUNCTION_WORDS for word in words]),
        words.count("#") / len(words),
        words.count(",") / len(words),
        min(len(words), 20) / 20,
    ]
    return np.concatenate([vector, word_features(words), shape])


def word_features(words: Iterable[str]) -> Array:
    """Single words and pairs, hashed into a vector of length 1."""
    marked = ["<", *words]
    counts = np.zeros(_BUCKETS)
    for gram in {*marked, *map(" ".join, pairwise(marked))}:
        counts[zlib.crc32(gram.encode(errors="replace")) % _BUCKETS] += 1
    return counts / np.linalg.norm(counts)
