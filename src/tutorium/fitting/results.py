"""`fit`, and what it gives."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from tutorium.evaluation.tutoring import versions
from tutorium.fitting.curves import learning_curves
from tutorium.fitting.holdout import HeldOut, predict_held_out, split_students
from tutorium.fitting.logs import LogFormat, read_log
from tutorium.fitting.logs.reading import LogReading
from tutorium.fitting.model import Model, fit_model
from tutorium.student import Population
from tutorium.student.population import ITEM_FIELDS
from tutorium.student.state import Floats
from tutorium.support.files import StrPath, write_text
from tutorium.support.journal import digest

SUMMARY_FORMAT = 1
_NO_PARAMETERS = {"format", "curriculum", "topics", "assumed", "provenance", *ITEM_FIELDS}


@dataclass(frozen=True)
class Fit:
    population: Population
    unidentified: dict[str, str]  # each assumed field of the population, and why
    log: dict[str, Any]  # what was read, merged and dropped
    test_log: dict[str, Any] | None
    held_out: dict[str, Any] | None  # None where nothing could be held out
    predictions: Floats | None  # a test row each, in the file's order
    _model: Model

    @cached_property
    def learning_curves(self) -> dict[str, Any]:
        return learning_curves(self._model)

    def save(self, path: StrPath) -> None:
        """Write the population, for `--students`."""
        write_text(path, self.population.to_json())

    def summary(self) -> dict[str, Any]:
        return {
            "format": SUMMARY_FORMAT,
            "versions": self.population.provenance["versions"],
            "log": self.log,
            "test_log": self.test_log,
            "held_out": self.held_out,
            "parameters": self.population.model_dump(mode="json", exclude=_NO_PARAMETERS),
            "unidentified": self.unidentified,
            "learning_curves": self.learning_curves,
        }


def fit(log: StrPath, *, test: StrPath | None = None, log_format: LogFormat | None = None) -> Fit:
    """Fit a population to every usable answer in `log`.

    The held-out scores come from `test`, or else from a second fit that leaves some students out.
    """
    train = read_log(log, log_format)
    tested = None if test is None else read_log(test, log_format, habits=train.habits)
    name = Path(log).stem
    model = fit_model(train, train.usable, name, "fitting")
    held_out: HeldOut | None = None
    predictions = None
    if tested is not None:
        held_out = predict_held_out(model, train.usable, tested.answers)
        predictions = held_out.chances[tested.answer_of_row]
    else:
        rest, held = split_students(train.usable)
        if len(held):
            held_out = predict_held_out(fit_model(train, rest, name, "validating"), rest, held)
    provenance = {
        "versions": versions(),
        "log": train.summary | {"file": Path(log).name},
        "unidentified": model.unidentified,
        "reading": LogReading(form=log_format or LogFormat(), habits=train.habits).saved(),
    }
    return Fit(
        population=_with_digest(model.population, provenance),
        unidentified=model.unidentified,
        log=train.summary,
        test_log=tested.summary if tested else None,
        held_out=held_out.scores if held_out else None,
        predictions=predictions,
        _model=model,
    )


def _with_digest(population: Population, provenance: dict[str, Any]) -> Population:
    """So that a later fit can tell a file that its user has edited, and spare it."""
    content = json.loads(population.model_copy(update={"provenance": provenance}).to_json())
    return population.model_copy(update={"provenance": provenance | {"digest": digest(content)}})
