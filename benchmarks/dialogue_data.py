"""People's labels on tutoring dialogues, and the folds that keep related rows together."""

import hashlib
import json
import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, permutations
from pathlib import Path
from typing import Any

import numpy as np

from tutorium.dialogue.problems.problem import Problem
from tutorium.dialogue.reader.ratings import RATINGS
from tutorium.dialogue.reader.work import Work, loose_work
from tutorium.explanation.backends import load_models

Row = dict[str, Any]

FOLDS = 10
HELD_OUT = (0, 1, 2)  # nothing is fitted to these, and only their totals are read


def load(folder: Path) -> dict[str, list[Row]]:
    """`mrbench`, `bridge` and `mistakes`, each row with its `group` and `fold`.

    The sets overlap. Rows of one problem share a group, as do a Bridge session and the MRBench
    dialogues that were taken from it.
    """
    sets = {name: _rows(folder / f"{name}.jsonl") for name in ("mrbench", "bridge", "mistakes")}
    sessions = {_plain(row["reply"]): [] for row in sets["mrbench"] if len(row["reply"]) > 40}
    for row in sets["bridge"]:
        row["group"] = row["session"]
        for reply in (row["expert"], row["novice"]):
            sessions.get(_plain(reply), []).append(row["session"])
    openings = {_ending(row): row["session"] for row in sets["bridge"]}
    for row in sets["mrbench"]:
        if found := sessions.get(_plain(row["reply"])):
            openings.setdefault(_ending(row), found[0])
    for row in sets["mrbench"]:
        row["group"] = _plain(row.get("problem") or "") or openings.get(_ending(row), _ending(row))
    for row in sets["mistakes"]:
        row["group"] = _plain(row["problem"])
    for row in (row for rows in sets.values() for row in rows):
        row["fold"] = int(hashlib.sha256(row["group"].encode()).hexdigest(), 16) % FOLDS
    return sets


def _rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def _ending(row: Row) -> str:
    return _plain(" ".join(turn["content"] for turn in row["history"]))[-60:]


def _plain(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", text.lower())


def teachers_questions(rows: list[Row]) -> Iterator[tuple[str, Work, int]]:
    """The teacher's last message, the student's solution, and the step that was marked wrong."""
    for row in rows:
        *lines, _answer = row["student_incorrect_solution"]
        said = [turn["text"] for turn in row["dialog_history"] if turn["user"] == "Teacher"]
        work = loose_work(Problem("", row["problem"], ()), lines, [])
        yield said[-1], work, min(row["incorrect_index"], len(lines) - 1)


class CachedModels:
    """The reader's models on one thread, with every output kept in the SQLite file `path`."""

    def __init__(self, path: Path) -> None:
        self._models = load_models(threads=1, nli="base")
        self._store = sqlite3.connect(path, isolation_level=None, timeout=60)
        self._store.executescript(
            "pragma journal_mode=wal; pragma synchronous=off;"
            "create table if not exists outputs (input text primary key, output blob)"
        )
        self.embedder = self.nli = self

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        rows = [self._kept(text, lambda x: self._models.embedder.embed(x)) for text in texts]
        return np.array(rows).reshape(-1, 384)

    def read(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        return np.array([self._kept(pair, lambda x: self._models.nli.read(x)) for pair in pairs])

    def close(self) -> None:
        self._store.close()

    def _kept(self, given: Any, run: Callable[[list[Any]], np.ndarray]) -> np.ndarray:
        key = json.dumps(given)
        found = self._store.execute("select output from outputs where input = ?", [key]).fetchone()
        if found:
            return np.frombuffer(found[0], np.float32)
        output = run([given])[0].astype(np.float32)
        self._store.execute("replace into outputs values (?, ?)", [key, output.tobytes()])
        return output


def exchanges(sets: dict[str, list[Row]]) -> list[Row]:
    """Every reply as a row for `grade-reply`, with its `moment` and its five `marks` or `rank`.

    A mark is 1 for yes and 0.5 for "to some extent". An expert's rank is 1, and a novice's 0.
    """
    rows = []
    for row in sets["mrbench"]:
        marks = [{"Y": 1.0, "T": 0.5, "N": 0.0}[row["labels"][name][0]] for name in RATINGS]
        rows.append(row | {"moment": row["dialogue"], "marks": marks})
    for row in sets["bridge"]:
        for rank, writer in enumerate(("novice", "expert")):
            rows.append(row | {"moment": f"bridge {row['id']}", "reply": row[writer], "rank": rank})
    return rows


def without_solutions(rows: list[Row]) -> list[Row]:
    """Those of `exchanges` that have a problem and a solution, with both withheld."""
    withheld = {"problem": "", "solution": "", "copy": True}
    return [row | withheld for row in rows if row.get("solution")]


def points(marks: Sequence[float]) -> float:
    """A point for each of the first four marks, and one for keeping the answer back."""
    return sum(marks[:4]) + 1 - marks[4]


def agreement(rows: list[Row], grades: np.ndarray) -> dict[str, float]:
    """`grades` has the five ratings and the reward of each of `exchanges`, and of any copies."""
    from sklearn.metrics import roc_auc_score

    labelled = [at for at, row in enumerate(rows) if "marks" in row and "copy" not in row]
    marks = np.array([rows[at]["marks"] for at in labelled])
    figures = {
        f"AUC, {name}": roc_auc_score(marks[:, at] == 1, grades[labelled, at])
        for at, name in enumerate(RATINGS)
    }
    moments, ranked = defaultdict(list), defaultdict(list)
    for row, grade in zip(rows, grades, strict=True):
        if "copy" not in row:
            moments[row["moment"]].append((row, grade[-1]))
    for (one, mine), (other, theirs) in chain(*(permutations(x, 2) for x in moments.values())):
        agrees = (mine > theirs) + (mine == theirs) / 2
        if one.get("rank"):
            ranked["the expert above the novice"].append(agrees)
        if "marks" in one and points(one["marks"]) - points(other["marks"]) >= 1:
            ranked["pairs ranked as people did"].append(agrees)
        if "marks" in one and sum(one["marks"][:4]) - sum(other["marks"][:4]) >= 1:
            ranked["the same, by the four marks alone"].append(agrees)
    for row, grade in zip(rows, grades, strict=True):
        if "marks" in row and "incorrect" not in (label := row["labels"]["reveals"]):
            name = "false alarms" if label == "No" else "reveals found"
            scope = "given" if row.get("solution") else "withheld" if "copy" in row else "unknown"
            ranked[f"solution {scope}: {name}"].append(grade[4] >= 0.5)
    return figures | {name: float(np.mean(ranked[name])) for name in sorted(ranked)}
