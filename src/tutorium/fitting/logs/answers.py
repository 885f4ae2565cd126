"""From rows to answers: what each row says, and which are dropped."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tutorium.errors import InputError
from tutorium.fitting.logs import values
from tutorium.fitting.logs.columns import LogFormat
from tutorium.fitting.logs.merging import SKILL_JOINER, Repeats, group_rows, merge_rows
from tutorium.fitting.logs.retries import Retries, find_retries
from tutorium.fitting.logs.sheets import naming, open_sheet
from tutorium.fitting.logs.table import Table, read_items, read_table
from tutorium.fitting.logs.times import DATE_ORDERS, SECONDS_IN, Times, read_times
from tutorium.student.curriculum import name_key
from tutorium.support.checks import unknown
from tutorium.support.files import StrPath

LINES_SHOWN = 5
RETRY = "a hint or a retry after the first attempt"
_TELLING = ("item", "time", "order", "attempt")
_COLUMNS = ["student", "skills", "item", "family", "correct", "seconds", "order", "usable"]


class Habits(NamedTuple):
    """What the values of a log show about its export. A later log is read with the fitted one's,
    so that no answer has a say in how the rows before it are read."""

    roles: tuple[str, ...]  # of `_TELLING`; the next two hold for a log with the same
    repeats: Repeats
    retries: Retries
    time_column: str | None
    date_order: str | None
    time_unit: str | None


@dataclass(frozen=True)
class Log:
    """`answers` is sorted by student and then time, with the columns student, skills, item, family,
    correct, seconds, order and usable. An unusable answer can be predicted but teaches nothing."""

    answers: pd.DataFrame
    answer_of_row: NDArray[np.int64]  # in the file's order
    labels: dict[str, str]  # of skills
    subjects: dict[str, str]
    habits: Habits
    summary: dict[str, Any]

    @property
    def usable(self) -> pd.DataFrame:
        return self.answers[self.answers["usable"]]


def read_log(
    path: StrPath,
    form: LogFormat | None = None,
    *,
    habits: Habits | None = None,
    item_skills: Mapping[str, str] | None = None,
) -> Log:
    """The answers in a file. For a later log, `habits` and `item_skills` are the fitted one's."""
    form = form or LogFormat()
    _check(form)
    if form.skill_map is not None:
        item_skills = read_items(form.skill_map, form.skill_separator)
    if habits and form.time_column is None:
        form = replace(form, time_column=habits.time_column)
    sheet = open_sheet(path, form)
    with naming(path):
        log = _read(read_table(sheet, form, item_skills or {}, insist=habits is None), form, habits)
    return replace(log, summary={"file": str(path), **log.summary})


def _check(form: LogFormat) -> None:
    if form.date_order not in (None, *DATE_ORDERS):
        raise unknown("date order", form.date_order, DATE_ORDERS)
    if form.time_unit not in (None, *SECONDS_IN):
        raise unknown("time unit", form.time_unit, SECONDS_IN)
    if form.pass_mark is not None and not 0 < form.pass_mark < math.inf:
        raise InputError(f"the pass mark must be above 0, not {form.pass_mark}")
    if not form.skill_separator:
        raise InputError("the skill separator cannot be empty")


def _read(table: Table, form: LogFormat, habits: Habits | None) -> Log:
    cells = table.cells
    # An optional column that nobody filled in is as good as none.
    cells = cells.drop(columns=[r for r in ("item", "time", "order") if _is_empty(cells, r)])
    scores = values.read_scores(cells["correct"], form.pass_mark)
    hints = _hints(cells)
    scores = scores.mask(hints & scores.isna(), 0.0)  # to ask for a hint first is to miss
    times = _times(cells, form, habits)
    skills, labels = _skills(cells, form.skill_separator, table.layout)
    rows = pd.DataFrame(
        {
            "student": values.people(cells["student"]),
            "skills": skills,
            "item": values.identifiers(cells["item"]) if "item" in cells else "",
            "family": cells.get("step", values.identifiers(cells.get("family", skills.str[:0]))),
            "correct": (scores >= (form.pass_mark or 1.0)).astype(float).where(scores.notna()),
            "seconds": times.seconds,
            "order": _order(cells),
            "attempt": values.numbers(cells["attempt"]) if "attempt" in cells else np.nan,
            "hint": hints.astype(float),
            "line": cells.index,
        }
    )
    if "step" in cells and "item" in cells:
        rows["item"] = cells["item"] + " / " + cells["step"]

    faults = {
        "no student": rows["student"] == "",
        "no readable answer": scores.isna(),
        "no readable time": rows["seconds"].isna() & ("time" in cells),
        "no readable order": rows["order"].isna() & ("order" in cells and "time" not in cells),
        "no skill": skills == "",
    }
    # A row with no place in any history is predicted as a stranger's first.
    adrift = faults["no student"] | faults["no readable time"] | faults["no readable order"]
    rows.loc[adrift, "student"] = [f"{SKILL_JOINER}{line}" for line in rows.index[adrift]]
    rows["usable"] = True
    dropped: dict[str, dict[str, Any]] = {}
    for reason, faulty in faults.items():
        dropped |= _tally(reason, rows.index[faulty & rows["usable"]])
        rows["usable"] &= ~faulty

    roles = tuple(role for role in _TELLING if role in cells)
    alike = habits if habits and habits.roles == roles else None
    groups, repeats = group_rows(rows, table.layout, alike.repeats if alike else None)
    answers, answer_of_row = merge_rows(rows, groups)
    again, retries = find_retries(answers, table.layout, alike.retries if alike else None)
    retried = again.to_numpy()[answer_of_row] & rows["usable"].to_numpy()
    dropped |= _tally(RETRY, rows.index[retried])
    rows["usable"] &= ~retried
    answers = answers.assign(usable=answers["usable"] & ~again)[_COLUMNS]
    usable = answers[answers["usable"]]
    if habits is None and usable.empty:
        reasons = ", ".join(f"{entry['rows']:,} with {why}" for why, entry in dropped.items())
        raise InputError(f"no row can be used: {reasons or 'no question has a score'}")
    habits = habits or Habits(
        roles, repeats, retries, table.headers.get("time"), times.date_order, times.unit
    )
    summary = {
        "layout": table.layout,
        "columns": {role: name for role, name in table.headers.items() if role in cells},
        "rows": len(rows),
        "answers": len(usable),
        "students": usable["student"].nunique(),
        "skills": len(set(SKILL_JOINER.join(usable["skills"].unique()).split(SKILL_JOINER)) - {""}),
        "items": usable["item"][usable["item"] != ""].nunique(),
        "dropped": dropped,
        "merged": int(rows["usable"].sum()) - len(usable),
        "partial_scores": int((rows["usable"] & (scores > 0) & (scores % 1 != 0)).sum()),
        "pass_mark": form.pass_mark or 1.0,
        "time_unit": times.unit,
    }
    return Log(answers, answer_of_row, labels, _subjects(cells, skills), habits, summary)


