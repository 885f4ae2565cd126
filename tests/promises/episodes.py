"""Recorded episodes of each environment version.

`python -m tests.promises.episodes` records the versions that have no recording yet. A change that
alters a recording raises the version of the environment or of the grader, and the changelog says
so. Then delete the old recording: no code is kept to give its results.
"""

import json
from dataclasses import replace
from pathlib import Path

from tests.explanation.fakes import fake_models
from tutorium import lesson, teaching
from tutorium.core import find_environment
from tutorium.explanation import Grader
from tutorium.student import PRESETS
from tutorium.tutoring import TASKS, Action, Episode, Scenario

FOLDER = Path(__file__).with_name("recordings")


def tutoring_episodes():
    # A case's seed is its place, so later tasks and presets go last.
    first_tasks, first_presets = list(TASKS)[:4], list(PRESETS)[:6]
    cases = [(task, None, reward) for task in first_tasks for reward in ("composite", "aligned")]
    cases += [("multi_subject_balance", students, "composite") for students in first_presets]
    cases += [("knowledge_gaps", None, "composite")]
    for seed, (task, students, reward) in enumerate(cases):
        scenario = Scenario(task, students=students, reward=reward)
        episode, steps = Episode(scenario, seed), []
        while not episode.done:
            code = (seed + 211 * episode.steps) % scenario.action_count
            steps.append(episode.step(Action.from_code(code, scenario.curriculum)))
        yield {
            "case": [task, students, reward, seed],
            "answers": "".join(str(int(step.info["correct"])) for step in steps),
            "rewards": [step.reward for step in steps],
            "last": steps[-1].observation,
        }


def retold(passage, keep):
    """An explanation of middling quality: some of the sentences, with a few words dropped."""
    sentences = [sentence.split() for sentence in passage.split(". ")[:keep]]
    return " ".join(
        " ".join(word for place, word in enumerate(words, 1) if place % 4) + "."
        for words in sentences
    )


def teaching_episodes():
    """Stand-in models make these repeat on any processor. The real ones are pinned by hash."""
    grader = Grader(fake_models())
    for seed in range(6):
        episode = teaching.TeachingEpisode(teaching.Passages(split="all"), seed)
        seen = episode.observation()
        step = episode.step({"explanation": retold(seen["passage"], 2 * seed + 2)}, grader)
        grade = {name: value for name, value in step.info.items() if name != "findings"}
        yield {"case": seed, "passage": seen["passage_id"], "reward": step.reward, "grade": grade}


def lesson_episodes():
    grader = Grader(fake_models())
    for seed in range(2):
        episode, turns = lesson.LessonEpisode(lesson.Lessons(split="all"), seed), []
        while not episode.done:
            topic = episode.observation()["topics"][len(turns) % 5]
            method = {"activity_type": 1, "difficulty": len(turns) // 5, "strategy": 0}
            seen = episode.step(topic | method, grader).observation
            request = episode.request({"explanation": retold(seen["passage"], len(turns) + 4)})
            grade = grader.grade_many([request])[0]
            # The stand-ins pay little, so the rewards are set: from hollow to excellent.
            step = episode.finish(request, replace(grade, reward=0.1 * len(turns) + 0.1))
            turns.append([seen["passage_id"], step.reward])
        yield {"case": seed, "turns": turns, "score": step.observation["score"]}


PLAYERS = {
    f"{name}-{find_environment(name).version}": play
    for name, play in (
        ("adaptive-tutor-env", tutoring_episodes),
        ("teaching-env", teaching_episodes),
        ("lesson-env", lesson_episodes),
    )
}

if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for version, play in PLAYERS.items():
        if not (path := FOLDER / f"{version}.jsonl").exists():
            path.write_text("".join(json.dumps(episode) + "\n" for episode in play()))
