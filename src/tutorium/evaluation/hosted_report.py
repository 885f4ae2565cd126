"""What a hosted model scored: a row for each episode, and the means with their intervals."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from tutorium.core.chat import Message
from tutorium.core.spec import AnyEnvironment
from tutorium.core.wire import Json
from tutorium.evaluation.intervals import interval

NO_GROUP = "default"


class PlayedEpisode(NamedTuple):
    """One episode. It has `numbers`, or else an `error`."""

    episode: int
    steps: int
    record: Json
    messages: list[Message]
    ending: Json  # `finish_reason`, the count of replies `cut_off`, and any `unfinished` sentence
    numbers: dict[str, float]  # `score`, `return`, `untaught_score` and the metrics
    error: str | None


@dataclass(frozen=True)
class HostedReport:
    environment: AnyEnvironment
    attempts: Sequence[PlayedEpisode]
    bounds: dict[str, tuple[float, float]]
    settings: Json
    versions: Json

    @property
    def failures(self) -> list[PlayedEpisode]:
        return [attempt for attempt in self.attempts if attempt.error is not None]

    def to_dict(self) -> Json:
        scored = [attempt for attempt in self.attempts if attempt.error is None]
        report = {
            "format": 1,
            **self.settings,
            **self._summary(scored),
            "return": self._interval(scored, "return"),
            "untaught_score": self._interval(scored, "untaught_score")["mean"],
            "steps": sum(attempt.steps for attempt in scored),
            "unusable_replies": int(sum(one.numbers.get("unusable_replies", 0) for one in scored)),
            "cut_off": sum(attempt.ending["cut_off"] for attempt in self.attempts),
            "failures": list(map(self._failure, self.failures)),
            "versions": self.versions,
        }
        if group := self.environment.group:
            parts = defaultdict(list)
            for attempt in scored:
                parts[attempt.record[group] or NO_GROUP].append(attempt)
            report[f"{group}s"] = {name: self._summary(parts[name]) for name in sorted(parts)}
        return report

    def rows(self) -> Iterator[Json]:
        """A `grade` is spread over its row, as `tutorium grade --batch` writes it."""
        for attempt in self.attempts:
            record = dict(attempt.record)
            grade = record.pop("grade", None) or {}
            yield {
                "format": 1,
                "id": attempt.episode,
                "seed": self.settings["seed"] + attempt.episode,
                **record,
                **(attempt.numbers | grade if attempt.error is None else {"error": attempt.error}),
                **attempt.ending,
                "messages": attempt.messages,
                "model": self.settings["model"],
                "versions": self.versions,
            }

    def _failure(self, attempt: PlayedEpisode) -> Json:
        unit = self.environment.unit
        return {
            "episode": attempt.episode,
            **({unit: attempt.record[unit]} if unit else {}),
            "error": attempt.error,
            "finish_reason": attempt.ending["finish_reason"],
        }

    def _summary(self, scored: Sequence[PlayedEpisode]) -> Json:
        unit = self.environment.unit
        metrics = [n for n in scored[0].numbers if n not in ("score", "return", "untaught_score")]
        return {
            "episodes": len(scored),
            **({f"{unit}s": len({attempt.record[unit] for attempt in scored})} if unit else {}),
            "score": self._interval(scored, "score"),
            "metrics": {name: self._interval(scored, name) for name in metrics},
        }

    def _interval(self, scored: Sequence[PlayedEpisode], name: str) -> dict[str, float]:
        """Each unit counts once: more answers to the same passage are not more passages."""
        unit, values = self.environment.unit, defaultdict(list)
        for attempt in scored:
            values[attempt.record[unit] if unit else attempt.episode].append(attempt.numbers[name])
        means = [fmean(repeats) for repeats in values.values()]
        return interval(means, self.bounds.get(name, (0.0, 1.0))).to_dict()
