"""Which column of a log holds what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tutorium.errors import InputError
from tutorium.support.checks import unknown
from tutorium.support.files import StrPath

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
# These count only where a log has none of the above.
_RARER_HEADERS = {
    "correct": ("outcome",),
    "item": ("problem", "question", "qid", "exercise", "exerciseid", "itemname", "questionname"),
    "attempt": (
        *("attemptatstep", "attempt", "attemptnumber", "attemptno", "attemptnum", "attemptindex"),
        *("attemptcount", "attempts", "try", "trynumber"),
    ),
    "hint": ("hint", "ishint", "hintrequest", "hintrequested", "hintused"),
    "action": ("studentresponsetype", "actiontype", "eventtype", "action", "event"),
}
# Who took a quiz.
PEOPLE = ("emailaddress", "email", "username", "idnumber", "sisid", "id", "name", "studentname")
FIRST_NAMES, FAMILY_NAMES = ("firstname", "givenname"), ("lastname", "surname", "familyname")
# DataShop adds these skill models to every data set.
_AUTOMATIC_MODELS = ("kcsinglekc", "kcuniquestep")
NO_COLUMN = "none"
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
    sheet: str | None = None
    skill_map: StrPath | None = None

    def column(self, role: str) -> str | None:
        name: str | None = getattr(self, f"{role}_column")
        return name


def plain(header: str) -> str:
    return re.sub(r"[\W_]+", "", header.casefold()) or header.strip()


def header_rank(line: Sequence[str], form: LogFormat) -> tuple[int, int]:
    """How many roles a line fills, were it the header, and how many cells."""
    cells = {plain(cell) for cell in line}
    more = _RARER_HEADERS | {"student": PEOPLE + FIRST_NAMES + FAMILY_NAMES}
    roles = sum(
        not cells.isdisjoint((*names, *more.get(role, ()), plain(form.column(role) or role)))
        for role, names in HEADERS.items()
    )
    return roles, sum(bool(cell.strip()) for cell in line)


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
    of similar items, and the `attempt`, `hint` or `action` that tells a retry from an answer.
    """
    cells = [plain(cell) for cell in header]
    shown = [cell.strip() for cell in header if cell.strip()]
    chosen, unwanted = {}, set()
    for role in HEADERS:
        if (name := form.column(role)) is None:
            continue
        if plain(name) in cells:
            chosen[role] = plain(name)
        elif name == NO_COLUMN and role not in REQUIRED:
            unwanted.add(role)
        elif insist:
            raise InputError(f"--{role}-column: {unknown('column', name, shown)}")
    named = set(chosen)
    for role, names in HEADERS.items():
        usual = [name for name in names if name in cells and name not in chosen.values()]
        if role not in {*chosen, *unwanted} and usual:
            chosen[role] = usual[0]
            if role in REQUIRED and usual[0] != role and set(usual) not in _GO_TOGETHER:
                refuse_rivals(role, [header[cells.index(name)].strip() for name in usual])
    if "skill" not in chosen:
        chosen |= _only_skill_model(header)
    for role, names in _RARER_HEADERS.items():
        usual = [name for name in names if cells.count(name) == 1 and name not in chosen.values()]
        if role not in {*chosen, *unwanted} and usual:
            chosen[role] = usual[0]

    companions = {
        "label": ("skillname", chosen.get("skill") == "skillid"),
        "step": ("stepname", chosen.get("item") == "problemname" and "item" not in named),
        "family": ("templateid", chosen.get("item") == "problemid"),
        "order": ("row", "anonstudentid" in cells and "order" not in chosen),
    }
    chosen |= {role: name for role, (name, fits) in companions.items() if fits and name in cells}
    for role, name in chosen.items():
        # DataShop repeats the skill's column, and a quiz the columns of each question.
        may_repeat = name.startswith("kc") or (role == "item" and "correct" not in chosen)
        if cells.count(name) > 1 and not may_repeat:
            twice = header[cells.index(name)].strip()
            raise InputError(f"two columns are called {twice!r}, so the {role} is ambiguous")
    return {role: cells.index(name) for role, name in chosen.items()}


def require_roles(roles: Sequence[str], columns: dict[str, int], header: Sequence[str]) -> None:
    if missing := [role for role in roles if role not in columns]:
        shown = [" ".join(cell.split())[:60] for cell in header if cell.strip()]
        raise InputError(
            f"no column for {' or '.join(missing)}. Name one with "
            f"{' and '.join(f'--{role}-column' for role in missing)}; "
            f"the columns are {', '.join(shown[:40])}"
            + ". A quiz's export needs each question's score"
            * ("correct" in missing)
        )


def refuse_rivals(role: str, headers: list[str]) -> None:
    if len(headers) > 1:
        raise InputError(
            f"the column for {role} could be {' or '.join(headers)}. Choose with --{role}-column"
        )


def _only_skill_model(header: Sequence[str]) -> dict[str, str]:
    models = [cell.strip() for cell in header if re.match(r"\s*kc\s*\(", cell, re.IGNORECASE)]
    models = list(dict.fromkeys(models))
    models = [model for model in models if plain(model) not in _AUTOMATIC_MODELS] or models
    refuse_rivals("skill", models)
    return {"skill": plain(models[0])} if models else {}
