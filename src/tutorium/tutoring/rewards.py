"""What a step pays."""

from tutorium.student.compiled import compiled, inlined
from tutorium.student.formulas import clip
from tutorium.student.state import CLOCK, ENGAGEMENT, GAIN, LOST, Floats
from tutorium.tutoring.state import BALANCE, PAID, SCORE, Rules, State

REWARDS = ("composite", "aligned")
COMPONENTS = (
    "learning_gain",
    "engagement_bonus",
    "balance_reward",
    "retention_penalty",
    "step_penalty",
)
FULL_GAIN = 0.15


@inlined
def components(
    gain: float, engagement: float, balance: float, mean_loss: float, budget_used: float
) -> tuple[float, float, float, float, float]:
    """The composite reward's `COMPONENTS`."""
    return (
        clip(gain * (1.0 / FULL_GAIN), -1.0, 1.0),
        clip(2.0 * engagement - 1.0, -0.5, 0.5),
        balance,
        mean_loss,
        -0.3 * budget_used,
    )


@compiled
def pay_composite(rules: Rules, state: State, start: int, stop: int, out: Floats) -> None:
    vitals, max_steps = state.students.vitals, rules.settings[0].max_steps
    gains, engagement = vitals[GAIN, start:stop], vitals[ENGAGEMENT, start:stop]
    lost, steps = vitals[LOST, start:stop], vitals[CLOCK, start:stop]
    balances, other_topics = (
        state.summary[BALANCE, start:stop],
        max(len(state.students.last_visit) - 1, 1),
    )
    a_topic, a_step = 1.0 / other_topics, 1.0 / max_steps
    for i in range(len(out)):
        gain, bonus, balance, retention, step_penalty = components(
            gains[i], engagement[i], balances[i], lost[i] * a_topic, steps[i] * a_step
        )
        total = 0.50 * gain + 0.20 * bonus + 0.20 * balance - 0.15 * retention + step_penalty
        out[i] = clip(total, -1.0, 1.0)


@compiled
def pay_aligned(rules: Rules, state: State, start: int, stop: int, out: Floats) -> None:
    """The change in the score. For a hidden student, all of it comes with the last step."""
    scores, paid = state.summary[SCORE, start:stop], state.summary[PAID, start:stop]
    done, hidden = state.done[start:stop], rules.settings[0].hidden
    for i in range(len(out)):
        due = scores[i] if done[i] or not hidden else paid[i]
        out[i] = due - paid[i]
        paid[i] = due
