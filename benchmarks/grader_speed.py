"""The grader's time beside release 0.1.0's, its memory, its growth and its invariance.

python -m benchmarks.grader_speed [--answers N] [--threads N]

The sample is a long answer from the corpus to each of N bundled passages, with their keys. Nothing
is shared between answers. The release runs from this repository's history, in a process of its own.
"""

import argparse
import io
import json
import os
import random
import resource
import subprocess
import sys
import tarfile
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from benchmarks.corpus import CORPUS, load_answers
from benchmarks.grading import WrappedModels, met
from tutorium.explanation import METRICS, Grader, GradeRequest
from tutorium.explanation.backends import Models, load_models

RELEASE = "6ca2ec8"
WARM_UP = "A force changes the speed of a mass. A force of 6 N gives 2 kg 3 m/s^2."
TIME_THE_RELEASE = """
import json, sys, time
from tutorium import Grader
threads, warm_up, texts = json.load(sys.stdin)
Grader(threads=threads).grade(warm_up, warm_up.replace("changes", "never changes"))
start = time.process_time()
for source, response in texts:
    Grader(threads=threads).grade(source, response)
print(time.process_time() - start)
"""


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float


def cost_of(work: Callable[[], object]) -> Cost:
    cpu, wall = time.process_time(), time.perf_counter()
    work()
    return Cost(time.process_time() - cpu, time.perf_counter() - wall)


class Meter:
    """Counts what the grader asks of each model, and the processor time that it takes."""

    def __init__(self) -> None:
        self.items = Counter()
        self.seconds = Counter()

    def __call__(self, name, items, run):
        start = time.process_time()
        result = run(items)
        self.seconds[name] += time.process_time() - start
        self.items[name] += len(items)
        return result


def peak_gigabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9


def grade_each(models: Models, requests: Sequence[GradeRequest]) -> Cost:
    meter = Meter()
    metered = WrappedModels(models, meter)
    cost = cost_of(lambda: [Grader(metered).grade_many([request]) for request in requests])
    print(f"an answer: {cost.cpu / len(requests):.2f} CPU s")
    for name, seconds in meter.seconds.items():
        inputs = meter.items[name] / len(requests)
        print(f"  {name}: {inputs:.1f} inputs, {seconds / cost.cpu:.0%} of the time")
    return cost


def release_seconds(requests: Sequence[GradeRequest], threads: int) -> float:
    archive = subprocess.check_output(["git", "archive", RELEASE, "src"], cwd=CORPUS.parent)
    texts = [(request.source, request.response) for request in requests]
    with (
        tempfile.TemporaryDirectory() as folder,
        tarfile.open(fileobj=io.BytesIO(archive)) as files,
    ):
        files.extractall(folder, filter="data")
        return float(
            subprocess.check_output(
                [sys.executable, "-c", TIME_THE_RELEASE],
                input=json.dumps([threads, WARM_UP, texts]).encode(),
                env=os.environ | {"PYTHONPATH": f"{folder}/src"},
            )
        )


def report_growth(models: Models, requests: Sequence[GradeRequest], apart: Cost) -> None:
    usual_peak = peak_gigabytes()
    source = "\n\n".join(request.source for request in requests)
    response = "\n\n".join(request.response for request in requests)
    joined = cost_of(lambda: Grader(models).grade(source, response))
    growth = joined.cpu / (apart.cpu / len(requests))
    print(
        f"source and answer {len(requests)} times as long: "
        f"{growth:.1f} times the time (linear is {len(requests)}), "
        f"peak memory from {usual_peak:.2f} to {peak_gigabytes():.2f} GB"
    )


def report_invariance(requests: Sequence[GradeRequest]) -> None:
    request, mate = sorted(requests, key=lambda request: len(request.response))[:2]
    (alone,) = Grader(threads=1).grade_many([request])
    _, together = Grader(threads=4).grade_many([mate, request])
    gap = max(abs(alone[name] - together[name]) for name in (*METRICS, "composite", "reward"))
    print(f"alone on 1 thread against in a batch on 4: {gap:g} (target 0.001: {met(gap <= 0.001)})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, default=10)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--only-speed", action="store_true")
    options = parser.parse_args()
    answers = [answer for answer in load_answers("test", None) if answer.kind == "long"]
    keyed = [x.request(with_key=True) for x in random.Random(0).sample(answers, options.answers)]
    unkeyed = [replace(request, key=None) for request in keyed]
    models = load_models(threads=options.threads)
    loading = cost_of(lambda: (models.nli, Grader(models).grade(WARM_UP, WARM_UP.lower())))
    print(f"loading: {loading.cpu:.1f} CPU s")
    release = release_seconds(keyed, options.threads)
    for name, requests in (("with keys", keyed), ("without", unkeyed)):
        sample = grade_each(models, requests)
        ratio = sample.cpu / release
        print(f"{name}: {ratio:.2f} of the release's time (target 0.5: {met(ratio <= 0.5)})")
    print(f"peak memory: {peak_gigabytes():.2f} GB (target 3: {met(peak_gigabytes() <= 3)})")
    if not options.only_speed:
        report_growth(models, unkeyed, sample)
        report_invariance(keyed)


if __name__ == "__main__":
    main()
