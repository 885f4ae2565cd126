"""Which passages of a course teach which topics of a curriculum."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePath

from tutorium.course import Excerpt
from tutorium.course.excerpt import DIFFICULTIES, canonical_topic
from tutorium.errors import InputError
from tutorium.explanation.subjects import canonical_subject
from tutorium.student import Curriculum, load_curriculum
from tutorium.support.checks import validated

NO_SUBJECT = "general"


def curriculum_for(excerpts: Sequence[Excerpt]) -> Curriculum:
    """The bundled curriculum if the course is written for it, or else the course's own topics."""
    bundled = load_curriculum()
    named = {excerpt.topic for excerpt in excerpts if excerpt.topic}
    if named and named <= _spellings(bundled).keys():
        return bundled
    subjects: dict[str, dict[str, None]] = defaultdict(dict)
    for excerpt in excerpts:
        subjects[excerpt.subject or NO_SUBJECT][_names(excerpt)[0]] = None
    fields = {"name": "the course's own", "subjects": {s: list(t) for s, t in subjects.items()}}
    return validated(Curriculum, fields, "the course's topics, as no curriculum was given")


def passages_by_topic(
    excerpts: Sequence[Excerpt], curriculum: Curriculum
) -> dict[int, list[Excerpt]]:
    """The passages of each topic that has any, by the topic's number."""
    spellings = _spellings(curriculum)
    found: dict[int, list[Excerpt]] = defaultdict(list)
    for excerpt in excerpts:
        numbers = next((spellings[name] for name in _names(excerpt) if name in spellings), [])
        # Only where two subjects have a topic of one name does the row's subject matter.
        same = [n for n in numbers if _subject(curriculum.topics[n].subject) == excerpt.subject]
        for number in same or numbers:
            found[number].append(excerpt)
    return dict(sorted(found.items()))


def at_difficulty(excerpts: Sequence[Excerpt], level: int) -> list[Excerpt]:
    """Those of that difficulty; failing that, those that name none; failing that, the nearest."""

    def distance(excerpt: Excerpt) -> float:
        named = excerpt.difficulty
        return 0.5 if named is None else abs(DIFFICULTIES.index(named) - level)

    nearest = min(map(distance, excerpts))
    return [excerpt for excerpt in excerpts if distance(excerpt) == nearest]


def _names(excerpt: Excerpt) -> list[str]:
    """The names by which a row may belong to a topic, best first."""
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
