"""How a log was read. Its population keeps this, so that later logs are read alike."""

from dataclasses import asdict, fields, replace
from typing import Any

from pydantic import BaseModel

from tutorium.fitting.logs.answers import Habits
from tutorium.fitting.logs.columns import LogFormat
from tutorium.student import Population
from tutorium.support.checks import validated


class LogReading(BaseModel):
    form: LogFormat
    habits: Habits

    @classmethod
    def of(cls, students: Population) -> "LogReading | None":
        saved = students.provenance.get("reading")
        return (
            None if saved is None else validated(cls, saved, f"{students.name}: provenance.reading")
        )

    def saved(self) -> dict[str, Any]:
        """Without what belongs to that one file. The population has each item's skills."""
        form = _given(replace(self.form, sheet=None, skill_map=None))
        return {"form": form, "habits": _by_name(self.habits)}

    def form_with(self, flags: LogFormat | None) -> LogFormat:
        return replace(self.form, **_given(flags or LogFormat()))


def _given(form: LogFormat) -> dict[str, Any]:
    usual = {each.name: each.default for each in fields(form)}
    return {name: value for name, value in asdict(form).items() if value != usual[name]}


def _by_name(value: Any) -> Any:
    if not hasattr(value, "_asdict"):
        return list(value) if isinstance(value, tuple) else value
    return {name: _by_name(each) for name, each in value._asdict().items()}
