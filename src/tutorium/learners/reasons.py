"""Why an item was chosen, in one sentence."""

from tutorium.learners.learner import Learner, Outlook
from tutorium.support.durations import duration

NOTHING_LEFT = "Every item that is allowed has been answered already."
_NOTABLE_LOSS = 0.02


def reason(
    choice: str, learner: Learner, outlook: Outlook, skill: int, chance: float, again: bool
) -> str:
    """`choice` says who or what picked the skill."""
    own, mastery = learner.practice.get(outlook.skills[skill]), outlook.masteries[skill, 0]
    facts = [f"mastery is {mastery:.2f}"]
    facts[0] += (
        f" after {own.right} right of {own.attempts}" if own else " with no answer on it yet"
    )
    if own and outlook.before_fading[skill] - mastery >= _NOTABLE_LOSS:
        idle, step = outlook.idle[skill], learner.bank.students.step_seconds
        timed = step and own.last and own.last.seconds is not None
        wait = duration(idle * step) if step and timed else f"{idle:.0f} steps"
        facts.append(f"down from {outlook.before_fading[skill]:.2f} in {wait} without practice")
    facts.append(f"and the chance of a right answer is {chance:.0%}")
    repeat = "; the item comes again so soon because no other is allowed" * again
    return f"{choice[:1].upper()}{choice[1:]}: {', '.join(facts)}{repeat}."
