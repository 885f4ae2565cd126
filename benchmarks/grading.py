"""What the grader's accuracy benchmarks share: options, data, a cache and the report's lines."""

import argparse
import json
import sqlite3
from collections.abc import Callable, Sequence
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from tutorium.explanation import Grade, Grader, GradeRequest
from tutorium.explanation.backends import Models, load_models
from tutorium.support.progress import progress_bar


class WrappedModels:
    """Models whose every call goes through `around(model's name, items, run)`."""

    def __init__(self, models: Models, around: Callable) -> None:
        def wrapped(name: str, method: str) -> SimpleNamespace:
            def run(items: Sequence) -> np.ndarray:
                return getattr(getattr(models, name), method)(items)

            return SimpleNamespace(**{method: lambda items: around(name, items, run)})

        self.revisions = models.revisions
        self.main_role, self.device = models.main_role, models.device
        self.nli = wrapped("nli", "read")
        self.screen = wrapped("screen", "read")
        self.embedder = wrapped("embedder", "embed")


def remembering(models: Models, path: Path | str) -> WrappedModels:
    """Models whose outputs are kept in a file, so that a second run costs seconds."""
    store = sqlite3.connect(path, timeout=60, isolation_level=None)
    store.execute("pragma journal_mode = wal")
    store.execute("pragma synchronous = off")
    store.execute("create table if not exists outputs_2 (key text primary key, row blob)")

    def through(name: str, items: Sequence, run: Callable) -> np.ndarray:
        keys = [json.dumps([models.revisions[name], item]) for item in items]
        query = "select row from outputs_2 where key = ?"
        found = [store.execute(query, [key]).fetchone() for key in keys]
        if new := [index for index, row in enumerate(found) if row is None]:
            for index, row in zip(new, run([items[index] for index in new]), strict=True):
                found[index] = (row.tobytes(),)
                store.execute("replace into outputs_2 values (?, ?)", [keys[index], *found[index]])
        return np.array([np.frombuffer(row, np.float32) for (row,) in found]) if items else run([])

    return WrappedModels(models, through)


def parser_for(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--nli", help="another NLI model, such as 'base'")
    parser.add_argument("--cache", default=":memory:", help="a file to keep model outputs in")
    parser.add_argument("--seed", type=int, default=0)
    return parser


def grader_for(options: argparse.Namespace) -> Grader:
    return Grader(remembering(load_models(nli=options.nli), options.cache))


def rows_of(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()]


def grade_all(grader: Grader, requests: Sequence[GradeRequest], label: str) -> list[Grade]:
    grades = []
    with progress_bar(label, len(requests), "answer") as bar:
        for request in requests:
            grades += grader.grade_many([request])
            bar.update()
    return grades


def report_share(label: str, outcomes: Sequence[bool], target: float | None = None) -> None:
    share = sum(outcomes) / len(outcomes)
    verdict = "" if target is None else f" (target {target:.0%}: {met(share >= target)})"
    print(f"{label}: {sum(outcomes)} of {len(outcomes)}, {share:.0%}{verdict}")


def met(condition: bool) -> str:
    return "met" if condition else "MISSED"
