"""Which passage an episode gets."""

import hashlib
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from copy import copy
from itertools import chain, zip_longest

from tutorium.core.seeds import checked_seed
from tutorium.course import Excerpt, open_course
from tutorium.course.records import Source, name_of
from tutorium.course.shelf import Course, Entry
from tutorium.course.store import in_split
from tutorium.errors import InputError
from tutorium.explanation.subjects import canonical_subject
from tutorium.support.checks import unknown


class Passages:
    """The excerpts of a course, in a fixed shuffle in which the subjects take turns.

    So the first few are a fair sample, and consecutive seeds reach every passage before any
    comes twice. The order does not depend on the order of the file's rows.

    `course` is a file or dataset that `open_course` takes, or None for the bundled course.
    `split` is "train", "test", or "all" or None for both.
    """

    def __init__(self, course: Source = None, split: str | None = "train") -> None:
        self._name = "the bundled course" if course is None else name_of(course)
        entries = sorted(open_course(course).entries, key=_shuffle_key)
        self._by_id = {entry.id: entry for entry in entries}
        self._arrange(split)

    def within(self, split: str) -> "Passages":
        """Another split of the same course, with no file read again."""
        other = copy(self)
        other._arrange(split)
        return other

    def only(self, ids: Container[str], split: str | None) -> "Passages":
        """As they would stand in a course that held no others."""
        other = copy(self)
        other._by_id = {name: entry for name, entry in self._by_id.items() if name in ids}
        other._arrange(split)
        return other

    def _arrange(self, split: str | None) -> None:
        groups: dict[str | None, list[Entry]] = defaultdict(list)
        for entry in in_split(list(self._by_id.values()), split, self._name):
            groups[entry.subject].append(entry)
        self._by_subject = {subject: Course(entries) for subject, entries in groups.items()}
        self.excerpts = Course(filter(None, chain.from_iterable(zip_longest(*groups.values()))))

    def __len__(self) -> int:
        return len(self.excerpts)

    def __iter__(self) -> Iterator[Excerpt]:
        return iter(self.excerpts)

    def choose(self, seed: int, subject: str | None = None) -> Excerpt:
        """The passage for `seed`, among those of `subject` if one is named."""
        choices = self.about(subject)
        return choices[checked_seed(seed) % len(choices)]

    def about(self, subject: str | None) -> Sequence[Excerpt]:
        name = canonical_subject(subject)
        if name is not None and name not in self._by_subject:
            raise unknown("subject in this course", subject, filter(None, self._by_subject))
        return self.excerpts if name is None else self._by_subject[name]

    def find(self, passage_id: str) -> Excerpt:
        """The passage of that id, in whichever split it is."""
        if passage_id not in self._by_id:
            raise unknown("passage", passage_id, self._by_id)
        return self._by_id[passage_id].load()


def gradable(excerpts: Sequence[Excerpt]) -> Sequence[Excerpt]:
    """Refuse now what the grader would refuse hours into a training run. No model is loaded."""
    from tutorium.explanation.concepts import supplied
    from tutorium.explanation.source import check_source

    for excerpt in excerpts:
        try:
            check_source(excerpt.text)
            pairs = supplied.checked_prerequisites(excerpt.prerequisites or [])
            named = list(dict.fromkeys(chain.from_iterable(pairs)))
            concepts = named if excerpt.concepts is None else excerpt.concepts
            supplied.resolved(pairs, supplied.checked_concepts(concepts))
        except InputError as error:
            raise InputError(f"the passage {excerpt.id!r} cannot be graded: {error}") from error
    return excerpts


def _shuffle_key(entry: Entry) -> bytes:
    # Salted, since a course's split comes from the plain hash of the same id.
    return hashlib.sha256(f"order:{entry.id}".encode()).digest()
