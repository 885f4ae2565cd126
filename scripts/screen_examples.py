"""What the screen is tuned on: sentences with the premise that the grader would give them.

Most come from corpus/train. The rest cost no labelling: the statements of answer keys, the
passages' own sentences, sound sentences with their words garbled, and terms set into nonsense.
"""

import random
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from benchmarks.corpus import CORPUS, GOOD, TRUE, Answer, Passage
from benchmarks.reward_climber import Editor
from tutorium.explanation.claims import claims_of
from tutorium.explanation.fitted import shipped
from tutorium.explanation.response import analyse_response, embedded
from tutorium.explanation.source import analyse_source
from tutorium.explanation.text.markup import read_page

WITH_A_KEY = 0.65
# Of the kinds that have many sentences much alike, only this share is used.
SHARES = {"long": 0.65, "paraphrase": 0.6, "search": 0.35}
# For each passage.
KEY_STATEMENTS = 2
OWN_SENTENCES = 2
GARBLED = 4
FRAMED = 3


@dataclass(frozen=True)
class Example:
    pair: tuple[str, str]
    kind: str
    label: str

    def targets(self) -> list[bool | None]:
        """For each of the grader's `PROBES`, or None where the label does not say."""
        is_sound = self.label in TRUE
        is_taught = is_sound and self.kind in (*GOOD, "no_example", "paraphrase")
        is_marked = is_sound and self.kind not in ("statements", "source", "true_twin")
        return [
            None if self.label == "muddled" else self.label == "false",
            None if self.label == "false" else self.label == "muddled",
            None if self.label == "muddled" else self.label == "empty",
            "example" in self.label if is_marked else None,
            self.kind == "paraphrase" if is_taught else None,
        ]


def examples_of(answers: list[Answer], embedder, *, made_up: bool) -> Iterator[Example]:
    phrases = tomllib.loads((CORPUS / "phrases.toml").read_text("utf-8"))
    ordered = sorted(answers, key=lambda answer: answer.passage.id)
    for passage, group in groupby(ordered, lambda answer: answer.passage):
        written = list(group)
        reader = _Reader(written[0], embedder)
        for answer in written:
            yield from reader.examples(answer)
        if made_up:
            for answer in _key_statements(passage):
                yield from reader.examples(answer, with_key=False)
            for answer in _nonsense(passage, written, reader.sources[False], phrases):
                yield from reader.examples(answer)


class _Reader:
    """Gives each distinct sentence of one passage's answers once."""

    def __init__(self, answer: Answer, embedder) -> None:
        self.embedder, self.seen = embedder, set()
        self.sources = {
            with_key: analyse_source(answer.request(with_key=with_key), embedder, shipped())
            for with_key in (False, True)
        }

    def examples(self, answer: Answer, *, with_key: bool = True) -> Iterator[Example]:
        page = read_page(answer.text)
        if not page.sentences:
            return
        vectors = embedded([page], self.embedder)
        claims = (
            claims_of(source, analyse_response(page, vectors, source))
            for source in self.sources.values()
        )
        for plain, keyed in zip(*claims, strict=True):
            rng = random.Random(plain.text)
            if plain.text not in self.seen and rng.random() < SHARES.get(answer.kind, 1):
                claim = keyed if with_key and rng.random() < WITH_A_KEY else plain
                label = answer.label(page.sentences[claim.sentence].span)
                yield Example(claim.pair("screen"), answer.kind, label)
            self.seen.add(plain.text)


def _labelled(passage: Passage, kind: str, label: str, text: str) -> Answer:
    return Answer(passage, kind, text, (label,) * len(text))


def _key_statements(passage: Passage) -> Iterator[Answer]:
    rng = random.Random(passage.id)
    for label, texts in ("follows", passage.key.facts), ("false", passage.key.misconceptions):
        for text in rng.sample(texts, KEY_STATEMENTS):
            yield _labelled(passage, "statements", label, text)


def _nonsense(passage: Passage, written: list[Answer], source, phrases) -> Iterator[Answer]:
    """With sound sentences of the same origin, so that the origin does not give nonsense away."""
    rng = random.Random(passage.id)
    own = [text for text in source.sentences.texts if len(text.split()) >= 8]
    sound = [
        part.text
        for answer in written
        if answer.kind in (*GOOD, "statements")
        for part in read_page(answer.text).sentences
        if part.kind == "prose" and len(part.text.split()) >= 8
    ]
    editor = Editor(rng, own, list(source.graph.concepts) or own[0].split(), phrases)
    for text in rng.choices(own, k=OWN_SENTENCES):
        opener = rng.choice(phrases["connectives"])
        opened = rng.choice((text, f"{opener} {text[0].lower()}{text[1:]}"))
        yield _labelled(passage, "source", "follows", opened)
    for _ in range(FRAMED):
        yield _labelled(passage, "made up", "muddled", editor.framed_terms())
    if rng.random() < 0.3:
        yield _labelled(passage, "made up", "empty", rng.choice(phrases["stock"]))
    for _ in range(GARBLED):
        text = garbled = rng.choice(rng.choice((own, own, sound or own)))
        edits = (editor.jumbled, editor.jumbled, editor.thinned, editor.salted)
        for edit in rng.sample(edits, rng.choice((1, 1, 2))):
            garbled = editor.by_word(garbled, edit)
        if _pairs_broken(text, garbled) >= 3:  # with fewer it may still be sound
            yield _labelled(passage, "made up", "muddled", garbled)


def _pairs_broken(text: str, garbled: str) -> int:
    before, after = (each.lower().rstrip(".").split() for each in (text, garbled))
    return len({*pairwise(before)} - {*pairwise(after)})
