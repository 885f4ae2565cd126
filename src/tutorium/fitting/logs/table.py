"""A log as a table of text, with one row an answer and one column a role."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import cast

import pandas as pd

from tutorium.errors import InputError
from tutorium.fitting.logs import quizzes, values
from tutorium.fitting.logs.columns import (
    REQUIRED,
    LogFormat,
    find_columns,
    layout_name,
    plain,
    require_roles,
)
from tutorium.fitting.logs.sheets import Sheet, naming, open_sheet
from tutorium.fitting.logs.time_column import find_time
from tutorium.support.files import StrPath


class NoRowsError(InputError):
    """There is a header, and nothing below it."""


@dataclass(frozen=True)
class Table:
    cells: pd.DataFrame  # indexed by line number; a missing value is ""
    layout: str
    headers: dict[str, str]


def read_table(
    sheet: Sheet, form: LogFormat, item_skills: Mapping[str, str], *, insist: bool
) -> Table:
    """`item_skills` stands in for a skill column."""
    if len(sheet.header) < 2:
        raise InputError("no columns separated by commas, tabs, semicolons or bars were found")
    columns, sample = find_columns(sheet.header, form, insist=insist), sheet.sample()
    if form.skill_map is not None:
        columns.pop("skill", None)
    questions = quizzes.find_questions(sheet.header, sample, columns)
    if not questions:
        mapped = item_skills and "item" in columns
        require_roles([r for r in REQUIRED if r != "skill" or not mapped], columns, sheet.header)
    if sample.empty:
        raise NoRowsError("there is a header but no rows")
    columns = find_time(sheet, sample, columns, form, one_row_an_attempt=bool(questions))
    headers = {role: sheet.header[place].strip() for role, place in columns.items()}
    if questions:
        cells, about = quizzes.answers_to(questions, sheet, columns)
        table = Table(cells, "quiz", headers | about)
    else:
        table = Table(_by_role(sheet, columns, form), layout_name(sheet.header), headers)
    if "skill" in table.cells:
        return table
    if not item_skills:
        return replace(table, cells=table.cells.assign(skill=quizzes.ONLY_SKILL))
    skills = values.each_distinct(
        table.cells["item"], lambda item: item_skills.get(values.identifier(item), "")
    )
    return replace(table, cells=table.cells.assign(skill=skills))


def _by_role(sheet: Sheet, columns: dict[str, int], form: LogFormat) -> pd.DataFrame:
    """DataShop's transactions repeat the skill's column for a step with several skills."""
    names = [plain(cell) for cell in sheet.header]
    own = columns.get("skill", len(names))
    more = [place for place in range(own + 1, len(names)) if names[place] == names[own]]
    read = sheet.columns([*columns.values(), *more])
    cells = pd.DataFrame({role: read[place] for role, place in columns.items()})
    for place in more:
        cells["skill"] = (cells["skill"] + form.skill_separator + read[place]).astype(object)
    return cells


def read_items(path: StrPath, separator: str) -> dict[str, str]:
    """A list of items, each with its skills or "". A list of items alone needs no header."""
    form = LogFormat(skill_separator=separator)
    sheet = open_sheet(path, form)
    with naming(path):
        columns, bare = find_columns(sheet.header, form, insist=True), {}
        if "item" not in columns and len([cell for cell in sheet.header if cell.strip()]) == 1:
            place = next(place for place, cell in enumerate(sheet.header) if cell.strip())
            columns, bare = {"item": place}, {values.identifier(sheet.header[place].strip()): ""}
        if "item" not in columns:
            raise InputError("expected the columns item and skill, or one item a line")
        cells = _by_role(sheet, columns, form)
        if cells.empty and not bare:
            raise InputError("it lists no item")
    cells = cells.assign(item=values.identifiers(cells["item"]), skill=cells.get("skill", ""))
    skills = cells[cells["item"] != ""].groupby("item", sort=False)["skill"]
    joined = skills.agg(lambda names: separator.join(filter(None, names)))
    return bare | cast(dict[str, str], joined.to_dict())
