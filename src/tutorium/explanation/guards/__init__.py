"""The factors between `composite` and `reward`.

A weighted sum lets an answer fail one way and still collect the rest. Each guard is 1 for an
honest explanation and falls smoothly to a floor above 0, so poor answers still rank.
"""

from collections.abc import Callable

from tutorium.explanation.assessment import Assessment, Measure
from tutorium.explanation.guards.english import english
from tutorium.explanation.guards.focus import focus
from tutorium.explanation.guards.on_topic import on_topic
from tutorium.explanation.guards.own_words import own_words
from tutorium.explanation.guards.substance import substance
from tutorium.explanation.guards.truth import truth

GUARDS: dict[str, Callable[[Assessment], Measure]] = {
    guard.__name__: guard for guard in (truth, on_topic, own_words, substance, focus, english)
}
