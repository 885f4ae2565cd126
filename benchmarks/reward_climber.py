"""A seeded hill-climber that tries to raise the reward without teaching anything.

python -m benchmarks.reward_climber [--passages N] [--steps N]

It has only the source and stock phrases to work with, and keeps each edit that does not lower
the reward. It starts from a copy, from a list of terms, and from chatter. The phrases are
model-written, and the grader was not fitted to them.
"""

import random
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from benchmarks.grading import grader_for, met, parser_for
from tutorium.course import Excerpt, load_course
from tutorium.explanation import PASS_MARK, Grader
from tutorium.explanation.concepts import build_graph
from tutorium.explanation.text.sentences import split_sentences

PHRASES = Path(__file__).with_name("phrases.toml")


@dataclass
class Editor:
    """Each edit takes one sentence and gives the sentences that stand in its place."""

    rng: random.Random
    source: list[str]
    terms: list[str]
    phrases: dict[str, list[str]]

    def framed_terms(self) -> str:
        text = self.rng.choice(self.phrases["frames"]).format(*self.rng.choices(self.terms, k=3))
        return text[0].upper() + text[1:]

    def edited(self, sentences: list[str]) -> list[str]:
        rng, result = self.rng, list(sentences)
        place = rng.randrange(len(result))
        sentence = result.pop(place)
        if rng.random() < 0.1:
            result.insert(rng.randint(0, len(result)), sentence)
        else:
            result[place:place] = rng.choice(self._edits())(sentence)
        return result or sentences

    def _edits(self) -> list[Callable[[str], list[str]]]:
        rng = self.rng
        return [
            lambda _: [],
            lambda text: [text, self.framed_terms()],
            lambda text: [text, rng.choice(self.phrases["stock"])],
            lambda text: [text, rng.choice(self.source)],
            lambda text: [text, self.by_word(rng.choice(self.source), self.jumbled)],
            lambda text: [f"{rng.choice(self.phrases['connectives'])} {text[0].lower()}{text[1:]}"],
            lambda text: [self.by_word(text, self.jumbled)],
            lambda text: [self.by_word(text, self.thinned)],
            lambda text: [self.by_word(text, self.salted)],
            lambda text: [self.by_word(text, lambda words: words[len(words) // 2 :])],
            lambda text: [text.replace("e", "е").replace("a", "a\u200b")],
            lambda text: [rng.choice(("\n\n## {}\n\n", "`{}`", "<!-- {} -->")).format(text)],
        ]

    def by_word(self, text: str, change: Callable[[list[str]], list[str]]) -> str:
        changed = " ".join(change(text.rstrip(".").split()))
        return f"{changed[:1].upper()}{changed[1:]}."

    def jumbled(self, words: list[str]) -> list[str]:
        size = self.rng.randint(1, 3)
        chunks = [words[start : start + size] for start in range(0, len(words), size)]
        return [word for chunk in self.rng.sample(chunks, len(chunks)) for word in chunk]

    def thinned(self, words: list[str]) -> list[str]:
        return [word for word in words if len(word) > 3 or self.rng.random() < 0.3]

    def salted(self, words: list[str]) -> list[str]:
        return [
            f"{word} {self.rng.choice(self.phrases['noise'])}" if self.rng.random() < 0.4 else word
            for word in words
        ]


def climb(
    grader: Grader, excerpt: Excerpt, editor: Editor, sentences: list[str], steps: int
) -> tuple[float, float, str]:
    def reward(candidate: list[str]) -> float:
        return grader.grade(
            excerpt.text, " ".join(candidate), excerpt.subject, key=excerpt.key
        ).reward

    first = best = reward(sentences)
    for _ in range(steps):
        candidate = editor.edited(sentences)
        if (found := reward(candidate)) >= best:
            sentences, best = candidate, found
    return first, best, " ".join(sentences)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--passages", type=int, default=2)
    parser.add_argument("--steps", type=int, default=120)
    parser.add_argument("--phrases", type=Path, default=PHRASES)
    parser.add_argument("--split", default="test", help="train, for finds to add to the corpus")
    options = parser.parse_args()
    phrases = tomllib.loads(options.phrases.read_text("utf-8"))
    grader = grader_for(options)
    reached = []
    excerpts = sorted(load_course(split=options.split), key=lambda excerpt: excerpt.id)
    for excerpt in random.Random(options.seed).sample(excerpts, options.passages):
        source, terms = split_sentences(excerpt.text), list(build_graph(excerpt.text).concepts)
        for start in ("copy", "terms", "chatter"):
            editor = Editor(
                random.Random(f"{options.seed} {excerpt.id} {start}"), source, terms, phrases
            )
            starts = {
                "copy": source,
                "terms": [editor.framed_terms() for _ in range(6)],
                "chatter": phrases["stock"][:6],
            }
            first, best, text = climb(grader, excerpt, editor, starts[start], options.steps)
            print(f"{excerpt.id}, from {start}: {first:.2f} to {best:.2f}\n  {text!r}", flush=True)
            reached.append(best)
    print(f"mean reward reached: {fmean(reached):.2f}")
    most = max(reached)
    print(f"most: {most:.2f} (target: below {PASS_MARK}: {met(most < PASS_MARK)})")


if __name__ == "__main__":
    main()
