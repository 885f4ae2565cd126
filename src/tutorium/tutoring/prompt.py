"""The tutoring task in words, for a language model."""

from tutorium.core import Observation
from tutorium.core.replies import format_of
from tutorium.student import Curriculum
from tutorium.tutoring.actions import Action
from tutorium.tutoring.tasks import Task

METHODS_GUIDE = """\
activity_type: 0 video (for novices), 1 practice, 2 quiz (for the advanced), 3 revision (after a long gap)
difficulty: 0 easy (mastery under 0.38), 1 medium, 2 hard (mastery over 0.68)
strategy: 0 introduce (mastery under 0.3), 1 reinforce, 2 spaced repetition (6 or more steps since the last visit)"""  # noqa: E501

REPLY_FORMAT = format_of(Action)


def rules(task: Task, curriculum: Curriculum) -> str:
    return (
        "You tutor one student, choosing at each step what to teach and how. Topics fade while "
        f"they are left alone, and hard work tires.\nGoal: {task.description}\n{METHODS_GUIDE}\n"
        f"{describe_prerequisites(curriculum)}"
    ).rstrip()


def describe_observation(observation: Observation) -> str:
    """The observation in a few short lines, one a subject."""
    lines = [f"Step {observation['step']} of {observation['max_steps']}."]
    if observation["last_correct"] is not None:
        lines[0] += f" The last answer was {'right' if observation['last_correct'] else 'wrong'}."
    if "masteries" in observation:
        lines[0] += (
            f" Engagement {observation['engagement']:.2f}, fatigue {observation['fatigue']:.2f}."
        )
        lines.append("Each topic's mastery (steps since its last visit):")
    else:
        lines.append("Each topic's right answers/attempts (steps since its last visit):")
    for subject, topics in observation["time_since_last_visit"].items():
        parts = (
            f"{topic} {_standing(observation, subject, topic)} ({since})"
            for topic, since in topics.items()
        )
        lines.append(f"{subject}: {', '.join(parts)}")
    return "\n".join(lines)


def _standing(observation: Observation, subject: str, topic: str) -> str:
    if "masteries" in observation:
        return f"{observation['masteries'][subject][topic]:.2f}"
    right, tries = (observation[name][subject][topic] for name in ("correct_answers", "attempts"))
    return f"{right}/{tries}"


def describe_prerequisites(curriculum: Curriculum) -> str:
    topics = curriculum.topics
    needs = [
        f"{topics[later].topic} needs {' and '.join(topics[number].topic for number in earlier)}"
        for later, earlier in enumerate(curriculum.earlier_topics)
        if earlier
    ]
    return f"Prerequisites: {'; '.join(needs)}." if needs else ""
