"""Which passages of a course teach which topics of a curriculum."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePath
from typing import NamedTuple

from tutorium.course import Excerpt
from tutorium.course.excerpt import DIFFICULTIES, canonical_topic
from tutorium.course.shelf import Entry
from tutorium.errors import InputError
from tutorium.explanation.subjects import canonical_subject
from tutorium.student import Curriculum, load_curriculum
from tutorium.support.checks import validated

NO_SUBJECT = "general"


class Listing(NamedTuple):
    """What it takes to place a passage in a lesson. Its text stays on disk."""

    entry: Entry
    names: tuple[str, ...]  # by which it may belong to a topic, best first
    has_topic: bool
    level: int | None

    @classmethod
    def of(cls, entry: Entry) -> "Listing":
        excerpt = entry.load()
        level = None if excerpt.difficulty is None else DIFFICULTIES.index(excerpt.difficulty)
        return cls(entry, tuple(map(sys.intern, _names(excerpt))), bool(excerpt.topic), level)


def curriculum_for(listings: Sequence[Listing]) -> Curriculum:
    """The bundled curriculum if the course is written for it, or else the course's own topics."""
    bundled = load_curriculum()
    named = {listing.names[0] for listing in listings if listing.has_topic}
    if named and named <= _spellings(bundled).keys():
        return bundled
    subjects: dict[str, dict[str, None]] = defaultdict(dict)
    for listing in listings:
        subjects[listing.entry.subject or NO_SUBJECT][listing.names[0]] = None
    fields = {"name": "the course's own", "subjects": {s: list(t) for s, t in subjects.items()}}
    return validated(Curriculum, fields, "the course's topics, as no curriculum was given")


def passages_by_topic(
    listings: Sequence[Listing], curriculum: Curriculum
) -> dict[int, list[Listing]]:
    """The passages of each topic that has any, by the topic's number."""
    spellings = _spellings(curriculum)
    subjects = [_subject(topic.subject) for topic in curriculum.topics]
    found: dict[int, list[Listing]] = defaultdict(list)
    for listing in listings:
        numbers = next((spellings[name] for name in listing.names if name in spellings), [])
        # Only where two subjects have a topic of one name does the row's subject matter.
        same = [n for n in numbers if subjects[n] == listing.entry.subject]
        for number in same or numbers:
            found[number].append(listing)
    return dict(sorted(found.items()))


def at_difficulty(listings: Sequence[Listing], level: int) -> list[Entry]:
    """Those of that difficulty; failing that, those that name none; failing that, the nearest."""

    def distance(listing: Listing) -> float:
        return 0.5 if listing.level is None else abs(listing.level - level)

    nearest = min(map(distance, listings))
    return [listing.entry for listing in listings if distance(listing) == nearest]


def _names(excerpt: Excerpt) -> list[str]:
    if excerpt.topic:
        return [excerpt.topic]
    origin = excerpt.origin
    places = (origin.heading, PurePath(origin.file).stem) if origin else ()
    names = (canonical_topic(name) for name in (excerpt.title, *places, excerpt.id) if name)
    return [name for name in names if name] or [excerpt.id]


def _spellings(curriculum: Curriculum) -> dict[str, list[int]]:
    spellings = defaultdict(list)
    for number, topic in enumerate(curriculum.topics):
        for name in (topic.topic, str(topic)):
            spellings[canonical_topic(name) or name].append(number)
    return spellings


def _subject(name: str) -> str | None:
    """A curriculum's subject as a course spells it, which it can only for the grader's subjects."""
    with suppress(InputError):
        return canonical_subject(name)
    return None
