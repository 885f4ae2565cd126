"""One episode, with the observations and results that go over the wire."""

import secrets
from typing import Any, NamedTuple

from tutorium.errors import EpisodeStateError, InputError
from tutorium.student.state import CORRECT, ENGAGEMENT, FATIGUE, GAIN, LOST, MASTERY, PEAK
from tutorium.tutoring import rewards
from tutorium.tutoring.actions import Action, ActionLike, as_action
from tutorium.tutoring.batch import LoneBatch, checked_seed
from tutorium.tutoring.kernel import UNTAUGHT
from tutorium.tutoring.scenario import Scenario
from tutorium.tutoring.state import BALANCE, HISTORY, MEASURES, SUBJECT_MEANS

Observation = dict[str, Any]

# A seed that we choose must survive JSON readers that hold every number as a double.
_CHOSEN_SEED_BITS = 53


class StepResult(NamedTuple):
    observation: Observation
    reward: float
    done: bool
    info: dict[str, Any]


class Episode:
    """`adaptive-tutor-env`: one tutor teaches one simulated student.

    Actions: an `Action`, or a mapping with its five fields. An invalid one raises `InputError`
    and changes nothing.
    Observations: plain dictionaries, described in docs/adaptive-tutor-env.md.
    Reward: the scenario's. A hidden student pays 0 until the last step.
    Start: a student drawn by `seed` from the scenario's population.
    End: after `max_steps`, or once the scored topics' mean mastery reaches 0.92. A further step
    raises `EpisodeStateError`.
    Arguments: a `Scenario` or a task's id, and a seed, which is chosen at random if left out.
    """

    def __init__(self, scenario: Scenario | str | None = None, seed: int | None = None) -> None:
        if not isinstance(scenario, Scenario):
            scenario = Scenario() if scenario is None else Scenario(scenario)
        self.scenario = scenario
        self._seed = secrets.randbits(_CHOSEN_SEED_BITS) if seed is None else checked_seed(seed)
        self._batch = LoneBatch(scenario)
        self._batch.reset_alone(self._seed)
        self._last_action: Action | None = None
        self.steps = 0
        self.done = False
        self.total_reward = 0.0

    def step(self, action: ActionLike, *, quality: float = 1.0, strain: float = 0.0) -> StepResult:
        """Teach one step.

        `quality`, from -1 to 1, scales what is learned, and below 0 sets the student back.
        `strain`, from 0 to 1, is taken from engagement. lesson-env derives both from a text.
        """
        if not (-1 <= quality <= 1 and 0 <= strain <= 1):
            raise InputError("quality must be from -1 to 1, and strain from 0 to 1")
        chosen = as_action(action)
        code = chosen.code(self.scenario.curriculum)
        return self._advance(chosen, code, float(quality), float(strain))

    def skip(self) -> StepResult:
        """Let one step pass untaught."""
        return self._advance(None, UNTAUGHT, 1.0, 0.0)

    def _advance(
        self, action: Action | None, code: int, quality: float, strain: float
    ) -> StepResult:
        reward, self.done = self._batch.step_alone(code, quality, strain)
        self._last_action = action
        self.steps += 1
        self.total_reward += reward

        observation = self.observation()
        info = {
            "reward_components": self._components(reward),
            "correct": observation["last_correct"],
        }
        if self.done:
            info["score"] = observation["score"]
        return StepResult(observation, reward, self.done, info)

    def abandon(self) -> float:
        """End the episode as if its remaining steps had passed untaught. Gives its score."""
        if not self.done:
            self._last_action = None
        self.total_reward += self._batch.abandon().item()
        self.steps = self._batch.steps.item()
        self.done = True
        return float(self._batch.final_scores()[0])

    def observation(self) -> Observation:
        state, last = self._batch.state, self._last_action
        vitals = state.students.vitals[:, 0].tolist()
        observation: Observation = {
            "task_id": self.scenario.task.id,
            "step": self.steps,
            "max_steps": self.scenario.max_steps,
        }
        if self.scenario.task.hidden:
            for name, values in zip(HISTORY, state.history[:, :, 0].tolist(), strict=True):
                observation[name] = self._by_topic(values)
        else:
            summary = state.summary[:, 0].tolist()
            subjects = self.scenario.curriculum.subjects
            masteries = state.students.memory[MASTERY, :, 0].tolist()
            observation["masteries"] = self._by_topic(masteries)
            observation["subject_masteries"] = dict(
                zip(subjects, summary[SUBJECT_MEANS:], strict=True)
            )
            observation["overall_mastery"] = sum(masteries) / len(masteries)
            observation["engagement"] = vitals[ENGAGEMENT]
            observation["fatigue"] = vitals[FATIGUE]
        since_visit = (self.steps - state.students.last_visit[:, 0]).tolist()
        observation["time_since_last_visit"] = self._by_topic(since_visit)
        observation["last_action"] = last.model_dump() if last else None
        observation["last_correct"] = bool(vitals[CORRECT]) if last else None
        if self.done:
            observation["score"] = self._batch.final_scores().item()
        return observation

    def state(self) -> dict[str, Any]:
        """The observation, with the rest that a tutor may know."""
        snapshot = self.observation() | {"done": self.done, "total_reward": self.total_reward}
        if not self.scenario.task.hidden:
            peaks = self._batch.state.students.memory[PEAK, :, 0].tolist()
            snapshot |= {"seed": self._seed, "peak_masteries": self._by_topic(peaks)}
        return snapshot

    def grade(self) -> dict[str, Any]:
        """The task's score as the episode stands; `complete` says whether it is final."""
        task = self.scenario.task
        if task.hidden and not self.done:
            raise EpisodeStateError(
                f"{task.id} is graded only after its last step: a score would reveal the student"
            )
        score = self._batch.scores().item()
        summary = self._batch.state.summary[:, 0].tolist()
        return {
            "task_id": task.id,
            "score": score,
            "components": {name: summary[MEASURES.index(name)] for name in task.weights},
            "complete": self.done,
        }

    @property
    def true_mean_mastery(self) -> float:
        """Of the scored topics, hidden or not: for reports, never for a tutor."""
        return float(self._batch.mean_masteries[0])

    def _components(self, reward: float) -> dict[str, float]:
        if self.scenario.task.hidden:
            return dict.fromkeys(rewards.COMPONENTS, 0.0) | {"learning_gain": reward}
        state = self._batch.state
        vitals = state.students.vitals[:, 0].tolist()
        values = rewards.components(
            vitals[GAIN],
            vitals[ENGAGEMENT],
            state.summary.item(BALANCE, 0),
            vitals[LOST] / max(len(self.scenario.curriculum.topics) - 1, 1),
            self.steps / self.scenario.max_steps,
        )
        return dict(zip(rewards.COMPONENTS, values, strict=True))

    def _by_topic(self, values: list[Any]) -> dict[str, dict[str, Any]]:
        remaining = iter(values)
        return {
            subject: dict(zip(topics, remaining, strict=False))
            for subject, topics in self.scenario.curriculum.subjects.items()
        }
