"""What every episode can do."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from tutorium.core.seeds import given_or_random
from tutorium.errors import EpisodeStateError
from tutorium.support.checks import Model, validated

Observation = dict[str, Any]


class StepResult(NamedTuple):
    observation: Observation
    reward: float
    done: bool
    info: dict[str, Any]


class BaseEpisode(ABC):
    """One tutor at one task. All its randomness follows from the seed.

    A subclass writes `step`, usually as `checked` and then `advance`, and extends `observation`.
    """

    def __init__(self, task_id: str, max_steps: int, seed: int | None = None) -> None:
        self.task_id, self.max_steps = task_id, max_steps
        self.steps = 0
        self.done = False
        self.total_reward = 0.0
        self._seed = given_or_random(seed)
        self._score = 0.0

    @abstractmethod
    def step(self, action: Any, grader: Any = None) -> StepResult:
        """Take one action. `grader` is for the environments that grade explanations.

        An invalid action raises `InputError`, one out of turn or after the end
        `EpisodeStateError`, and a model that fails `ModelError`. None of them changes anything.
        """

    def skip(self) -> StepResult:
        """Let one turn pass untaught."""
        return self.advance(self._score)

    def abandon(self) -> float:
        """End the episode as if its remaining turns had passed untaught. Gives its score."""
        while not self.done:
            self.skip()
        return self.score

    @property
    def score(self) -> float:
        """From 0 to 1, and final once the episode is done."""
        return self._score

    @property
    def turn(self) -> int:
        """The turns finished. A turn is one step, unless a subclass says otherwise."""
        return self.steps

    def observation(self) -> Observation:
        """What the tutor may see, in JSON's types, sharing no memory with the episode."""
        seen = {"task_id": self.task_id, "step": self.steps, "max_steps": self.max_steps}
        return seen | {"score": self.score} if self.done else seen

    def state(self) -> dict[str, Any]:
        """The observation, with the rest that a tutor may know."""
        books = {"done": self.done, "total_reward": self.total_reward, "seed": self._seed}
        return self.observation() | books

    def grade(self) -> dict[str, Any]:
        """The score as the episode stands; `complete` says whether it is final."""
        return {
            "task_id": self.task_id,
            "score": self.score,
            "components": self.components(),
            "complete": self.done,
        }

    def components(self) -> dict[str, float]:
        """What the score is made of."""
        return {}

    def metrics(self) -> dict[str, float]:
        """What trainers and reports show beside the score. Every episode has the same keys."""
        return self.components()

    def bounds(self) -> dict[str, tuple[float, float]]:
        """The ranges of the `return` and of each metric that is not from 0 to 1."""
        return {"return": (-1.0, 1.0)}

    def record(self) -> dict[str, Any]:
        """What a saved result says of this episode, beyond its numbers and its conversation."""
        return {}

    def checked(self, kind: type[Model], action: object) -> Model:
        """The action as a `kind`, if it is one and the episode can take it."""
        self.require_open()
        return validated(kind, action, "action")

    def advance(self, score: float, *, done: bool = False, **info: Any) -> StepResult:
        """Finish a step that leaves the episode at `score`. It pays the change in the score."""
        self.require_open()
        reward, self._score = score - self._score, score
        self.steps += 1
        self.total_reward += reward
        self.done = done or self.steps >= self.max_steps
        if self.done:
            info["score"] = score
        return StepResult(self.observation(), reward, self.done, info)

    def require_open(self) -> None:
        if self.done:
            raise EpisodeStateError("the episode is over; reset to start another")
