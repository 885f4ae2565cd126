"""What a comparison found: the ranking, where it fails to hold, and how the weakest fare."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise
from typing import Any, NamedTuple

import numpy as np

from tutorium.evaluation.assumptions import Variation, why_not_varied
from tutorium.evaluation.intervals import Interval, interval, lowest_share
from tutorium.evaluation.playing import Outcomes, Untaught
from tutorium.evaluation.plots import UNTAUGHT, learning_curves
from tutorium.evaluation.tutoring import versions
from tutorium.student.state import Floats
from tutorium.support.pages import figure_uri, render_page
from tutorium.tutoring import Scenario

FORMAT = 1
WEAKEST_SHARE = 0.1
_DIFFERENCES = (-1.0, 1.0)


class Column(NamedTuple):
    """One population, and what each tutor made of it."""

    name: str
    scenario: Scenario
    base: str | None  # the population that this one varies
    variation: Variation | None
    untaught: Untaught
    outcomes: dict[str, Outcomes]

    def score(self, tutor: str) -> Interval:
        return interval(self._scores(tutor))

    def weakest_tenth(self, tutor: str) -> Interval:
        """The score of the students who knew least at the start: the same ones for every tutor."""
        starts = self.untaught.starts
        weakest = starts.argsort(kind="stable")[: math.ceil(WEAKEST_SHARE * len(starts))]
        return interval(self._scores(tutor)[weakest])

    def lowest_tenth(self, tutor: str) -> Interval:
        """The score of the students who did worst with this tutor."""
        return lowest_share(self._scores(tutor), WEAKEST_SHARE)

    def lead(self, tutor: str, other: str, among: int = 1) -> Interval:
        """The difference in score, student by student."""
        return interval(self._scores(tutor) - self._scores(other), _DIFFERENCES, among=among)

    def curves(self) -> dict[str, Floats]:
        taught = {tutor: outcomes.curve for tutor, outcomes in self.outcomes.items()}
        return taught | {UNTAUGHT: self.untaught.curve}

    def _scores(self, tutor: str) -> Floats:
        return self.outcomes.get(tutor, self.untaught).scores


class Rank(NamedTuple):
    tutor: str
    score: Interval  # of the mean over the populations
    lead: Interval | None  # over the next tutor


class Reversal(NamedTuple):
    """In this population, a tutor clearly beats one that ranks above it."""

    population: str
    winner: str
    loser: str
    lead: Interval


class Assumption(NamedTuple):
    population: str
    parameter: str
    value: Any
    reason: str | None  # why the fit could not identify it
    tried: list[str]
    not_varied: str | None

    @property
    def shown_value(self) -> str:
        if self.parameter == "memory" and self.value is None:
            return "unlimited"
        numbers = self.value if isinstance(self.value, list) else [self.value]
        return ", ".join(f"{n:.3g}" if isinstance(n, float) else str(n).lower() for n in numbers)

    @property
    def shown_trials(self) -> str:
        tried = " and ".join(change.removeprefix("= ") for change in self.tried)
        return f"tried {tried}" if tried else f"not varied: {self.not_varied}"


@dataclass(frozen=True)
class Comparison:
    columns: list[Column]
    seeds: range
    left_out: dict[str, str]  # a default tutor that does not fit, and why

    @property
    def populations(self) -> list[Column]:
        """Those that were asked for, without their variations."""
        return [column for column in self.columns if column.base is None]

    @cached_property
    def ranking(self) -> list[Rank]:
        # Populations share their seeds, so each seed's mean over them is one sample.
        means = {
            tutor: np.mean([column.outcomes[tutor].scores for column in self.populations], axis=0)
            for tutor in self.columns[0].outcomes
        }
        order = sorted(means, key=lambda tutor: -means[tutor].mean())
        leads = [interval(means[a] - means[b], _DIFFERENCES) for a, b in pairwise(order)]
        return [
            Rank(tutor, interval(means[tutor]), lead)
            for tutor, lead in zip(order, [*leads, None], strict=True)
        ]

    @property
    def tutors(self) -> list[str]:
        """From best to worst."""
        return [rank.tutor for rank in self.ranking]

    @cached_property
    def reversals(self) -> list[Reversal]:
        """Among so many pairs, a plain 95% interval would find some by chance."""
        pairs = list(combinations(self.tutors, 2))
        return [
            Reversal(column.name, lower, higher, lead)
            for column in self.columns
            for higher, lower in pairs
            if (lead := column.lead(lower, higher, len(pairs) * len(self.columns))).low > 0
        ]

    @property
    def assumptions(self) -> list[Assumption]:
        return [
            self._assumption(column, parameter)
            for column in self.populations
            for parameter in dict.fromkeys(column.scenario.students.assumed)
        ]

    @property
    def verdict(self) -> str:
        """Who is best, and whether the ranking holds."""
        count, asked = len(self.columns), len(self.populations)
        where = f"{asked} population{'s' * (asked > 1)}"
        if count > asked:
            where += f" and {count - asked} variation{'s' * (count - asked > 1)}"
        if len(self.tutors) == 1:
            return "It takes two tutors to make a ranking."
        first, second = self.ranking[:2]
        assert first.lead is not None
        best = (
            f"{first.tutor} is best, ahead of {second.tutor} by {first.lead}."
            if first.lead.low > 0
            else f"{first.tutor} and {second.tutor} lead, and are too close to call."
        )
        if count == 1:
            return f"{best} It takes two populations to tell whether the ranking holds."
        if not self.reversals:
            return f"{best} The ranking holds: across {where}, no tutor clearly beats one above it."
        changed = len({reversal.population for reversal in self.reversals})
        beaten = any(reversal.loser == first.tutor for reversal in self.reversals)
        return (
            f"{best} The ranking does not hold everywhere: across {where}, "
            f"the order changes in {changed}. "
            f"{first.tutor} is {'clearly beaten in some' if beaten else 'never clearly beaten'}."
        )

    @property
    def notes(self) -> list[str]:
        notes = [f"Left out {tutor}: {why}" for tutor, why in self.left_out.items()]
        for tutor in self.tutors:
            if count := sum(column.outcomes[tutor].unusable_replies for column in self.columns):
                notes.append(f"{tutor} gave {count} unusable replies; those steps passed untaught")
        return notes

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "task": self.columns[0].scenario.task.id,
            "episodes": len(self.seeds),
            "seed": self.seeds.start,
            "ranking": [_plain(rank) for rank in self.ranking],
            "ranking_holds": not self.reversals,
            "reversals": [_plain(reversal) for reversal in self.reversals],
            "populations": [self._describe(column) for column in self.columns],
            "assumed": [_plain(assumption) for assumption in self.assumptions],
            "left_out": self.left_out,
            "versions": versions(),
        }

    def page(self) -> str:
        """The report as one HTML page that needs no other file."""
        figure = learning_curves({column.name: column.curves() for column in self.populations})
        return render_page(
            "tutorium.evaluation",
            "comparison.html",
            comparison=self,
            curves=figure_uri(figure),
            untaught=UNTAUGHT,
            versions=versions(),
        )

    def _assumption(self, column: Column, parameter: str) -> Assumption:
        students = column.scenario.students
        reasons = students.provenance.get("unidentified")
        tried = [
            other.variation.change
            for other in self.columns
            if other.base == column.name and other.variation
            if other.variation.parameter == parameter
        ]
        return Assumption(
            population=column.name,
            parameter=parameter,
            value=students.model_dump(mode="json", include={parameter})[parameter],
            reason=reasons.get(parameter) if isinstance(reasons, dict) else None,
            tried=tried,
            not_varied=None if tried else why_not_varied(students, parameter) or "not asked to",
        )

    def _describe(self, column: Column) -> dict[str, Any]:
        def results(tutor: str) -> dict[str, Any]:
            return {
                "score": column.score(tutor).to_dict(),
                "weakest_tenth": column.weakest_tenth(tutor).to_dict(),
                "lowest_tenth": column.lowest_tenth(tutor).to_dict(),
                "curve": curves[tutor].tolist(),
            }

        curves = column.curves()
        return {
            "name": column.name,
            "varies": column.base,
            "curriculum": column.scenario.curriculum.name,
            "max_steps": column.scenario.max_steps,
            "untaught": results(UNTAUGHT),
            "tutors": {
                tutor: results(tutor)
                | {"unusable_replies": column.outcomes[tutor].unusable_replies}
                for tutor in self.tutors
            },
        }


def _plain(record: Rank | Reversal | Assumption) -> dict[str, Any]:
    return {
        name: value.to_dict() if isinstance(value, Interval) else value
        for name, value in record._asdict().items()
    }
