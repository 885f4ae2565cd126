"""Speed and memory of the simulator through Gymnasium, against CartPole in the same run.

python -m benchmarks.simulator

It counts CPU time on one thread, which other work disturbs least. `--threads` adds the wall time
on every core, which means something only on an idle machine.
"""

import argparse
import math
import os
import statistics
import time
import tracemalloc
from collections.abc import Callable
from itertools import cycle

import gymnasium
import numpy as np

OURS, PEER = "tutorium:AdaptiveTutor-v0", "CartPole-v1"
TARGETS = {4096: 1.5, 65_536: 1.0}  # by batch size, in times CartPole's speed
SPECIFIED = ("single_subject_mastery", "multi_subject_balance", "long_term_retention")
MANY = 1_000_000
STEPS_A_ROUND = 50  # at least
SINGLE_STEPS = 2025

Round = Callable[[], float]


def batch_round(name: str, size: int, clock=time.process_time, **options) -> Round:
    envs = gymnasium.make_vec(name, size, vectorization_mode="vector_entry_point", **options)
    envs.reset(seed=0)
    envs.action_space.seed(0)
    actions = cycle([envs.action_space.sample() for _ in range(16)])
    # Whole episodes, so that each round pays its share of resets.
    episode = envs.scenario.max_steps + 1 if name == OURS else 1
    steps = math.ceil(STEPS_A_ROUND / episode) * episode

    def run() -> float:
        start = clock()
        for _ in range(steps):
            envs.step(next(actions))
        return (clock() - start) / (steps * size)

    return run


def single_round(name: str, steps: int = SINGLE_STEPS, **options) -> Round:
    env = gymnasium.wrappers.Autoreset(gymnasium.make(name, **options))
    env.reset(seed=0)
    env.action_space.seed(0)
    actions = [env.action_space.sample() for _ in range(steps)]

    def run() -> float:
        start = time.process_time()
        for action in actions:
            env.step(action)
        return (time.process_time() - start) / steps

    return run


def medians(rounds: dict[str, Round], repeats: int) -> dict[str, float]:
    """Seconds a step. The contestants take turns, so that a busy moment slows them all."""
    times: dict[str, list[float]] = {name: [] for name in rounds}
    for _ in range(repeats + 1):
        for name, run in rounds.items():
            times[name].append(run())
    return {name: statistics.median(values[1:]) for name, values in times.items()}


def report(title: str, rounds: dict[str, Round], repeats: int) -> None:
    seconds = medians(rounds, repeats)
    peer = seconds.pop(PEER)
    print(f"{title}; CartPole makes {1e-6 / peer:.3g} M steps/s")
    for name, value in seconds.items():
        print(f"  {name}: {1e-6 / value:.3g} M steps/s, {peer / value:.2f}x CartPole's speed")


def report_batches(size: int, repeats: int) -> None:
    rounds = {PEER: batch_round(PEER, size)}
    for task in (*SPECIFIED, "hidden_student"):
        rounds[task] = batch_round(OURS, size, task=task, threads=1)
    report(f"batch of {size}, target {TARGETS[size]}x but for hidden_student", rounds, repeats)


def report_singles(repeats: int) -> None:
    rounds = {task: single_round(OURS, task=task) for task in (*SPECIFIED, "hidden_student")}
    report("one environment, target 1x", {PEER: single_round(PEER)} | rounds, repeats)


def report_threads(size: int, repeats: int) -> None:
    rounds = {PEER: batch_round(PEER, size, time.perf_counter)}
    for task in SPECIFIED:
        for threads in sorted({1, os.cpu_count() or 1}):
            options = {"task": task, "threads": threads}
            rounds[f"{task}, {threads=}"] = batch_round(OURS, size, time.perf_counter, **options)
    report(f"batch of {size}, wall time", rounds, repeats)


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
    parser.add_argument("--threads", action="store_true", help="also time every core")
    options = parser.parse_args()
    for size in TARGETS:
        report_batches(size, options.repeats)
        if options.threads:
            report_threads(size, options.repeats)
    report_singles(options.repeats)
    print("memory, target under 2,000 bytes a student")
    for task in ("single_subject_mastery", "hidden_student"):
        report_memory(task)


if __name__ == "__main__":
    main()
