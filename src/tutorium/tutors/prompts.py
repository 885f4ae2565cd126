"""The tutoring task in words, for a language model, and its reply as an action."""

import json
import re

from tutorium.errors import InputError
from tutorium.student import Curriculum
from tutorium.tutoring import Action, Observation, Task
from tutorium.tutoring.actions import as_action

METHODS_GUIDE = """\
activity_type: 0 video (for novices), 1 practice, 2 quiz (for the advanced), 3 revision (after a long gap)
difficulty: 0 easy (mastery under 0.38), 1 medium, 2 hard (mastery over 0.68)
strategy: 0 introduce (mastery under 0.3), 1 reinforce, 2 spaced repetition (6 or more steps since the last visit)"""  # noqa: E501

REPLY_FORMAT = """\
Reply with one JSON object and nothing else:
{"subject": "...", "topic": "...", "activity_type": 0, "difficulty": 0, "strategy": 0}"""

_FLAT_OBJECT = re.compile(r"\{[^{}]*\}")


def instructions(task: Task) -> str:
    return (
        "You tutor one student, choosing at each step what to teach and how. Topics fade while "
        f"they are left alone, and hard work tires.\nGoal: {task.description}\n{METHODS_GUIDE}"
    )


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


def parse_action(reply: str, curriculum: Curriculum) -> Action:
    """The last JSON object of a reply, past any reasoning and inside any prose or code fence."""
    answer = reply.rpartition("</think>")[2].partition("<think>")[0]
    objects = _FLAT_OBJECT.findall(answer)
    if not objects:
        raise InputError("the reply holds no JSON object")
    try:
        fields = json.loads(objects[-1])
    except (ValueError, RecursionError) as error:
        raise InputError(f"the reply's JSON is malformed: {error}") from error
    # Models often add their reason, or quote a number; neither changes what they chose.
    chosen = {name: fields[name] for name in Action.model_fields if name in fields}
    for name in ("activity_type", "difficulty", "strategy"):
        if chosen.get(name) in ("0", "1", "2", "3"):
            chosen[name] = int(chosen[name])
    action = as_action(chosen)
    action.code(curriculum)
    return action
