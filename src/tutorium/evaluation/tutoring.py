"""Scoring a tutor on a task, over many seeds."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from tutorium import __version__
from tutorium.core.seeds import MAX_SEED
from tutorium.evaluation.intervals import Interval, interval
from tutorium.evaluation.mapping import Map
from tutorium.evaluation.playing import Outcomes, batch_size, play, play_untaught, plays_batches
from tutorium.support.checks import whole_number
from tutorium.support.progress import progress_bar
from tutorium.tutoring import ENVIRONMENT, ENVIRONMENT_VERSION, Scenario
from tutorium.tutors import Tutor, make_tutor

DEFAULT_EPISODES = 1000
MAX_EPISODES = 10_000_000


@dataclass(frozen=True)
class Evaluation:
    policy: str
    scenario: Scenario
    seed: int
    outcomes: Outcomes

    @property
    def score(self) -> Interval:
        return interval(self.outcomes.scores)

    @property
    def episode_return(self) -> Interval:
        budget = float(self.scenario.max_steps)
        return interval(self.outcomes.returns, (-budget, budget))

    def to_dict(self) -> dict[str, Any]:
        scenario = self.scenario
        return {
            "format": 1,
            "task": scenario.task.id,
            "policy": self.policy,
            "episodes": len(self.outcomes.scores),
            "score": self.score.to_dict(),
            "return": self.episode_return.to_dict(),
            "untaught_score": untaught_score(scenario, self.seed, len(self.outcomes.scores)),
            "steps": self.outcomes.steps,
            "unusable_replies": self.outcomes.unusable_replies,
            "seed": self.seed,
            **scenario.settings(),
            "versions": versions(),
        }


def versions() -> dict[str, str]:
    return {"tutorium": __version__, "environment": f"{ENVIRONMENT}-{ENVIRONMENT_VERSION}"}


def evaluate(
    tutor: str | Tutor,
    scenario: Scenario | None = None,
    *,
    episodes: int = DEFAULT_EPISODES,
    seed: int = 0,
    map_tasks: Map = map,
) -> Evaluation:
    """Play seeds `seed` to `seed + episodes - 1`, so tutors given one seed meet the same students.

    `map_tasks` runs the pieces in order. A tutor given by name is made anew for each piece.
    """
    scenario = scenario or Scenario()
    seeds = checked_seeds(seed, episodes)
    name = tutor if isinstance(tutor, str) else type(tutor).__name__
    size = batch_size(scenario) if plays_batches(_made(tutor)) else 1
    pieces = (seeds[start : start + size] for start in range(0, episodes, size))
    parts = []
    with progress_bar(f"{name} on {scenario.task.id}", episodes, "episode") as bar:
        for part in map_tasks(partial(_play_piece, tutor, scenario), pieces):
            parts.append(part)
            bar.update(len(part.scores))
    return Evaluation(name, scenario, seeds.start, Outcomes.join(*parts))


def untaught_score(scenario: Scenario, seed: int = 0, episodes: int = DEFAULT_EPISODES) -> float:
    """The floor: the mean score of teaching nothing, on at most the first thousand seeds."""
    seeds = range(seed, seed + min(episodes, DEFAULT_EPISODES))
    return float(play_untaught(scenario, seeds).scores.mean())


def checked_seeds(first: int, episodes: int) -> range:
    episodes = whole_number("episodes", episodes, 1, MAX_EPISODES)
    first = whole_number("seed", first, 0, MAX_SEED - MAX_EPISODES)
    return range(first, first + episodes)


def _made(tutor: str | Tutor) -> Tutor:
    return make_tutor(tutor) if isinstance(tutor, str) else tutor


def _play_piece(tutor: str | Tutor, scenario: Scenario, seeds: range) -> Outcomes:
    return play(_made(tutor), scenario, seeds)
