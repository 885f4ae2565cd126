"""The grader's time beside release 0.1.0's, its memory, its growth and its invariance.

python -m benchmarks.grader_speed [--answers N] [--threads N] [--only-speed]
python -m benchmarks.grader_speed --step [--device cuda]

The sample is a long answer from the corpus to each of N bundled passages, with their keys. Nothing
is shared between answers. The release runs from this repository's history, in a process of its own,
and the two take turns. `--step` grades every long training answer in one call instead: on a
device, or without one on networks that take no time, which leaves what a GPU cannot speed up.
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
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from types import SimpleNamespace

import numpy as np

from benchmarks.corpus import CORPUS, load_answers
from benchmarks.grading import WrappedModels, met
from tutorium.explanation import METRICS, Grader, GradeRequest
from tutorium.explanation.backends import Models, files, load_models
from tutorium.explanation.backends.deberta_weights import MAX_TOKENS, Weights
from tutorium.explanation.backends.embedder import embed_in_windows
from tutorium.explanation.backends.protocols import STATE_LAYERS
from tutorium.explanation.backends.tokens import PairReader, Tokens

RELEASE = "6ca2ec8"
GROUP = 8  # answers to one passage in a training step
FORCES = "A force changes the speed of a mass. A force of 6 N gives 2 kg 3 m/s^2."
WARM_UP = GradeRequest(FORCES, FORCES.replace("changes", "never changes"))
TIME_THE_RELEASE = """
import json, os, sys, time, tutorium
assert tutorium.__file__.startswith(os.environ["PYTHONPATH"])
for line in sys.stdin:
    threads, source, response = json.loads(line)
    start = time.process_time()
    tutorium.Grader(threads=threads).grade(source, response)
    print(time.process_time() - start, flush=True)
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


@contextmanager
def release(threads: int) -> Iterator[Callable[[GradeRequest], float]]:
    """Gives what tells the processor time that the release takes over a request."""
    archive = subprocess.check_output(["git", "archive", RELEASE, "src"], cwd=CORPUS.parent)
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(archive)) as contents:
            contents.extractall(folder, filter="data")
        with subprocess.Popen(
            [sys.executable, "-c", TIME_THE_RELEASE],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | {"PYTHONPATH": f"{folder}/src"},
        ) as process:

            def seconds(request: GradeRequest) -> float:
                line = json.dumps([threads, request.source, request.response])
                print(line, file=process.stdin, flush=True)
                return float(process.stdout.readline())

            seconds(WARM_UP)
            yield seconds


def report_speed(models: Models, requests: Sequence[GradeRequest], threads: int) -> float:
    """Returns the processor time for an answer without a key."""
    meters, seconds = {"with keys": Meter(), "without": Meter()}, Counter()
    with release(threads) as release_seconds:
        for request in requests:
            seconds["release"] += release_seconds(request) / len(requests)
            for name, key in zip(meters, (request.key, None), strict=True):
                grader = Grader(WrappedModels(models, meters[name]))
                cost = cost_of(partial(grader.grade_many, [replace(request, key=key)]))
                seconds[name] += cost.cpu / len(requests)
    print(f"the release: {seconds['release']:.2f} CPU s an answer")
    for name, meter in meters.items():
        ratio = seconds[name] / seconds["release"]
        verdict = f"target 0.5: {met(ratio <= 0.5)}"
        print(f"{name}: {seconds[name]:.2f} CPU s, {ratio:.2f} of the release's ({verdict})")
        for model, spent in meter.seconds.items():
            inputs, share = meter.items[model], spent / seconds[name] / len(requests)
            print(f"  {model}: {inputs / len(requests):.1f} inputs, {share:.0%} of the time")
    return seconds["without"]


class InstantNli(PairReader):
    """Tokenizes as the model does, and draws its verdicts."""

    def __init__(self, model: files.Pinned) -> None:
        weights = Weights(model.locate(None))
        super().__init__(weights.tokens.encode, MAX_TOKENS - 3)
        self._width = len(STATE_LAYERS) * weights.words.get_shape()[1]
        self._rng = np.random.default_rng(0)

    def outputs(self, pairs):
        logits = self._rng.normal(0, 3, (len(pairs), 3)).astype(np.float32)
        return np.pad(logits, [(0, 0), (0, self._width)])


class InstantEmbedder:
    """Sums a random vector for each token, so that texts with the same words are near."""

    def __init__(self) -> None:
        self._tokens = Tokens(files.EMBEDDER.locate(None) / "tokenizer.json")
        self._table = np.random.default_rng(0).standard_normal((2**15, 384), np.float32)

    def embed(self, texts):
        return embed_in_windows(
            texts, self._tokens, lambda inputs: [self._table[ids].sum(axis=0) for ids in inputs]
        )


def report_step(device: str | None) -> None:
    answers = [x for x in load_answers("train", None) if x.kind == "long"]
    requests = [x.request(with_key=True) for x in answers]
    models = load_models(device=device)
    if device is None:
        nli, screen, embedder = (
            InstantNli(files.NLI),
            InstantNli(files.QUICK_NLI),
            InstantEmbedder(),
        )
        models = SimpleNamespace(nli=nli, screen=screen, embedder=embedder, main_role="large")
        models.device = "cuda"  # so that the step is not split up
    warm_up(models)
    grader, step = Grader(models), len(requests)
    new, known = (cost_of(partial(grader.grade_many, requests)) for _ in range(2))
    print(f"a step of {step} answers, each to a passage of its own")
    if device:
        print(f"{step / new.wall:.1f} a second, and {step / known.wall:.1f} on known passages")
    else:
        first, each = (1000 * cost.cpu / step for cost in (new, known))
        grouped = each + (first - each) / GROUP
        print(f"an answer: {each:.1f} ms, and {first - each:.1f} ms more for a new passage")
        print(f"in groups of {GROUP}: {grouped:.1f} ms (target 30: {met(grouped <= 30)})")


def warm_up(models: Models) -> None:
    models.nli.read([(WARM_UP.source, WARM_UP.response)])
    Grader(models).grade_many([WARM_UP])


def report_growth(models: Models, requests: Sequence[GradeRequest], usual: float) -> None:
    usual_peak = peak_gigabytes()
    source = "\n\n".join(request.source for request in requests)
    response = "\n\n".join(request.response for request in requests)
    joined = cost_of(lambda: Grader(models).grade(source, response))
    growth = joined.cpu / usual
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
    parser.add_argument("--step", action="store_true")
    parser.add_argument("--device")
    options = parser.parse_args()
    if options.step or options.device:
        report_step(options.device)
        return
    answers = [answer for answer in load_answers("test", None) if answer.kind == "long"]
    keyed = [x.request(with_key=True) for x in random.Random(0).sample(answers, options.answers)]
    models = load_models(threads=options.threads)
    print(f"loading: {cost_of(lambda: warm_up(models)).cpu:.1f} CPU s")
    usual = report_speed(models, keyed, options.threads)
    print(f"peak memory: {peak_gigabytes():.2f} GB (target 3: {met(peak_gigabytes() <= 3)})")
    if not options.only_speed:
        report_growth(models, keyed, usual)
        report_invariance(keyed)


if __name__ == "__main__":
    main()
