"""The learners in a log, which is read as the one that their population was fitted to."""

import math
import time
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import Any

from tutorium.errors import InputError
from tutorium.fitting import LogFormat
from tutorium.fitting.logs import SKILL_JOINER, Log, read_log
from tutorium.fitting.logs.columns import HEADERS, NO_COLUMN, plain
from tutorium.fitting.logs.quizzes import ONLY_SKILL
from tutorium.fitting.logs.reading import LogReading
from tutorium.fitting.logs.table import NoRowsError, read_items
from tutorium.fitting.logs.times import read_time
from tutorium.learners.clock import is_date
from tutorium.learners.item_bank import Exercise, ItemBank, Skills
from tutorium.learners.learner import Learner, RecordedAnswer
from tutorium.learners.pool import Pool
from tutorium.student.curriculum import name_key
from tutorium.support.checks import listed
from tutorium.support.files import StrPath

LATEST = "latest"


class ClassLog:
    def __init__(self, bank: ItemBank, path: StrPath, form: LogFormat | None = None) -> None:
        self._bank, fitted = bank, LogReading.of(bank.students)
        self._form = fitted.form_with(form) if fitted else form or LogFormat()
        item_skills = {
            name: self._form.skill_separator.join(first.skills)
            for name, (first, *others) in bank.named.items()
            if not others and bank.skills != [ONLY_SKILL]
        }
        habits = fitted.habits if fitted else None
        self._log: Log | None
        try:
            self._log = read_log(path, self._form, habits=habits, item_skills=item_skills)
        except NoRowsError:  # a class that has yet to begin
            self._log = None
        self._skills = cache(self._resolve)
        if self._log is not None:
            _check_flags(self._log, form or LogFormat())
            self._check_belongs(self._log)

    @property
    def summary(self) -> dict[str, Any] | None:
        return self._log.summary if self._log else None

    def moment(self, now: str | None) -> float | None:
        """By default the present if the log has dates, and else its latest time."""
        latest = self._log.usable["seconds"].max() if self._log else math.nan
        if self._log and now not in (None, LATEST):
            unit, order = self._log.summary["time_unit"], self._log.habits.date_order
            return read_time("--now", now, unit, self._form.date_order or order)
        if math.isnan(latest):
            return None
        return max(time.time(), latest) if now is None and is_date(latest) else float(latest)

    def learners(self, names: Sequence[str] = (), until: float | None = None) -> Iterator[Learner]:
        """Everyone or those named, with their answers `until` then. Any other name is a new one."""
        wanted = list(dict.fromkeys(names))
        if self._log:
            answers = self._log.answers
            answers = answers[~answers["student"].str.startswith(SKILL_JOINER)]
            if wanted:
                present = set(answers["student"])
                spelled = {name_key(name): name for name in present}
                wanted = [n if n in present else spelled.get(name_key(n), n) for n in wanted]
                answers = answers[answers["student"].isin(wanted)]
                wanted = [name for name in wanted if name not in present]
            for name, rows in groupby(answers.itertuples(), lambda row: row.student):
                learner = Learner(self._bank, name)
                for row in rows:
                    seconds = None if math.isnan(row.seconds) else row.seconds
                    if row.usable and not (until is not None and row.seconds > until):
                        learner.take_in(
                            RecordedAnswer(self._exercise(row), row.correct > 0, seconds)
                        )
                yield learner
        yield from (Learner(self._bank, name) for name in wanted)

    def pool(self, path: StrPath | None) -> Pool:
        """Of a file's items. The log gives the skills of those that the fit has not met."""
        bank, met = self._bank, self._items()
        if path is None:
            return Pool(bank, met) if met and not bank.named else Pool.of(bank, None)
        separator, skills = self._form.skill_separator, {each.name: each.skills for each in met}
        return Pool.of(
            bank,
            {
                name: text.split(separator)
                if text
                else None
                if name in bank.named
                else skills.get(name)
                for name, text in read_items(path, separator).items()
            },
        )

    def _items(self) -> list[Exercise]:
        if self._log is None:
            return []
        rows = self._log.usable.drop_duplicates(["skills", "item"])
        return [self._exercise(row) for row in rows.itertuples() if row.item]

    def _exercise(self, row: Any) -> Exercise:
        return self._bank.exercise(row.item, self._skills(row.skills), row.family)

    def _resolve(self, joined: str) -> Skills:
        labels = self._log.labels if self._log else {}
        keys = joined.split(SKILL_JOINER)
        return tuple(sorted({self._bank.skill(key, labels.get(key)) for key in keys}))

    def _check_belongs(self, log: Log) -> None:
        """Otherwise every learner would be advised as if they had never answered."""
        skills = {skill for key in log.usable["skills"].unique() for skill in self._skills(key)}
        if not skills:
            causes = ", ".join(
                f"{n['rows']:,} with {why}" for why, n in log.summary["dropped"].items()
            )
            raise InputError(f"{log.summary['file']}: no row can be used: {causes}")
        if skills.isdisjoint(self._bank.skills):
            raise InputError(
                f"{log.summary['file']} has the skills {listed(sorted(skills))}, and the students "
                f"{self._bank.students.name!r} have none of them but {listed(self._bank.skills)}. "
                "Fit students to this log, or see --skill-column"
            )


def _check_flags(log: Log, flags: LogFormat) -> None:
    """The fitted log's columns may be absent, but not one that is asked for now."""
    for role in HEADERS:
        name, found = flags.column(role), log.summary["columns"].get(role, "")
        if name not in (None, NO_COLUMN) and plain(name or "") != plain(found):
            raise InputError(f"{log.summary['file']}: --{role}-column: no values under {name!r}")
