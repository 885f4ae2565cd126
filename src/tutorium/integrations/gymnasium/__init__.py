"""adaptive-tutor-env for Gymnasium, as `AdaptiveTutor-v0`."""

from tutorium.integrations.gymnasium.single import AdaptiveTutorEnv
from tutorium.integrations.gymnasium.vector import AdaptiveTutorVectorEnv

__all__ = ["AdaptiveTutorEnv", "AdaptiveTutorVectorEnv"]
