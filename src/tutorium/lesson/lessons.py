"""Everything that is fixed before a lesson starts, and the draw of its topics."""

import hashlib
import logging
from collections.abc import Sequence
from copy import copy
from itertools import chain
from typing import NamedTuple

from tutorium.course import Excerpt, open_course
from tutorium.course.records import Source, name_of
from tutorium.course.shelf import Course
from tutorium.course.store import in_split
from tutorium.errors import InputError
from tutorium.lesson.syllabus import Listing, at_difficulty, curriculum_for, passages_by_topic
from tutorium.student import Curriculum, Population, Topic, load_curriculum, load_population
from tutorium.support.checks import listed, whole_number
from tutorium.support.files import StrPath
from tutorium.tutoring import Action, Scenario, Task

TOPICS_A_LESSON = 5
TURNS = 10
MAX_TURNS = 500
TASK = Task(
    id="lesson",
    difficulty="hard",
    description="Raise the mean mastery of five linked topics, by choosing what to teach and then "
    "explaining it.",
    steps_a_topic=TURNS / TOPICS_A_LESSON,
    weights={"mean_mastery": 1.0},
    success_threshold=0.35,
)

_REMEDY = "tutorium ingest with --students FILE, --curriculum FILE or --topic TOPIC"

logger = logging.getLogger("tutorium.lesson")


class Plan(NamedTuple):
    """One seed's lesson. The scenario's curriculum holds just its topics."""

    topics: tuple[Topic, ...]  # each after its prerequisites
    prerequisites: tuple[tuple[int, int], ...]  # (earlier, later), as places in `topics`
    scenario: Scenario


