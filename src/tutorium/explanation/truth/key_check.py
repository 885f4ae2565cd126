"""Catching the statements of an answer key that its own passage speaks against."""

from tutorium.explanation import constants
from tutorium.explanation.backends import CONTRADICTION, ENTAILMENT, Models
from tutorium.explanation.text.index import Index
from tutorium.explanation.text.markup import read_source
from tutorium.explanation.text.tokens import tokens
from tutorium.explanation.text.words import content_stems
from tutorium.explanation.truth.key import AnswerKey


def disputed(source: str, key: AnswerKey, models: Models) -> list[str]:
    """The facts that `source` contradicts, and the misconceptions that it bears out."""
    texts = [part.statement for part in read_source(source)]
    passage = Index(texts, models.embedder.embed(texts).astype(float))
    against = dict.fromkeys(key.facts, CONTRADICTION) | dict.fromkeys(
        key.misconceptions, ENTAILMENT
    )
    pairs = []
    for text, vector in zip(against, models.embedder.embed(list(against)), strict=True):
        nearest = passage.nearest(vector, content_stems(tokens(text)), constants.PREMISE_SENTENCES)
        pairs.append((passage.passage(nearest), text))
    for model, sure in zip((models.screen, models.nli), constants.DISPUTED_ABOVE, strict=True):
        rows = zip(pairs, model.read(pairs), strict=True)
        pairs = [pair for pair, row in rows if row[against[pair[1]]] > sure]
    on_both_sides = set(key.facts) & set(key.misconceptions)
    return [text for text in against if text in on_both_sides or text in {x for _, x in pairs}]
