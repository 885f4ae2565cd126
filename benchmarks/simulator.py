"""Speed and memory of the simulator through Gymnasium, against CartPole in the same run.

python -m benchmarks.simulator
"""

import argparse
import os
import statistics
import time
import tracemalloc
from collections.abc import Callable
from itertools import cycle

import gymnasium
import numpy as np

from tutorium.tutoring import TASKS

OURS, PEER = "tutorium:AdaptiveTutor-v0", "CartPole-v1"
BATCH = 4096
MANY = 1_000_000
# Whole episodes of every task, so that each round pays its share of resets.
STEPS_A_ROUND = 810

Round = Callable[[], float]


def batch_round(name: str, size: int = BATCH, steps: int = STEPS_A_ROUND, **options) -> Round:
    envs = gymnasium.make_vec(name, size, vectorization_mode="vector_entry_point", **options)
    envs.reset(seed=0)
    envs.action_space.seed(0)
    actions = cycle([envs.action_space.sample() for _ in range(16)])

    def run() -> float:
        start = time.perf_counter()
        for _ in range(steps):
            envs.step(next(actions))
        return (time.perf_counter() - start) / (steps * size)

    return run


def single_round(name: str, steps: int = 10 * STEPS_A_ROUND, **options) -> Round:
    env = gymnasium.wrappers.Autoreset(gymnasium.make(name, **options))
    env.reset(seed=0)
    env.action_space.seed(0)
    actions = [env.action_space.sample() for _ in range(steps)]

    def run() -> float:
        start = time.perf_counter()
        for action in actions:
            env.step(action)
        return (time.perf_counter() - start) / steps

    return run


def copy_round(task: str) -> Round:
    """The limit: a new array of observations at each step, and nothing else."""
    observations, _ = gymnasium.make_vec(OURS, BATCH, task=task).reset(seed=0)

    def run() -> float:
        start = time.perf_counter()
        for _ in range(STEPS_A_ROUND):
            observations.copy(order="K")
        return (time.perf_counter() - start) / (STEPS_A_ROUND * BATCH)

    return run


def medians(rounds: dict[str, Round], repeats: int) -> dict[str, float]:
    """Seconds a step. The contestants take turns, so that a busy moment slows them all."""
    times: dict[str, list[float]] = {name: [] for name in rounds}
    for _ in range(repeats + 1):
        for name, run in rounds.items():
            times[name].append(run())
    return {name: statistics.median(values[1:]) for name, values in times.items()}


def report_speed(task: str, repeats: int) -> None:
    seconds = medians(
        {
            "peer": batch_round(PEER),
            "default": batch_round(OURS, task=task),
            "one thread": batch_round(OURS, task=task, threads=1),
            "all threads": batch_round(OURS, task=task, threads=os.cpu_count()),
            "copy": copy_round(task),
            "single peer": single_round(PEER),
            "single": single_round(OURS, task=task),
        },
        repeats,
    )
    print(task)
    for name in ("default", "one thread", "all threads"):
        print(
            f"  batch of {BATCH}, {name}: {1e-6 / seconds[name]:.1f} M steps/s, "
            f"{seconds['peer'] / seconds[name]:.2f}x NumPy CartPole's speed, "
            f"{seconds[name] / seconds['copy']:.1f}x the time of copying the observations"
        )
    print(
        f"  one environment: {1e-3 / seconds['single']:.0f} k steps/s, "
        f"{seconds['single peer'] / seconds['single']:.2f}x CartPole's speed"
    )


def report_threads(repeats: int) -> None:
    size, counts = 16 * BATCH, sorted({1, os.cpu_count() or 1})
    rounds = {f"{n} threads": batch_round(OURS, size, 84, threads=n) for n in counts}
    seconds = medians(rounds | {"peer": batch_round(PEER, size, 84)}, repeats)
    for name in rounds:
        ratio = seconds["peer"] / seconds[name]
        print(f"batch of {size}, {name}: {1e-6 / seconds[name]:.1f} M steps/s, {ratio:.2f}x")


def report_memory(task: str) -> None:
    """The peak is within a step, when the actions and two steps' observations are alive."""
    gymnasium.make_vec(OURS, 1, task=task).reset(seed=0)  # loads the kernel, a fixed cost
    tracemalloc.start()
    envs = gymnasium.make_vec(OURS, MANY, task=task)
    observations, _ = envs.reset(seed=0)
    observations = envs.step(np.zeros((MANY, 5), np.int64))[0]
    held, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    print(
        f"{task}, {len(observations):,} students: {held / MANY:.0f} bytes each "
        f"with their observations, {peak / MANY:.0f} at the peak"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=7)
    options = parser.parse_args()
    print("targets: at least 1x CartPole's speed; under 2,000 bytes a student")
    for task in TASKS:
        report_speed(task, options.repeats)
    report_threads(options.repeats)
    for task in ("single_subject_mastery", "hidden_student"):
        report_memory(task)


if __name__ == "__main__":
    main()
