"""Train Stable-Baselines3's stock PPO on the native batch. Needs the extra `train`.

python examples/sb3_ppo.py [STEPS]
"""

import sys

import numpy as np
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecMonitor, VecNormalize

from tutorium.integrations.sb3 import AdaptiveTutorVecEnv

steps = int(sys.argv[1]) if len(sys.argv) > 1 else 200_000
envs = AdaptiveTutorVecEnv(64, task="single_subject_mastery")
envs = VecNormalize(VecMonitor(envs, info_keywords=("score",)))

model = PPO("MlpPolicy", envs, n_steps=20, batch_size=320, gamma=1.0, device="cpu", seed=0)
model.learn(steps)
print(f"mean score {np.mean([episode['score'] for episode in model.ep_info_buffer]):.3f}")
