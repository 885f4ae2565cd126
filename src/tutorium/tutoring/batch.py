"""Many episodes of one scenario, stepped together."""

import os
import secrets
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tutorium.core.seeds import checked_seed
from tutorium.errors import EpisodeStateError, InputError
from tutorium.student.compiled import specialised
from tutorium.student.lanes import LANES
from tutorium.student.state import CLOCK, MASTERY, Floats, by_student
from tutorium.support.checks import whole_number
from tutorium.tutoring import kernel
from tutorium.tutoring.actions import Codes
from tutorium.tutoring.kernel import RESTART, UNTAUGHT, WAIT
from tutorium.tutoring.scenario import Scenario
from tutorium.tutoring.state import MEAN, SCORE, empty_state, new_measured
from tutorium.tutoring.step_threads import MAX_THREADS, run_together
from tutorium.tutoring.vectors import Vectors, empty_vectors

MAX_BATCH = 50_000_000
# Below this, waking a thread costs more than the thread saves.
EPISODES_A_THREAD = 8192


class Transition(NamedTuple):
    """One row an episode. The arrays are new at every step, so they can be kept."""

    observations: Vectors
    rewards: Floats
    done: NDArray[np.bool_]


@cache
def _kernel() -> Callable[..., None]:
    """Every scenario's arrays have the same types, and checking them would double a lone step."""
    scenario = Scenario()
    rules = scenario.rules
    world = (scenario.parameters, rules, empty_state(1, rules), new_measured(rules))
    outputs = (np.empty((0, 1), np.float32), np.empty(1))
    return specialised(
        kernel.advance, *world, 0, 1, np.zeros(1, np.int64), False, 1.0, 0.0, *outputs
    )


def _shares(size: int, threads: int) -> Iterable[tuple[int, int]]:
    """Where each thread starts and stops, without dividing a group."""
    groups = size // LANES
    return pairwise([*(groups * part // threads * LANES for part in range(threads)), size])


class Batch:
    """Each episode owns its random stream: it is the same alone, here, and on any `threads`."""

    def __init__(self, scenario: Scenario, size: int, *, threads: int | None = None) -> None:
        self.scenario = scenario
        self.size = whole_number("the number of episodes", size, 1, MAX_BATCH)
        if threads is None:
            threads = min(max(size // EPISODES_A_THREAD, 1), os.cpu_count() or 1, MAX_THREADS)
        self.threads = whole_number("threads", threads, 1, MAX_THREADS)
        self.state = empty_state(size, scenario.rules)
        self.state.next_seeds[:size] = np.frombuffer(secrets.token_bytes(8 * size), np.uint64)
        shares = _shares(self.size, self.threads)
        self._parts = [(new_measured(scenario.rules), *share) for share in shares]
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
        next_seeds = self.state.next_seeds[: self.size]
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
        self.apply(np.full(self.size, WAIT), observe=False)
        return self.final_scores()

    def final_scores(self) -> Floats:
        """Like `scores` at no cost, but right only for the episodes that are done."""
        return self.state.summary[SCORE, : self.size].copy()

    @property
    def done(self) -> NDArray[np.bool_]:
        return self.state.done[: self.size].copy()

    @property
    def masteries(self) -> Floats:
        """The true mastery by episode and topic, for reports. Tutors get observations instead."""
        return by_student(self.state.students.blocks[MASTERY])[:, : self.size].T.copy()

    @property
    def mean_masteries(self) -> Floats:
        """The true mean mastery of the scored topics, likewise for reports."""
        return self.state.summary[MEAN, : self.size].copy()

    @property
    def steps(self) -> NDArray[np.int64]:
        return self.state.students.vitals[CLOCK, : self.size].astype(np.int64)

    def apply(
        self,
        codes: Codes,
        *,
        autoreset: bool = False,
        observe: bool = True,
    ) -> Transition:
        """Run the kernel on codes that are known to be valid. Not public: it checks none."""
        if not self.started:
            raise EpisodeStateError("no episode has started; call reset first")
        scenario, size = self.scenario, self.size
        vectors = empty_vectors(scenario.vector_size * observe, size)
        rewards = np.empty(size)
        world = (scenario.parameters, scenario.rules, self.state)
        step = (codes, autoreset, 1.0, 0.0, vectors, rewards)
        advance = _kernel()
        if self.threads == 1:
            advance(*world, *self._parts[0], *step)
        else:
            run_together([partial(advance, *world, *part, *step) for part in self._parts])
        return Transition(vectors[:, :size].T, rewards, self.done)


class LoneBatch(Batch):
    """A batch of one that reuses its buffers, since making them would cost more than its step."""

    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario, 1, threads=1)
        self._code, self._reward = np.zeros(1, np.int64), np.zeros(1)
        self._vector = np.zeros((scenario.vector_size, 1), np.float32)
        self._world = (scenario.parameters, scenario.rules, self.state, *self._parts[0])

    def step_alone(
        self, code: int, quality: float = 1.0, strain: float = 0.0
    ) -> tuple[float, bool]:
        """Apply a code that is known to be valid. Gives the reward, and whether it is the last."""
        if not self.started:
            raise EpisodeStateError("no episode has started; call reset first")
        if self.state.done[0]:
            raise EpisodeStateError("the episode is over; reset to start another")
        self._code[0] = code
        _kernel()(*self._world, self._code, False, quality, strain, self._vector, self._reward)
        return self._reward.item(), self.state.done.item()

    def reset_alone(self, seed: int | None) -> None:
        if seed is not None:
            self.state.next_seeds[0] = checked_seed(seed)
        self.started, self.state.done[0] = True, False
        self.step_alone(RESTART)

    def measured(self) -> list[float]:
        """The measures that were taken last, and then the subjects' means."""
        values: list[float] = self._parts[0][0][0, :, 0].tolist()
        return values

    def vector(self) -> Vectors:
        """The observation after the last `step_alone` or `reset_alone`."""
        return self._vector.flatten()
