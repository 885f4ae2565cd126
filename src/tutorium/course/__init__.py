"""Courses: the bundled one, and yours, made from documents."""

from importlib import import_module
from typing import TYPE_CHECKING

from tutorium.course.excerpt import Excerpt, Origin
from tutorium.course.results import FileResult, Ingestion
from tutorium.course.store import load_course

if TYPE_CHECKING:
    from tutorium.course.ingestion import ingest

__all__ = ["Excerpt", "FileResult", "Ingestion", "Origin", "ingest", "load_course"]


def __getattr__(name: str) -> object:
    # Those who only load a course need none of the readers.
    if name == "ingest":
        return import_module("tutorium.course.ingestion").ingest
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
