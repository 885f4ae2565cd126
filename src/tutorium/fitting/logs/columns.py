"""Which column of a log holds what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tutorium.errors import InputError
from tutorium.support.checks import unknown

REQUIRED = ("student", "skill", "correct")
# Each role's usual headers, best first, without case, spaces or punctuation.
HEADERS = {
    "student": ("student", "studentid", "anonstudentid", "userid", "user", "learner", "learnerid"),
    "skill": ("skill", "skills", "skillid", "skillname", "kcdefault", "kc"),
    "correct": ("correct", "correctfirstattempt", "iscorrect", "firstattempt"),
    "item": ("item", "itemid", "problemid", "problemname", "questionid"),
    "time": ("timestamp", "firsttransactiontime", "starttime", "datetime", "date"),
    "order": ("orderid", "order"),
    "subject": (),
}
_GO_TOGETHER = ({"skillid", "skillname"}, {"correctfirstattempt", "firstattempt"})


@dataclass(frozen=True)
class LogFormat:
    """What a log's header and values leave open. Each field is a flag of `tutorium fit`."""

    student_column: str | None = None
    skill_column: str | None = None
    correct_column: str | None = None
    item_column: str | None = None
    time_column: str | None = None
    order_column: str | None = None
    subject_column: str | None = None
    skill_separator: str = "~~"
    pass_mark: float | None = None
    date_order: str | None = None
    time_unit: str | None = None

    def column(self, role: str) -> str | None:
        name: str | None = getattr(self, f"{role}_column")
        return name


def plain(header: str) -> str:
    return re.sub(r"[\W_]+", "", header.casefold()) or header.strip()


def recognised(header: Sequence[str], form: LogFormat) -> int:
    """How many roles a line fills, were it the header."""
    cells = {plain(cell) for cell in header}
    return sum(
        not cells.isdisjoint((*names, plain(form.column(role) or role)))
        for role, names in HEADERS.items()
    )


def layout_name(header: Sequence[str]) -> str:
    cells = {plain(cell) for cell in header}
    if "anonstudentid" in cells:
        return "DataShop"
    if {"orderid", "userid", "problemid", "skillid"} <= cells:
        return "ASSISTments"
    return "pyBKT" if {"userid", "skillname"} <= cells else "plain"


def find_columns(header: Sequence[str], form: LogFormat, *, insist: bool) -> dict[str, int]:
    """Each role's position. Unless `insist`, an absent named column gives way to a usual one.

    Beyond `HEADERS`, a layout may have a skill's `label`, the `step` of a problem, the `family`
    of similar items, and the `clock` time that goes with a date.
    """
    cells = [plain(cell) for cell in header]
    shown = [cell.strip() for cell in header if cell.strip()]
    chosen = {}
    for role in HEADERS:
        if (name := form.column(role)) is None:
            continue
        if plain(name) in cells:
            chosen[role] = plain(name)
        elif insist:
            raise InputError(f"--{role}-column: {unknown('column', name, shown)}")
    named = set(chosen)
    for role, names in HEADERS.items():
        usual = [name for name in names if name in cells and name not in chosen.values()]
        if role not in chosen and usual:
            chosen[role] = usual[0]
            if role in REQUIRED and usual[0] != role and set(usual) not in _GO_TOGETHER:
                _refuse_rivals(role, [header[cells.index(name)].strip() for name in usual])
    if "skill" not in chosen:
        chosen |= _only_skill_model(header)
    if missing := [role for role in REQUIRED if role not in chosen]:
        raise InputError(
            f"no column for {' or '.join(missing)}. Name one with "
            f"{' and '.join(f'--{role}-column' for role in missing)}; "
            f"the columns are {', '.join(shown[:40])}"
        )

    companions = {
        "label": ("skillname", chosen["skill"] == "skillid"),
        "step": ("stepname", chosen.get("item") == "problemname" and "item" not in named),
        "family": ("templateid", chosen.get("item") == "problemid"),
        "clock": ("time", chosen.get("time") == "date"),
        "order": ("row", "anonstudentid" in cells and "order" not in chosen),
    }
    chosen |= {role: name for role, (name, fits) in companions.items() if fits and name in cells}
    for role, name in chosen.items():
        if cells.count(name) > 1:
            twice = header[cells.index(name)].strip()
            raise InputError(f"two columns are called {twice!r}, so the {role} is ambiguous")
    return {role: cells.index(name) for role, name in chosen.items()}


def _refuse_rivals(role: str, headers: list[str]) -> None:
    if len(headers) > 1:
        raise InputError(
            f"the column for {role} could be {' or '.join(headers)}. Choose with --{role}-column"
        )


def _only_skill_model(header: Sequence[str]) -> dict[str, str]:
    models = [cell.strip() for cell in header if re.match(r"\s*kc\s*\(", cell, re.IGNORECASE)]
    _refuse_rivals("skill", models)
    return {"skill": plain(models[0])} if models else {}
