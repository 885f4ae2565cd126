"""What a step pays."""

from tutorium.student.columns import Column
from tutorium.student.compiled import inlined, internal
from tutorium.student.formulas import clip
from tutorium.student.lanes import where
from tutorium.student.state import CLOCK, ENGAGEMENT, GAIN, LOST, Student
from tutorium.tutoring.state import BALANCE, PAID, SCORE, Rules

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


@internal
def composite(rules: Rules, student: Student, measured: Column) -> float:
    vitals, other_topics = student.vitals, max(len(student.mastery) - 1, 1)
    gain, bonus, balance, retention, step_penalty = components(
        vitals[GAIN],
        vitals[ENGAGEMENT],
        measured[BALANCE],
        vitals[LOST] * (1.0 / other_topics),
        vitals[CLOCK] * (1.0 / rules.settings[0].max_steps),
    )
    total = 0.50 * gain + 0.20 * bonus + 0.20 * balance - 0.15 * retention + step_penalty
    return clip(total, -1.0, 1.0)


@internal
def pay_aligned(rules: Rules, summary: Column, done: bool) -> float:
    """The change in the score. For a hidden student, all of it comes with the last step."""
    paid: float = summary[PAID]
    due: float = where(done | (not rules.settings[0].hidden), summary[SCORE], paid)
    summary[PAID] = due
    return due - paid
