"""Play 4,096 episodes at once through Gymnasium, with a rule written in NumPy."""

import gymnasium
import numpy as np

envs = gymnasium.make_vec("tutorium:AdaptiveTutor-v0", 4096, task="multi_subject_balance")
observations, _ = envs.reset(seed=0)
scores = np.full(envs.num_envs, np.nan)

while np.isnan(scores).any():
    masteries = observations[:, :25]
    subject, topic = np.divmod(masteries.argmin(axis=1), 5)
    is_new = masteries.min(axis=1) < 0.3
    practice = np.ones(envs.num_envs, int)
    easy_or_medium = introduce_or_reinforce = np.where(is_new, 0, 1)
    actions = np.column_stack([subject, topic, practice, easy_or_medium, introduce_or_reinforce])

    observations, rewards, terminated, truncated, info = envs.step(actions)
    if terminated.any():
        scores = np.where(terminated & np.isnan(scores), info["score"], scores)

print(f"mean score {scores.mean():.3f}")
