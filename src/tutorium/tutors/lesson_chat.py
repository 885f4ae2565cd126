"""lesson-env in words: what a language model is told, and what its replies do."""

import json
import re
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from tutorium.errors import InputError
from tutorium.explanation import Grade, GradeRequest
from tutorium.lesson import LessonEpisode
from tutorium.teaching import SYSTEM_PROMPT
from tutorium.tutoring import Action, Observation
from tutorium.tutors.prompts import (
    METHODS_GUIDE,
    REPLY_FORMAT,
    describe_prerequisites,
    parse_action,
)

RULES = f"""\
You tutor one student. Raise the mean mastery of the listed topics. In each turn you choose what \
to teach, get a passage, and explain it. The student learns only as well as you explain, unlearns \
from what is false, gains little from a repeat, and learns a topic best after its prerequisites.
To choose:
{METHODS_GUIDE}
To explain: {SYSTEM_PROMPT}"""
CHAT_PROMPT = f"{RULES}\nWrite an explanation as plain text. To choose: {REPLY_FORMAT}"
OVER = "The lesson is over."
MOST_REPLIES_A_TURN = 3

_BARE_OBJECT = re.compile(r"\s*(?:```\w*\s*)?(\{.*\})\s*(?:```\s*)?", re.DOTALL)


class LessonChat:
    """An episode as a conversation, in which `message` is what the model should read next.

    A turn's first unusable reply changes nothing and is told what was expected. Its second lets
    the turn pass untaught. So every lesson ends, within three replies a turn.
    """

    def __init__(self, episode: LessonEpisode) -> None:
        self.episode = episode
        self.unusable_replies = 0
        self._warned_in_turn: int | None = None
        links = describe_prerequisites(episode.plan.scenario.curriculum)
        self.message = f"{links}\n{_describe(episode.observation())}".lstrip()

    def opening(self) -> list[dict[str, str]]:
        return [
            {"role": "system", "content": CHAT_PROMPT},
            {"role": "user", "content": self.message},
        ]

    async def answer(self, reply: str, grade: Callable[[GradeRequest], Awaitable[Grade]]) -> str:
        """Take the model's text as a step. If `grade` raises, nothing has changed."""
        try:
            step = self._as_step(reply)
        except InputError as error:
            return self._refuse(f"{error}; expected an action. {REPLY_FORMAT}")
        return await self.take(step, grade)

    async def take(
        self, step: Mapping[str, Any], grade: Callable[[GradeRequest], Awaitable[Grade]]
    ) -> str:
        """Like `answer`, for a step that already has its fields, as a tool call does."""
        episode = self.episode
        if episode.done:
            return OVER
        try:
            request = episode.request(step) if episode.expects == "explanation" else None
            if request is None:
                episode.choose(step)
        except InputError as error:
            return self._refuse(str(error))
        if request is not None:  # outside the `try`: the grader's errors are not the model's
            episode.finish(request, await grade(request))
        self.message = _describe(episode.observation())
        return self.message

    def metrics(self) -> dict[str, float]:
        """The numbers that every integration reports beside the score."""
        components: dict[str, float] = self.episode.grade()["components"]
        return components | {"unusable_replies": float(self.unusable_replies)}

    def _as_step(self, reply: str) -> Mapping[str, Any]:
        if self.episode.expects == "action":
            return parse_action(reply, self.episode.plan.scenario.curriculum).model_dump()
        fields = _bare_object(reply)
        if "explanation" in fields:
            return {"explanation": fields["explanation"]}
        return {"explanation": reply} if fields.keys().isdisjoint(Action.model_fields) else fields

    def _refuse(self, reason: str) -> str:
        self.unusable_replies += 1
        turn = self.episode.observation()["turn"]
        if self._warned_in_turn == turn:
            self.message = _describe(self.episode.skip().observation)
        else:
            self._warned_in_turn = turn
            self.message = f"Another unusable reply will cost this turn: {reason}"
        return self.message


def _bare_object(reply: str) -> dict[str, Any]:
    """The reply's fields if it is one JSON object and no more."""
    match = _BARE_OBJECT.fullmatch(reply.rpartition("</think>")[2])
    try:
        return json.loads(match[1], strict=False) if match else {}
    except (ValueError, RecursionError):
        return {}


def _describe(observation: Observation) -> str:
    if observation["expects"] is None:
        return OVER
    if observation["expects"] == "explanation":
        return f"{observation['student']} Explain this passage:\n\n{observation['passage']}"
    masteries, visits = observation["masteries"], observation["time_since_last_visit"]
    lines = [
        *observation["feedback"],
        f"Turn {observation['turn'] + 1} of {observation['max_turns']}. "
        f"Engagement {observation['engagement']:.2f}, fatigue {observation['fatigue']:.2f}. "
        "Choose from these topics, shown with mastery (steps since the last visit):",
    ]
    for subject, topics in masteries.items():
        parts = (f"{name} {topics[name]:.2f} ({visits[subject][name]})" for name in topics)
        lines.append(f"{subject}: {', '.join(parts)}")
    return "\n".join(lines)
