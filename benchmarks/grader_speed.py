"""The grader's speed beside NLI on every pair, its memory, its growth and its invariance.

python -m benchmarks.grader_speed DATA [--nli base] [--threads N] [--full]

The baseline runs the main model on the same back end, so eight-bit arithmetic helps both alike.
The sample is one real attempt at explaining each of ten passages. Each is graded alone by a new
grader, so nothing is shared or cached. Without --full, the baseline is timed on a seeded sample of
its pairs and the training step is scaled up from the ten answers.
"""

import argparse
import random
import resource
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle, islice, pairwise, product
from pathlib import Path

from benchmarks.grading import WrappedModels, met, rows_of
from tutorium.explanation import METRICS, Grader, GradeRequest
from tutorium.explanation.backends import Models, load_models
from tutorium.explanation.markup import read_page

ATTEMPTS = ("good_prose", "good_markdown", "partial", "wrong_claim", "wrong_quantity")
SAMPLE = 10
BASELINE_PAIRS = 80
STEP_PASSAGES, STEP_ANSWERS = 64, 8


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


def attempts_at(case: dict) -> list[GradeRequest]:
    answers = [case["responses"][kind] for kind in ATTEMPTS if case["responses"].get(kind)]
    return [GradeRequest(case["source"], answer, case["subject"]) for answer in answers]


def baseline_pairs(request: GradeRequest) -> list[tuple[str, str]]:
    source, response = (
        [sentence.text for sentence in read_page(text).sentences]
        for text in (request.source, request.response)
    )
    return [*product(source, response), *pairwise(response)]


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


def report_baseline(models, requests, grader: Cost, rng: random.Random, *, full: bool) -> None:
    pairs = [pair for request in requests for pair in baseline_pairs(request)]
    timed = pairs if full else rng.sample(pairs, BASELINE_PAIRS)
    seconds = cost_of(lambda: models.nli.predict(timed)).cpu * len(pairs) / len(timed)
    print(
        f"baseline: {seconds / len(requests):.1f} CPU s and {len(pairs) / len(requests):.0f} pairs "
        f"an answer ({len(timed)} of {len(pairs)} pairs timed)"
    )
    ratio = seconds / grader.cpu
    print(f"speed: {ratio:.1f} times the baseline's (target 5: {met(ratio >= 5)}; aim 10)")


def report_step(models: Models, cases: list[dict], sample: Cost, *, full: bool) -> None:
    def step() -> None:
        for case in islice(cycle(cases), STEP_PASSAGES):
            grader = Grader(models)
            # One by one: these answers share sentences, which a model's own would not.
            for request in islice(cycle(attempts_at(case)), STEP_ANSWERS):
                grader.grade_many([request])

    scale = STEP_PASSAGES * STEP_ANSWERS / SAMPLE
    cost = cost_of(step) if full else Cost(sample.cpu * scale, sample.wall * scale)
    method = "run in full" if full else f"scaled up from {SAMPLE} answers"
    print(
        f"a training step of {STEP_PASSAGES} x {STEP_ANSWERS}: {cost.wall:,.0f} s, "
        f"{cost.cpu:,.0f} CPU s ({method})"
    )


def report_growth(models: Models, requests: Sequence[GradeRequest], apart: Cost) -> None:
    usual_peak = peak_gigabytes()
    source = "\n\n".join(request.source for request in requests)
    response = "\n\n".join(request.response for request in requests)
    joined = cost_of(lambda: Grader(models).grade(source, response))
    growth = joined.cpu / (apart.cpu / SAMPLE)
    print(
        f"source and answer {SAMPLE} times as long: "
        f"{growth:.1f} times the time (linear is {SAMPLE}), "
        f"peak memory from {usual_peak:.2f} to {peak_gigabytes():.2f} GB"
    )


def report_invariance(nli: str | None, requests: Sequence[GradeRequest]) -> None:
    request, mate = sorted(requests, key=lambda request: len(request.response))[:2]
    (alone,) = Grader(nli=nli, threads=1).grade_many([request])
    _, together = Grader(nli=nli, threads=4).grade_many([mate, request])
    gap = max(abs(alone[name] - together[name]) for name in (*METRICS, "composite", "reward"))
    print(f"alone on 1 thread against in a batch on 4: {gap:g} (target 0.001: {met(gap <= 0.001)})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds explanations/cases.jsonl")
    parser.add_argument("--nli", help="another NLI model, such as 'base'")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--full", action="store_true", help="scale nothing up; takes half an hour")
    options = parser.parse_args()
    rng = random.Random(options.seed)
    cases = rows_of(options.data / "explanations/cases.jsonl")
    requests = [rng.choice(attempts_at(case)) for case in rng.sample(cases, SAMPLE)]
    models = load_models(nli=options.nli, threads=options.threads)
    print(models.revisions["nli"])
    warm_up = "A force changes the speed of a mass. A force of 6 N gives 2 kg 3 m/s^2."
    loading = cost_of(lambda: (models.nli, Grader(models).grade(warm_up, warm_up.lower())))
    print(f"loading: {loading.cpu:.1f} CPU s")
    sample = grade_each(models, requests)
    report_baseline(models, requests, sample, rng, full=options.full)
    report_step(models, cases, sample, full=options.full)
    report_growth(models, requests, sample)
    report_invariance(options.nli, requests)
    peak = peak_gigabytes()
    print(f"peak memory: {peak:.2f} GB (target 3: {met(peak <= 3)})")


if __name__ == "__main__":
    main()
