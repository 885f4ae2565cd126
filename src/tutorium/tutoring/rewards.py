"""The composite reward. The aligned one is the change in the task's score."""

from tutorium.student.compiled import compiled
from tutorium.student.formulas import clip
from tutorium.tutoring.state import BALANCE, LOST, Rules, State

REWARDS = ("composite", "aligned")
COMPONENTS = (
    "learning_gain",
    "engagement_bonus",
    "balance_reward",
    "retention_penalty",
    "step_penalty",
)
FULL_GAIN = 0.15


@compiled
def components(rules: Rules, state: State, index: int) -> tuple[float, float, float, float, float]:
    """The `COMPONENTS` of the step just taken."""
    episode = state.episodes[index]
    other_topics = max(state.memory.shape[1] - 1, 1)
    return (
        clip(episode.gain * (1.0 / FULL_GAIN), -1.0, 1.0),
        clip(2.0 * state.students[index].engagement - 1.0, -0.5, 0.5),
        state.summary[BALANCE, index],
        state.summary[LOST, index] / other_topics,
        -0.3 * episode.step / rules.settings[0].max_steps,
    )


@compiled
def composite(rules: Rules, state: State, index: int) -> float:
    gain, engagement, balance, retention, step_penalty = components(rules, state, index)
    total = 0.50 * gain + 0.20 * engagement + 0.20 * balance - 0.15 * retention + step_penalty
    return clip(total, -1.0, 1.0)
