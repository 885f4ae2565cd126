"""Finding the statements that bear most on a sentence, by meaning and by shared words."""

from collections import defaultdict
from collections.abc import Sequence, Set

import numpy as np

from tutorium.explanation.scales import Scores
from tutorium.explanation.text.tokens import tokens
from tutorium.explanation.text.words import content_stems


class Index:
    def __init__(self, texts: Sequence[str], vectors: Scores) -> None:
        self.texts, self.vectors = tuple(texts), vectors
        holders = defaultdict(list)
        for number, text in enumerate(texts):
            for stem in sorted(content_stems(tokens(text))):
                holders[stem].append(number)
        self.holders = dict(holders)
        """For each stem of a content word, the texts that hold it."""

    def overlap(self, stems: Set[str]) -> Scores:
        """The share of `stems` that each text holds. One that many hold counts less."""
        row = [0.0] * len(self.texts)
        for held in sorted(stems & self.holders.keys()):
            for number in (holders := self.holders[held]):
                row[number] += 1 / len(holders)
        shares: Scores = np.array(row) / max(len(stems), 1)
        return shares

    def nearest(self, vector: Scores, stems: Set[str], count: int) -> list[int]:
        """The nearest first."""
        nearness = self.vectors @ vector + self.overlap(stems)
        return [*map(int, (-nearness).argsort(kind="stable")[:count])]

    def passage(self, numbers: Sequence[int]) -> str:
        return " ".join(self.texts[number] for number in sorted(numbers))

    def recalled(self, said: Set[str]) -> Scores:
        """For each text, the share of its content words whose stems are `said`, as in `overlap`."""
        found, held = [0.0] * len(self.texts), [0.0] * len(self.texts)
        for stem, holders in self.holders.items():
            for number in holders:
                found[number] += (stem in said) / len(holders)
                held[number] += 1 / len(holders)
        shares: Scores = np.array(found) / np.maximum(held, 1e-9)
        return shares
