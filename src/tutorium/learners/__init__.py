"""Real learners: what they know, and what each should do next. docs/next.md is the manual."""

from tutorium.learners.learner import Learner, Mastery
from tutorium.learners.recommender import Recommendation, Recommender

__all__ = ["Learner", "Mastery", "Recommendation", "Recommender"]
