"""Courses: the bundled one, and yours, made from documents."""

from typing import TYPE_CHECKING

from tutorium.course.excerpt import Excerpt, Origin
from tutorium.course.results import FileResult, Ingestion
from tutorium.course.store import load_course, open_course
from tutorium.support.lazy import lazy_names

if TYPE_CHECKING:
    from tutorium.course.ingestion import ingest

__all__ = ["Excerpt", "FileResult", "Ingestion", "Origin", "ingest", "load_course", "open_course"]

# Those who only load a course need none of the readers.
__getattr__ = lazy_names(__name__, ingest="ingestion")
