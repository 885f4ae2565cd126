"""Playing a tutor through episodes."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple, TypeGuard

import numpy as np

from tutorium.errors import InputError
from tutorium.student.state import Floats
from tutorium.tutoring import Batch, Episode, Scenario
from tutorium.tutoring.kernel import UNTAUGHT
from tutorium.tutors import BatchTutor, Tutor, UnusableReplyError

EPISODES_A_BATCH = 250
TOPICS_A_BATCH = 100_000


class Outcomes(NamedTuple):
    """A score and a return for each episode, and the mean learning curve of them all."""

    scores: Floats
    returns: Floats
    curve: Floats  # the scored topics' true mean mastery at each step, from step 0
    steps: int
    unusable_replies: int = 0

    @classmethod
    def join(cls, first: "Outcomes", *others: "Outcomes") -> "Outcomes":
        parts = (first, *others)
        return cls(
            scores=np.concatenate([part.scores for part in parts]),
            returns=np.concatenate([part.returns for part in parts]),
            curve=np.average(
                [part.curve for part in parts], axis=0, weights=[len(part.scores) for part in parts]
            ),
            steps=sum(part.steps for part in parts),
            unusable_replies=sum(part.unusable_replies for part in parts),
        )


class Untaught(NamedTuple):
    """What becomes of students whom nobody teaches."""

    scores: Floats
    curve: Floats
    starts: Floats  # each one's mean mastery at the start


def tutor_seed(episode_seed: int) -> int:
    """A seed that is unrelated to the episode's random stream, and that NumPy accepts anywhere."""
    return int.from_bytes(hashlib.blake2b(b"tutor %d" % episode_seed, digest_size=4).digest())


def plays_batches(tutor: Tutor) -> TypeGuard[BatchTutor]:
    """A subclass with an `act` of its own must be played through it."""
    return isinstance(tutor, BatchTutor) and type(tutor).act is BatchTutor.act


def batch_size(scenario: Scenario) -> int:
    """How many episodes to play at once."""
    return min(EPISODES_A_BATCH, TOPICS_A_BATCH // len(scenario.curriculum.topics))


def play(tutor: Tutor, scenario: Scenario, seeds: Sequence[int]) -> Outcomes:
    if plays_batches(tutor):
        return _play_batch(tutor, scenario, seeds)
    return Outcomes.join(*(_play_one(tutor, scenario, seed) for seed in seeds))


def play_untaught(scenario: Scenario, seeds: Sequence[int]) -> Untaught:
    scores, starts, total = [], [], np.zeros(scenario.max_steps + 1)
    for first in range(0, len(seeds), batch_size(scenario)):
        own = seeds[first : first + batch_size(scenario)]
        batch = Batch(scenario, len(own))
        batch.reset(own)
        starts.append(batch.mean_masteries)
        total[0] += starts[-1].sum()
        for step in range(scenario.max_steps):
            batch.apply(np.full(len(own), UNTAUGHT), observe=False)
            total[step + 1] += batch.mean_masteries.sum()
        scores.append(batch.scores())
    return Untaught(np.concatenate(scores), total / len(seeds), np.concatenate(starts))


def _play_batch(tutor: BatchTutor, scenario: Scenario, seeds: Sequence[int]) -> Outcomes:
    batch = Batch(scenario, len(seeds))
    observations = batch.reset(seeds)
    tutor.begin(scenario, np.array([tutor_seed(seed) for seed in seeds], np.uint64))
    returns, curve = np.zeros(len(seeds)), [float(batch.mean_masteries.mean())]
    for step in range(scenario.max_steps):
        observations, rewards, done = batch.step(tutor.choose(observations, step))
        returns += rewards
        curve.append(float(batch.mean_masteries.mean()))
        if done.all():
            break
    return Outcomes(batch.scores(), returns, _held(curve, scenario), int(batch.steps.sum()))


def _play_one(tutor: Tutor, scenario: Scenario, seed: int) -> Outcomes:
    episode = Episode(scenario, seed)
    # A copy, so that nothing the tutor does to it can reach the episode.
    curriculum = scenario.curriculum.model_copy(deep=True)
    tutor.reset(scenario.task.id, curriculum, tutor_seed(seed))
    observation, unusable, curve = episode.observation(), 0, [episode.true_mean_mastery]
    while not episode.done:
        try:
            observation = episode.step(tutor.act(observation)).observation
        except UnusableReplyError:
            # No action of ours stands in for the model's: the step passes untaught.
            unusable += 1
            observation = episode.skip().observation
        except InputError as error:
            where = f"{type(tutor).__name__}, at step {episode.steps + 1} of seed {seed}"
            raise InputError(f"{where}: {error}") from error
        curve.append(episode.true_mean_mastery)
    score, earned = np.array([observation["score"]]), np.array([episode.total_reward])
    return Outcomes(score, earned, _held(curve, scenario), episode.steps, unusable)


def _held(curve: list[float], scenario: Scenario) -> Floats:
    """An episode that ends early keeps its last value."""
    return np.pad(curve, (0, scenario.max_steps + 1 - len(curve)), mode="edge")
