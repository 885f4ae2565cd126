"""lesson-env: the tutor chooses what to teach, and the student learns as well as it explains."""

from tutorium.lesson.episode import ENVIRONMENT, ENVIRONMENT_VERSION, LessonEpisode, versions
from tutorium.lesson.lessons import Lessons

__all__ = ["ENVIRONMENT", "ENVIRONMENT_VERSION", "LessonEpisode", "Lessons", "versions"]
