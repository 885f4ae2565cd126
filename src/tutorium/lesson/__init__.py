"""lesson-env: the tutor chooses what to teach, and the student learns as well as it explains."""

from tutorium.lesson.episode import LessonEpisode
from tutorium.lesson.lessons import Lessons

__all__ = ["LessonEpisode", "Lessons"]
