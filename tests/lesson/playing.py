"""Playing lessons in tests: with grades that are set by hand, or from a script of replies."""

import json
from dataclasses import replace

from tests.explanation.fakes import fake_models
from tests.mocks.commands import ABOUT_TIDES
from tutorium.explanation import Finding, Grader
from tutorium.explanation.scoring import nothing
from tutorium.lesson import LessonEpisode, Lessons

METHOD = {"activity_type": 1, "difficulty": 0, "strategy": 0}
# The one topic of a course that holds only TIDES.
TEACH_TIDES = {"subject": "physics", "topic": "tides", **METHOD}


class FixedGrader:
    def __init__(self, reward=0.9, truth=1.0, findings=()):
        blank = nothing(Finding("empty", ""))
        guards = blank.guards | {"truth": truth}
        self.grade = replace(blank, reward=reward, guards=guards, findings=tuple(findings))

    def grade_many(self, requests):
        return [self.grade] * len(requests)


def action_on(episode, place=0, **changes):
    return episode.observation()["topics"][place] | METHOD | changes


def new_text(episode):
    """Easy to read, and with no pair of words from another turn's."""
    turn = episode.observation()["turn"]
    return f"Add {turn}1 to {turn}2. Then take {turn}3 from {turn}4."


def teach(episode, grader=None, text=None, place=0, **changes):
    grader = grader or FixedGrader()
    episode.step(action_on(episode, place, **changes), grader)
    return episode.step({"explanation": new_text(episode) if text is None else text}, grader)


def tides_tutor(request):
    """A script for `OpenAIServer`."""
    explains = "Explain this passage" in request["messages"][-1]["content"]
    return ABOUT_TIDES if explains else json.dumps(TEACH_TIDES)


def tides_score(course, seed, taught, turns=2):
    """What `tides_tutor` earns from the fake models, if it stops after `taught` turns."""
    episode, grader = LessonEpisode(Lessons(course, turns=turns), seed), Grader(fake_models())
    for _ in range(taught):
        teach(episode, grader, ABOUT_TIDES)
    return episode.abandon()
