"""A source's concepts and the order in which they must be learned."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from tutorium.explanation.concepts.mentions import Mention, MentionFinder


@dataclass(frozen=True, slots=True)
class Concept:
    """`weight` is its salience in (0, 1]; `definition` is the source's defining sentence."""

    name: str
    weight: float = 1.0
    definition: str | None = None
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True)
class ConceptGraph:
    """Concepts by name, and prerequisites as (earlier, later) pairs without a cycle."""

    details: Mapping[str, Concept]
    prerequisites: tuple[tuple[str, str], ...] = ()

    @property
    def concepts(self) -> tuple[str, ...]:
        """The names, as supplied or else in the order in which the source brings them up."""
        return tuple(self.details)

    def mentions(self, text: str) -> list[Mention]:
        """Where `text` mentions the concepts, in order."""
        return self._finder.find(text)

    def to_dict(self) -> dict[str, list[str] | list[list[str]]]:
        """The two fields that a dataset row holds."""
        return {
            "concepts": list(self.details),
            "prerequisites": [list(edge) for edge in self.prerequisites],
        }

    @cached_property
    def _finder(self) -> MentionFinder:
        return MentionFinder({name: concept.aliases for name, concept in self.details.items()})
