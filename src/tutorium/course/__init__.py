"""Courses: the bundled one, and yours, made from documents."""

from tutorium.course.excerpt import Excerpt, Origin
from tutorium.course.store import load_course

__all__ = ["Excerpt", "Origin", "load_course"]