class Lessons:
    """A course, a curriculum and a population, from which each seed draws one lesson.

    `course` is a file or dataset that `open_course` takes, or None for the bundled course.
    `split` is "train", "test", or "all" or None for both.
    `curriculum` is a file or a `Curriculum`. By default it is the population's; or the bundled
    one, if the course's topics are among its own; or else the course's topics, unlinked.
    `students` is a preset's name, a file or a `Population`.
    """

    def __init__(
        self,
        course: Source = None,
        split: str | None = "train",
        *,
        curriculum: StrPath | Curriculum | None = None,
        students: StrPath | Population | None = None,
        turns: int | None = None,
    ) -> None:
        self.turns = TURNS if turns is None else whole_number("turns", turns, 1, MAX_TURNS)
        self.students = load_population(TASK.students if students is None else students)
        self._name = "the bundled course" if course is None else name_of(course)
        self._course = listings = list(map(Listing.of, open_course(course).entries))
        chosen = self.students.curriculum if curriculum is None else curriculum
        self.curriculum = curriculum_for(listings) if chosen is None else load_curriculum(chosen)
        self.students.parameters(self.curriculum)  # refuses students who do not fit it
        self._topics: set[int] = set()
        self._use("all")
        self._topics = set(self._passages)
        if chosen is not None:
            self._warn_of_topics()
        if course is not None:
            self._warn_of_rows()
        self._use(split)

    def _passages_in(self, split: str | None) -> dict[int, list[Listing]]:
        entries = in_split([listing.entry for listing in self._course], split, self._name)
        ids = {entry.id for entry in entries}
        return passages_by_topic([x for x in self._course if x.entry.id in ids], self.curriculum)

    def _use(self, split: str | None) -> None:
        self._passages = self._passages_in(split)
        if not self._passages:
            where = f" in the {split} split" if self._topics else ""
            topics = listed([topic.topic for topic in self.curriculum.topics])
            raise InputError(
                f"{self._name} has no passage for any topic of the curriculum ({topics}){where}; "
                f"a lesson needs a course whose rows name them: {_REMEDY}"
            )
        held = [self.curriculum.topics[n].topic for n in sorted(self._topics - {*self._passages})]
        if held and split != "test":  # a test split is a sample, and is expected to lack topics
            message = "%s: the %s split has no passage for %s; the split all has"
            logger.warning(message, self._name, split, listed(held))
        self._linked: dict[int, set[int]] = {number: set() for number in self._passages}
        for later in self._passages:
            for earlier in self._passages.keys() & self.curriculum.earlier_topics[later]:
                self._linked[later].add(earlier)
                self._linked[earlier].add(later)

    @property
    def excerpts(self) -> Course:
        """Every passage that belongs to a topic."""
        return Course(listing.entry for listing in chain.from_iterable(self._passages.values()))

    def can_hold_out(self) -> bool:
        """Whether the test passages alone give a lesson as many topics as the whole course does."""
        has_test_rows = any(listing.entry.split == "test" for listing in self._course)
        wanted = min(TOPICS_A_LESSON, len(self._topics))
        return has_test_rows and len(self._passages_in("test")) >= wanted

    def varied(self, split: str, students: Population | None, turns: int) -> "Lessons":
        """The same course with other choices, and with no file read again."""
        other = copy(self)
        other.students, other.turns = students or self.students, turns
        other._use(split)
        return other

    def plan(self, seed: int) -> Plan:
        numbers = self._in_teaching_order(self._draw(seed))
        topics = tuple(self.curriculum.topics[number] for number in numbers)
        prerequisites = tuple(
            (numbers.index(earlier), place)
            for place, later in enumerate(numbers)
            for earlier in self.curriculum.earlier_topics[later]
            if earlier in numbers
        )
        return Plan(topics, prerequisites, self._scenario(topics, prerequisites))

    def passage(self, action: Action, seed: int, heard: Sequence[str]) -> Excerpt:
        """For the action's topic and difficulty: of those `heard` least, the seed's choice."""
        listings = self._passages[self.curriculum.number(action.subject, action.topic)]
        return min(
            at_difficulty(listings, action.difficulty),
            key=lambda entry: (heard.count(entry.id), _lot(seed, entry.id)),
        ).load()

    def _draw(self, seed: int) -> list[int]:
        """Start anywhere and grow along the links; where they run out, stay in the subject."""
        topics = self.curriculum.topics
        left = sorted(self._passages, key=lambda number: _lot(seed, topics[number]))
        drawn = [left.pop(0)]
        while left and len(drawn) < TOPICS_A_LESSON:
            linked = set().union(*(self._linked[number] for number in drawn))
            alike = (n for n in left if topics[n].subject == topics[drawn[-1]].subject)
            drawn.append(next(chain((n for n in left if n in linked), alike, left)))
            left.remove(drawn[-1])
        return drawn

    def _in_teaching_order(self, drawn: list[int]) -> list[int]:
        ordered: list[int] = []
        while left := set(drawn) - set(ordered):
            ordered.append(
                min(n for n in left if left.isdisjoint(self.curriculum.earlier_topics[n]))
            )
        return ordered

    def _scenario(
        self, topics: Sequence[Topic], prerequisites: Sequence[tuple[int, int]]
    ) -> Scenario:
        """A world of the lesson's topics alone: a prerequisite outside it counts as known."""
        curriculum = Curriculum(
            name=self.curriculum.name,
            subjects={
                subject: tuple(topic.topic for topic in topics if topic.subject == subject)
                for subject, _ in topics
            },
            prerequisites={
                str(topic): tuple(str(topics[a]) for a, b in prerequisites if b == place)
                for place, topic in enumerate(topics)
            },
        )
        own_values = {
            str(topic): values
            for name, values in self.students.topics.items()
            if (topic := self.curriculum.topics[self.curriculum.find(name)]) in topics
        }
        students = self.students.model_copy(
            update={"curriculum": None, "topics": own_values, "items": (), "item_families": ()}
        )
        return Scenario(TASK, students=students, curriculum=curriculum, max_steps=self.turns)

    def _warn_of_topics(self) -> None:
        topics = self.curriculum.topics
        if missing := [topic.topic for n, topic in enumerate(topics) if n not in self._passages]:
            message = "%s has no passage for %d of the %d topics, so no lesson has them: %s"
            logger.warning(message, self._name, len(missing), len(topics), listed(missing))

    def _warn_of_rows(self) -> None:
        used = {entry.id for entry in self.excerpts.entries}
        if unused := [x.entry.id for x in self._course if x.entry.id not in used]:
            message = "%s: no lesson has the rows that fit no topic (%s); name theirs: %s"
            logger.warning(message, self._name, listed(unused), _REMEDY)


def _lot(seed: int, name: object) -> bytes:
    """A random rank that no release of Python or NumPy can change."""
    return hashlib.blake2b(f"{seed} {name}".encode(), digest_size=8).digest()
