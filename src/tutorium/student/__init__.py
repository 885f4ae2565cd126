"""The simulated student: what there is to learn, and how learners differ."""

from tutorium.student.curriculum import Curriculum, Topic, load_curriculum
from tutorium.student.population import PRESETS, Population, TopicParameters, load_population

__all__ = [
    "PRESETS",
    "Curriculum",
    "Population",
    "Topic",
    "TopicParameters",
    "load_curriculum",
    "load_population",
]
