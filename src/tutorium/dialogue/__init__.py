"""dialogue-env: a student who went wrong answers in words, and a reader scores the tutor's."""

from tutorium.dialogue.episode import DialogueEpisode
from tutorium.dialogue.problems.problems import Problems
from tutorium.dialogue.reader.reader import Reader
from tutorium.dialogue.replies import ReplyGrade, grade_reply

__all__ = ["DialogueEpisode", "Problems", "Reader", "ReplyGrade", "grade_reply"]
