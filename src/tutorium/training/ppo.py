"""PPO's settings, and the run that turns a scenario into weights."""

import math
from importlib.metadata import version
from itertools import count
from typing import Any

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.vec_env import VecNormalize

from tutorium.evaluation.tutoring import versions
from tutorium.support.checks import whole_number
from tutorium.support.progress import progress_bar
from tutorium.training.episodes import TrainingEpisodes
from tutorium.training.policy import TopicPolicy
from tutorium.tutoring import Scenario
from tutorium.tutors.weights import FORMAT, CurriculumStamp, Header, Weights, observation_kind

LEARNING_RATE = 2e-3
ENTROPY_BONUS = 0.02
GAE_LAMBDA = 0.9
EPOCHS = 2
MINIBATCH = 256
LONGEST_ROLLOUT = 128
STEPS_AN_UPDATE = 30 * MINIBATCH
LONG_EPISODE_DISCOUNT = 0.99

DEFAULT_STEPS, DEFAULT_HIDDEN_STEPS, MAX_STEPS = 300_000, 1_500_000, 10**10
# Time and memory grow with steps × topics, so a large curriculum gets fewer steps.
_DEFAULT_TOPIC_STEPS, _TOPIC_STEPS_AN_UPDATE = 200_000_000, 2_000_000


class _Schedule(BaseCallback):
    """Shows progress, and lets exploration fade along with the learning rate."""

    def __init__(self, training: TrainingEpisodes, steps: int, bar: Any) -> None:
        super().__init__()
        self._training, self._steps, self._bar = training, steps, bar

    def _on_step(self) -> bool:
        return True

    def _on_rollout_end(self) -> None:
        self.model.ent_coef = ENTROPY_BONUS * max(1 - self.num_timesteps / self._steps, 0.0)
        if self._training.latest_score is not None:
            self._bar.set_postfix(score=f"{self._training.latest_score:.3f}", refresh=False)
        self._bar.update(self.num_timesteps - self._bar.n)


def train(scenario: Scenario, *, steps: int | None = None, seed: int = 0) -> Weights:
    """Train for `steps`, rounded up to a whole update. A seed repeats on the same machine."""
    if steps is None:
        usual = DEFAULT_HIDDEN_STEPS if scenario.task.hidden else DEFAULT_STEPS
        steps = min(usual, _DEFAULT_TOPIC_STEPS // len(scenario.curriculum.topics))
    steps = whole_number("steps", steps, 1, MAX_STEPS)
    seed = whole_number("seed", seed, 0, 2**32 - 1)
    torch.set_num_threads(1)  # the layers are too small to gain from more

    model, training = _new_model(scenario, steps, seed)
    an_update = model.n_envs * model.n_steps
    steps = math.ceil(steps / an_update) * an_update
    with progress_bar(f"training on {scenario.task.id}", steps, "step") as bar:
        model.learn(steps, _Schedule(training, steps, bar), log_interval=None)

    header = Header(
        format=FORMAT,
        versions=versions() | {"stable-baselines3": version("stable-baselines3")},
        observation=observation_kind(scenario.task),
        curriculum=CurriculumStamp.of(scenario.curriculum),
        task=scenario.task.id,
        students=scenario.students.name,
        max_steps=scenario.max_steps,
        reward=scenario.reward,
        seed=seed,
        steps=steps,
    )
    layers = {
        name: values.detach().contiguous().numpy() for name, values in model.policy.actor.items()
    }
    return Weights(header, layers)


def _new_model(scenario: Scenario, steps: int, seed: int) -> tuple[PPO, TrainingEpisodes]:
    rollout = min(scenario.max_steps, LONGEST_ROLLOUT)
    room = _TOPIC_STEPS_AN_UPDATE // len(scenario.curriculum.topics)
    episodes = max(min(STEPS_AN_UPDATE, room, steps) // rollout, 2)
    size = episodes * rollout
    discount = 1.0 if rollout == scenario.max_steps else LONG_EPISODE_DISCOUNT
    training = TrainingEpisodes(scenario, episodes, seed)
    model = PPO(
        TopicPolicy,
        VecNormalize(training, norm_obs=False, gamma=discount),
        learning_rate=lambda share_left: LEARNING_RATE * max(share_left, 0.02),
        n_steps=rollout,
        batch_size=next(part for part in count(min(MINIBATCH, size)) if size % part == 0),
        n_epochs=EPOCHS,
        gamma=discount,
        gae_lambda=GAE_LAMBDA,
        ent_coef=ENTROPY_BONUS,
        seed=seed,
        device="cpu",
    )
    model.set_logger(Logger(None, []))  # the default one leaves a folder behind
    return model, training
