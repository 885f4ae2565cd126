"""Many episodes of one scenario, stepped together."""

import os
import secrets
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tutorium.errors import EpisodeStateError, InputError
from tutorium.student.dynamics import MASTERY, Floats
from tutorium.support.checks import whole_number
from tutorium.tutoring.actions import Codes
from tutorium.tutoring.kernel import RESTART, UNTAUGHT, WAIT, advance
from tutorium.tutoring.scenario import Scenario
from tutorium.tutoring.state import MEAN_MASTERY, MEASURES, empty_state
from tutorium.tutoring.vectors import Vectors

MAX_SEED = 2**64 - 1
MAX_BATCH = 50_000_000
MAX_THREADS = 256
# Below this, waking a thread costs more than the thread saves.
EPISODES_A_THREAD = 4096


class Transition(NamedTuple):
    """One row an episode. The arrays are new at every step, so they can be kept."""

    observations: Vectors
    rewards: Floats
    done: NDArray[np.bool_]


def checked_seed(seed: object) -> int:
    return whole_number("seed", seed, 0, MAX_SEED)


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool a process: a forked child cannot use its parent's threads."""
    return ThreadPoolExecutor(MAX_THREADS, thread_name_prefix="tutorium-batch")


class Batch:
    """Each episode owns its random stream: it is the same alone, here, and on any `threads`."""

    def __init__(self, scenario: Scenario, size: int, *, threads: int | None = None) -> None:
        self.scenario = scenario
        self.size = whole_number("the number of episodes", size, 1, MAX_BATCH)
        if threads is None:
            threads = min(max(size // EPISODES_A_THREAD, 1), os.cpu_count() or 1, MAX_THREADS)
        self.threads = whole_number("threads", threads, 1, MAX_THREADS)
        self.state = empty_state(size, scenario.rules)
        entropy = np.random.default_rng(secrets.randbits(128))
        self.state.episodes["next_seed"][:size] = entropy.bit_generator.random_raw(size)
        self.started = False

    def reset(
        self,
        seeds: Sequence[int | None] | NDArray[Any] | None = None,
        *,
        only: ArrayLike | None = None,
    ) -> Vectors:
        """Start every episode anew, or those where `only` is true.

        An episode without a seed gets one that follows from its last, so a run seeded once repeats.
        """
        chosen = np.ones(self.size, bool) if only is None else np.asarray(only, bool)
        if chosen.shape != (self.size,) or (seeds is not None and len(seeds) != self.size):
            raise InputError(f"expected one seed and one flag for each of {self.size} episodes")
        if not self.started and not chosen.all():
            raise EpisodeStateError("the first reset must start every episode")
        next_seeds = self.state.episodes["next_seed"][: self.size]
        if isinstance(seeds, np.ndarray) and seeds.dtype == np.uint64:
            next_seeds[chosen] = seeds[chosen]
        elif seeds is not None:
            given = {i: checked_seed(s) for i, s in enumerate(seeds) if s is not None and chosen[i]}
            next_seeds[list(given)] = np.array(list(given.values()), np.uint64)
        self.started = True
        return self.apply(np.where(chosen, RESTART, WAIT)).observations

    def step(self, codes: ArrayLike, *, autoreset: bool = False) -> Transition:
        """Teach one action an episode, each given as its `Action.code`.

        A finished episode ignores its action and earns 0. With `autoreset` it starts anew.
        """
        actions, count = np.asarray(codes), self.scenario.action_count
        if actions.shape != (self.size,) or actions.dtype.kind not in "iu":
            raise InputError(
                f"expected {self.size} whole numbers as actions, "
                f"not {actions.dtype} of shape {actions.shape}"
            )
        if actions.min() < 0 or actions.max() >= count:
            wrong = actions[(actions < 0) | (actions >= count)][0]
            raise InputError(f"the action {wrong} is out of range; choose from 0 to {count - 1}")
        return self.apply(np.ascontiguousarray(actions, np.int64), autoreset=autoreset)

    def abandon(self) -> Floats:
        """Let every remaining step pass untaught. Gives the rewards that those steps earn."""
        total, codes = np.zeros(self.size), np.full(self.size, UNTAUGHT)
        while not self.done.all():
            total += self.apply(codes, observe=False).rewards
        return total

    def scores(self) -> Floats:
        """The task's score of each episode as it stands."""
        self.apply(np.full(self.size, WAIT), observe=False, grade=True)
        return self.final_scores()

    def final_scores(self) -> Floats:
        """Like `scores` at no cost, but right only for the episodes that are done."""
        total = np.zeros(self.size)
        for name, weight in self.scenario.task.weights.items():
            total += weight * self.state.summary[MEASURES.index(name), : self.size]
        return total.clip(0.0, 1.0)

    @property
    def done(self) -> NDArray[np.bool_]:
        return self.state.episodes["done"][: self.size].copy()

    @property
    def masteries(self) -> Floats:
        """The true mastery by episode and topic, for reports. Tutors get observations instead."""
        return self.state.memory[MASTERY, :, : self.size].T.copy()

    @property
    def mean_masteries(self) -> Floats:
        """The true mean mastery of the scored topics, likewise for reports."""
        return self.state.summary[MEAN_MASTERY, : self.size].copy()

    @property
    def steps(self) -> NDArray[np.int32]:
        return self.state.episodes["step"][: self.size].copy()

    def apply(
        self,
        codes: Codes,
        *,
        autoreset: bool = False,
        observe: bool = True,
        grade: bool = False,
        quality: float = 1.0,
        strain: float = 0.0,
    ) -> Transition:
        """Run the kernel on codes that are known to be valid. Not public: it checks none."""
        if not self.started:
            raise EpisodeStateError("no episode has started; call reset first")
        scenario, size = self.scenario, self.size
        vectors = np.empty((scenario.vector_size * observe, size), np.float32)
        rewards, done = np.empty(size), np.empty(size, np.bool_)
        inputs = (scenario.parameters, scenario.rules, self.state, codes)
        rest = (autoreset, grade, quality, strain, vectors, rewards, done)
        if self.threads == 1:
            advance(*inputs, 0, size, *rest)
        else:
            cuts = [size * part // self.threads for part in range(self.threads + 1)]
            others = [
                _pool(os.getpid()).submit(advance, *inputs, cuts[part], cuts[part + 1], *rest)
                for part in range(1, self.threads)
            ]
            advance(*inputs, 0, cuts[1], *rest)
            for other in others:
                other.result()
        return Transition(vectors.T, rewards, done)
