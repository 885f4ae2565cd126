import runpy
from pathlib import Path

import gymnasium
import numpy as np
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecMonitor

from tutorium.integrations.sb3 import AdaptiveTutorVecEnv


def test_the_vec_env_equals_dummy_vec_env():
    ours = AdaptiveTutorVecEnv(3, max_steps=4)
    theirs = DummyVecEnv([lambda: gymnasium.make("tutorium:AdaptiveTutor-v0", max_steps=4)] * 3)
    ours.seed(7)
    theirs.seed(7)
    assert np.array_equal(ours.reset(), theirs.reset())
    for actions in np.random.default_rng(0).integers(3, size=(10, 3, 5)):
        np.testing.assert_equal(ours.step(actions), theirs.step(actions))


def test_ppo_trains_on_it():
    model = PPO("MlpPolicy", VecMonitor(AdaptiveTutorVecEnv(8)), n_steps=24, device="cpu", seed=0)
    model.learn(192)
    assert [episode["l"] for episode in model.ep_info_buffer] == [20] * 8


def test_the_example_learns_to_beat_random_teaching(capsys, monkeypatch):
    monkeypatch.setattr("sys.argv", ["sb3_ppo.py", "20000"])
    runpy.run_path(str(Path(__file__).parents[3] / "examples" / "sb3_ppo.py"))
    assert float(capsys.readouterr().out.split()[-1]) > 0.25  # random teaching scores 0.17
