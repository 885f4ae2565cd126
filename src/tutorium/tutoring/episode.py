"""One episode, with the observations and results that go over the wire."""

from typing import Any

from tutorium.core import BaseEpisode, Observation, StepResult
from tutorium.errors import EpisodeStateError, InputError
from tutorium.student.state import CORRECT, ENGAGEMENT, FATIGUE, GAIN, LOST, MASTERY, PEAK
from tutorium.tutoring import rewards
from tutorium.tutoring.actions import Action, ActionLike, as_action
from tutorium.tutoring.batch import LoneBatch
from tutorium.tutoring.kernel import UNTAUGHT
from tutorium.tutoring.scenario import Scenario
from tutorium.tutoring.state import BALANCE, HISTORY, MEASURES, SUBJECT_MEANS


class Episode(BaseEpisode):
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
        super().__init__(scenario.task.id, scenario.max_steps, seed)
        self._batch = LoneBatch(scenario)
        self._batch.reset_alone(self._seed)
        self._last_action: Action | None = None

    def step(
        self,
        action: ActionLike,
        grader: object = None,
        *,
        quality: float = 1.0,
        strain: float = 0.0,
    ) -> StepResult:
        """Teach one step.

        `quality`, from -1 to 1, scales what is learned, and below 0 sets the student back.
        `strain`, from 0 to 1, is taken from engagement. lesson-env derives both from a text.
        """
        if not (-1 <= quality <= 1 and 0 <= strain <= 1):
            raise InputError("quality must be from -1 to 1, and strain from 0 to 1")
        chosen = as_action(action)
        code = chosen.code(self.scenario.curriculum)
        return self._teach(chosen, code, float(quality), float(strain))

    def skip(self) -> StepResult:
        """Let one step pass untaught."""
        return self._teach(None, UNTAUGHT, 1.0, 0.0)

    def _teach(self, action: Action | None, code: int, quality: float, strain: float) -> StepResult:
        reward, self.done = self._batch.step_alone(code, quality, strain)
        self._last_action = action
        self.steps += 1
        self.total_reward += reward

        observation = self.observation()
        info = {
            "reward_components": self._reward_components(reward),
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
        return self.score

    def observation(self) -> Observation:
        state, last = self._batch.state, self._last_action
        vitals = state.students.vitals[:, 0].tolist()
        observation = super().observation()
        if self.scenario.task.hidden:
            for name, values in zip(HISTORY, state.history[:, 0, :, 0].tolist(), strict=True):
                observation[name] = self.scenario.curriculum.by_subject(values)
        else:
            means = self._batch.measured()[SUBJECT_MEANS:]
            subjects = self.scenario.curriculum.subjects
            masteries = state.students.blocks[MASTERY, 0, :, 0].tolist()
            observation["masteries"] = self.scenario.curriculum.by_subject(masteries)
            observation["subject_masteries"] = dict(zip(subjects, means, strict=True))
            observation["overall_mastery"] = sum(masteries) / len(masteries)
            observation["engagement"] = vitals[ENGAGEMENT]
            observation["fatigue"] = vitals[FATIGUE]
        since_visit = (self.steps - state.students.last_visit[0, :, 0]).tolist()
        observation["time_since_last_visit"] = self.scenario.curriculum.by_subject(since_visit)
        observation["last_action"] = dict(vars(last)) if last else None
        observation["last_correct"] = bool(vitals[CORRECT]) if last else None
        return observation

    def state(self) -> dict[str, Any]:
        snapshot = super().state()
        if self.scenario.task.hidden:
            del snapshot["seed"]
            return snapshot
        peaks = self._batch.state.students.blocks[PEAK, 0, :, 0].tolist()
        return snapshot | {"peak_masteries": self.scenario.curriculum.by_subject(peaks)}

    @property
    def score(self) -> float:
        if self.scenario.task.hidden and not self.done:
            raise EpisodeStateError(
                f"{self.task_id} is graded only after its last step: a score would reveal the "
                "student"
            )
        return float((self._batch.final_scores() if self.done else self._batch.scores())[0])

    def components(self) -> dict[str, float]:
        self.score  # noqa: B018 (it refuses a hidden student, and brings the measures up to date)
        measured = self._batch.measured()
        return {name: measured[MEASURES.index(name)] for name in self.scenario.task.weights}

    def bounds(self) -> dict[str, tuple[float, float]]:
        return {"return": (-self.max_steps, self.max_steps)}

    @property
    def true_mean_mastery(self) -> float:
        """Of the scored topics, hidden or not: for reports, never for a tutor."""
        return float(self._batch.mean_masteries[0])

    def _reward_components(self, reward: float) -> dict[str, float]:
        if self.scenario.task.hidden:
            return dict.fromkeys(rewards.COMPONENTS, 0.0) | {"learning_gain": reward}
        vitals = self._batch.state.students.vitals[:, 0].tolist()
        values = rewards.components(
            vitals[GAIN],
            vitals[ENGAGEMENT],
            self._batch.measured()[BALANCE],
            vitals[LOST] / max(len(self.scenario.curriculum.topics) - 1, 1),
            self.steps / self.scenario.max_steps,
        )
        return dict(zip(rewards.COMPONENTS, values, strict=True))