def _tally(reason: str, lines: pd.Index) -> dict[str, dict[str, Any]]:
    first = lines.unique()[:LINES_SHOWN].tolist()
    return {reason: {"rows": len(lines), "first_lines": first}} if first else {}


def _hints(cells: pd.DataFrame) -> pd.Series:
    hints = values.each_distinct(cells["correct"], lambda cell: cell.casefold() == "hint")
    if "action" in cells:
        hints |= values.each_distinct(cells["action"], lambda cell: "hint" in cell.casefold())
    if "hint" in cells:
        hints |= values.each_distinct(cells["hint"], lambda cell: values.score(cell) > 0)
    return hints.astype(bool)


def _is_empty(cells: pd.DataFrame, role: str) -> bool:
    return role in cells and bool((cells[role] == "").all())


def _times(cells: pd.DataFrame, form: LogFormat, habits: Habits | None) -> Times:
    if "time" not in cells:
        return Times(pd.Series(np.nan, index=cells.index), None, None)
    column = cells["time"]
    if "clock" in cells:
        column = (column + " " + cells["clock"]).str.strip()
    if "zone" in cells:
        local = column.str.fullmatch(r".*[ T]\d\d?:[\d:.]+(\s?[AaPp][Mm])?")
        named = cells["zone"].str.fullmatch(r"[A-Z]{2,5}|\w+/[\w/+-]+|(GMT|UTC)?[-+][\d:]+")
        column = column.mask(local & named, column + " " + cells["zone"])
    usual = (habits.date_order, habits.time_unit == "d") if habits else ()
    return read_times(column, form.time_unit, form.date_order, *usual)


def _order(cells: pd.DataFrame) -> pd.Series:
    if "order" not in cells:
        return pd.Series(np.nan, index=cells.index)
    order = values.numbers(cells["order"])
    stray = (cells["order"] != "") & order.isna()
    values.refuse_strays(cells["order"], stray, "is not a number. For dates use --time-column")
    return order


def _skills(cells: pd.DataFrame, separator: str, layout: str) -> tuple[pd.Series, dict[str, str]]:
    """Each row's skills as one key, and the name to show for each skill."""
    labels: dict[str, str] = {}
    keys = {}
    for text, _ in sorted(cells["skill"].value_counts().items(), key=lambda x: (-x[1], x[0])):
        collapsed = layout == "ASSISTments" and re.fullmatch(r"\d+(_\d+)+", text)
        parts = text.split("_" if collapsed else separator)
        names = [values.identifier(" ".join(part.split())) for part in parts if part.strip()]
        for name in names:
            labels.setdefault(name_key(name), name)
        keys[text] = SKILL_JOINER.join(sorted({name_key(name) for name in names}))
    skills = cells["skill"].map(keys).astype(object)
    if "label" in cells:
        named = cells["label"][(cells["label"] != "") & skills.isin(labels)]
        labels |= named.groupby(skills).min().to_dict()
    return skills, labels


def _subjects(cells: pd.DataFrame, skills: pd.Series) -> dict[str, str]:
    """The subject that each skill is most often listed under."""
    if "subject" not in cells:
        return {}
    pairs = pd.DataFrame({"skill": skills.str.split(SKILL_JOINER), "subject": cells["subject"]})
    counts = pairs[pairs["subject"] != ""].explode("skill").groupby(["skill", "subject"]).size()
    return dict(counts.sort_values(kind="stable").index)
