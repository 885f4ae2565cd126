"""lesson-env in words: what a language model is told, and what its answers mean."""

import json
import re
from typing import Any

from tutorium.core.replies import action_in
from tutorium.errors import InputError
from tutorium.lesson.episode import LessonEpisode
from tutorium.teaching import SYSTEM_PROMPT
from tutorium.tutoring import Action
from tutorium.tutoring import prompt as choosing

RULES = f"""\
You tutor one student. Raise the mean mastery of the listed topics. In each turn you choose what \
to teach, get a passage, and explain it. The student learns only as well as you explain, unlearns \
from what is false, gains little from a repeat, and learns a topic best after its prerequisites.
To choose:
{choosing.METHODS_GUIDE}
To explain: {SYSTEM_PROMPT}"""
REPLY_FORMAT = f"Write an explanation as plain text. To choose: {choosing.REPLY_FORMAT}"

_BARE_OBJECT = re.compile(r"(?:```\w*+\s*+)?(\{.*\})\s*+(?:```)?", re.DOTALL)


def describe(episode: LessonEpisode) -> str:
    observation = episode.observation()
    if observation["expects"] == "explanation":
        return f"{observation['student']} Explain this passage:\n\n{observation['passage']}"
    masteries, visits = observation["masteries"], observation["time_since_last_visit"]
    links = choosing.describe_prerequisites(episode.plan.scenario.curriculum)
    lines = [
        *([links] if links and episode.steps == 0 else []),
        *observation["feedback"],
        f"Turn {observation['turn'] + 1} of {observation['max_turns']}. "
        f"Engagement {observation['engagement']:.2f}, fatigue {observation['fatigue']:.2f}. "
        "Choose from these topics, shown with mastery (steps since the last visit):",
    ]
    for subject, topics in masteries.items():
        parts = (f"{name} {topics[name]:.2f} ({visits[subject][name]})" for name in topics)
        lines.append(f"{subject}: {', '.join(parts)}")
    return "\n".join(lines)


def read(episode: LessonEpisode, answer: str) -> dict[str, Any]:
    if episode.expects == "action":
        try:
            return action_in(answer, Action)
        except InputError as error:
            raise InputError(f"{error}; expected an action. {choosing.REPLY_FORMAT}") from error
    fields = _bare_object(answer)
    if "explanation" in fields:
        return {"explanation": fields["explanation"]}
    return {"explanation": answer} if fields.keys().isdisjoint(Action.model_fields) else fields


def _bare_object(answer: str) -> dict[str, Any]:
    """The answer's fields if it is one JSON object and no more."""
    match = _BARE_OBJECT.fullmatch(answer)
    try:
        return json.loads(match[1], strict=False) if match else {}
    except (ValueError, RecursionError):
        return {}
