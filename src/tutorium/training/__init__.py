"""Training a tutor with PPO, for `tutorium train`."""

from tutorium.support.checks import require_extra

require_extra("train", "stable_baselines3")
