"""Which passage an episode gets."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest

from tutorium.course import Excerpt, load_course
from tutorium.errors import InputError
from tutorium.explanation.subjects import canonical_subject
from tutorium.support.checks import unknown
from tutorium.support.files import StrPath
from tutorium.tutoring.batch import checked_seed


class Passages:
    """The excerpts of a course, in a fixed shuffle in which the subjects take turns.

    So the first few are a fair sample, and consecutive seeds reach every passage before any
    comes twice. The order does not depend on the order of the file's rows.

    `course` is a file from `tutorium ingest`, or None for the bundled course.
    `split` is "train", "test" or None for both.
    """

    def __init__(self, course: StrPath | None = None, split: str | None = None) -> None:
        self._by_subject: dict[str | None, list[Excerpt]] = defaultdict(list)
        for excerpt in sorted(load_course(course, split), key=_shuffle_key):
            self._by_subject[excerpt.subject].append(excerpt)
        turns = chain.from_iterable(zip_longest(*self._by_subject.values()))
        self.excerpts: tuple[Excerpt, ...] = tuple(filter(None, turns))
        self._by_id = {excerpt.id: excerpt for excerpt in self.excerpts}

    def __len__(self) -> int:
        return len(self.excerpts)

    def __iter__(self) -> Iterator[Excerpt]:
        return iter(self.excerpts)

    def choose(self, seed: int, subject: str | None = None) -> Excerpt:
        """The passage for `seed`, among those of `subject` if one is named."""
        name = canonical_subject(subject)
        if name is not None and name not in self._by_subject:
            raise unknown("subject in this course", subject, filter(None, self._by_subject))
        choices = self.excerpts if name is None else self._by_subject[name]
        return choices[checked_seed(seed) % len(choices)]

    def find(self, passage_id: str) -> Excerpt:
        if passage_id not in self._by_id:
            raise unknown("passage", passage_id, self._by_id)
        return self._by_id[passage_id]


def gradable(passages: Iterable[Excerpt]) -> list[Excerpt]:
    """Refuse now what the grader would refuse hours into a training run. No model is loaded."""
    from tutorium.explanation.concepts import supplied
    from tutorium.explanation.source import check_source

    excerpts = list(passages)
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


def _shuffle_key(excerpt: Excerpt) -> bytes:
    # Salted, since a course's split comes from the plain hash of the same id.
    return hashlib.sha256(f"order:{excerpt.id}".encode()).digest()
