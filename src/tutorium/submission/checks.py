"""The nine checks of `validate.py`. Each docstring is the line that is printed for it."""

import os
import re
import subprocess
import sys
from dataclasses import dataclass
from itertools import islice
from math import isclose
from pathlib import Path
from statistics import fmean
from typing import Any

import httpx
import yaml

from tutorium.core.wire import Json, Result
from tutorium.server.running import PORT
from tutorium.submission.inference import DEFAULT_TASKS
from tutorium.tutoring import ENVIRONMENT
from tutorium.tutoring.environment import TutoringObservation

REQUIRED_FILES = (
    "openenv.yaml",
    "Dockerfile",
    "requirements.txt",
    "LICENSE",
    "inference.py",
    "server/app.py",
)
_NUMBER = r"-?\d+\.\d\d"
_EPISODE_LINES = re.compile(
    rf"\[START\] task=(\S+) env={ENVIRONMENT} model=\S+\n"
    rf"(?:\[STEP\] step=\d+ action=.+:\d:\d:\d reward={_NUMBER} done=(?:true|false) error=.+\n)+"
    rf"\[END\] success=(?:true|false) steps=\d+ score={_NUMBER} rewards={_NUMBER}(?:,{_NUMBER})*\n"
)


class CheckError(Exception):
    """What a check found wrong."""


def require(condition: object, problem: str) -> None:
    if not condition:
        raise CheckError(problem)


@dataclass(frozen=True)
class Submission:
    """A checkout, and a client of its server that is in a session of its own."""

    root: Path
    http: httpx.Client

    def call(self, method: str, path: str, body: Json | None = None) -> Any:
        response = self.http.request(method, path, json=body)
        require(response.is_success, f"{method} {path} answered {response.status_code}")
        return response.json()

    def play(self, task: str, seed: int) -> list[Json]:
        """The reset's answer and every step's, as the topics are practised in turn."""
        results = [self.call("POST", "/reset", {"task_id": task, "seed": seed})]
        first = results[0]["observation"]
        while not results[-1]["done"]:
            require(len(results) <= first["max_steps"], f"{task} runs past its max_steps")
            action = _practice(first, len(results) - 1)
            results.append(self.call("POST", "/step", {"action": action}))
        return results


def _practice(observation: Json, turn: int) -> Json:
    topics = [(name, topic) for name, own in observation["masteries"].items() for topic in own]
    subject, topic = topics[turn % len(topics)]
    return {"subject": subject, "topic": topic, "activity_type": 1, "difficulty": 0, "strategy": 0}


def files(submission: Submission) -> None:
    """the files are there, and the Dockerfile serves port 7860 without root"""
    missing = [name for name in REQUIRED_FILES if not (submission.root / name).is_file()]
    require(not missing, f"missing: {', '.join(missing)}")
    dockerfile = (submission.root / "Dockerfile").read_text(encoding="utf-8")
    users = re.findall(r"^USER\s+([^\s:]+)", dockerfile, re.MULTILINE)
    require(users and users[-1] not in ("root", "0"), "the Dockerfile runs as root")
    exposed = re.search(rf"^EXPOSE\s+{PORT}\b", dockerfile, re.MULTILINE)
    require(exposed, f"the Dockerfile does not expose port {PORT}")


def manifest(submission: Submission) -> None:
    """openenv.yaml describes the environment that is served"""
    declared = yaml.safe_load((submission.root / "openenv.yaml").read_text(encoding="utf-8"))
    name = submission.call("GET", "/metadata")["name"]
    for field, value in {"name": name, "app": "server.app:app", "port": PORT}.items():
        require(declared[field] == value, f"{field} is {declared[field]!r}, not {value!r}")
    listed = [task["id"] for task in declared["tasks"]]
    served = [task["id"] for task in submission.call("GET", "/tasks")]
    require(listed == served, f"it lists the tasks {listed}, and the server has {served}")


def routes(submission: Submission) -> None:
    """all eight routes answer"""
    require(submission.call("GET", "/health")["status"] == "healthy", "the server is not healthy")
    submission.call("GET", "/")
    submission.call("GET", "/tasks")
    observation = submission.call("POST", "/reset")["observation"]
    submission.call("POST", "/step", {"action": _practice(observation, 0)})
    require(submission.call("GET", "/state")["step_count"] == 1, "/state lost the step")
    submission.call("POST", "/grade")
    require("swagger" in submission.http.get("/docs").text.lower(), "/docs shows no Swagger UI")


def observations(submission: Submission) -> None:
    """observations are whole, in range and consistent"""
    for step, result in enumerate(submission.play(DEFAULT_TASKS[0], seed=1)):
        seen = Result[TutoringObservation].model_validate(result).observation
        require(seen.step == step, f"step {step} is counted as {seen.step}")
        require(None not in (seen.engagement, seen.fatigue), "engagement or fatigue is missing")
        for subject, topics in result["observation"]["masteries"].items():
            mean = result["observation"]["subject_masteries"][subject]
            require(_near(mean, fmean(topics.values())), f"{subject}'s mean is not its topics'")


def rewards(submission: Submission) -> None:
    """each reward is the weighted sum of its five components"""
    for step, result in islice(enumerate(submission.play(DEFAULT_TASKS[0], seed=2)), 1, None):
        parts = result["info"]["reward_components"]
        total = (
            0.50 * parts["learning_gain"]
            + 0.20 * parts["engagement_bonus"]
            + 0.20 * parts["balance_reward"]
            - 0.15 * parts["retention_penalty"]
            + parts["step_penalty"]
        )
        expected = min(max(total, -1.0), 1.0)
        require(
            _near(result["reward"], expected),
            f"step {step} paid {result['reward']}, and its components give {expected}",
        )


def seeds(submission: Submission) -> None:
    """a seed repeats its episode, and another seed gives another"""
    first, again, other = (submission.play(DEFAULT_TASKS[0], seed) for seed in (3, 3, 4))
    require(first == again, "the same seed and actions gave two different episodes")
    require(first != other, "two seeds gave the same episode")


def graders(submission: Submission) -> None:
    """the three tasks end, and are graded by their formulas"""
    for task in DEFAULT_TASKS:
        submission.play(task, seed=5)
        score = submission.call("POST", "/grade")["score"]
        expected = min(_score_of(task, submission.call("GET", "/state")), 1.0)
        require(_near(score, expected), f"{task} scored {score}, and its formula gives {expected}")


def _score_of(task: str, state: Json) -> float:
    means, overall = list(state["subject_masteries"].values()), state["overall_mastery"]
    if task == "single_subject_mastery":
        first = next(iter(state["masteries"].values())).values()
        return float(fmean(first) + 0.05 * (min(first) >= 0.60))
    if task == "multi_subject_balance":
        gini = sum(abs(a - b) for a in means for b in means) / (2 * len(means) * sum(means))
        return float(0.60 * overall + 0.40 * (1 - gini))
    retained = fmean(
        mastery >= 0.60 * state["peak_masteries"][subject][topic]
        for subject, topics in state["masteries"].items()
        for topic, mastery in topics.items()
    )
    return float(0.40 * overall + 0.20 * min(means) + 0.40 * retained)


def bad_input(submission: Submission) -> None:
    """bad input gets a 4xx and leaves the episode as it was"""
    action = _practice(submission.call("POST", "/reset", {"seed": 6})["observation"], 0)
    before = submission.call("GET", "/state")
    attempts: dict[str, tuple[str, Json]] = {
        "an unknown task": ("/reset", {"json": {"task_id": "no such task"}}),
        "an unknown topic": ("/step", {"json": {"action": action | {"topic": "no such topic"}}}),
        "a value out of range": ("/step", {"json": {"action": action | {"difficulty": 3}}}),
        "malformed JSON": ("/step", {"content": '{"action": '}),
    }
    for what, (path, body) in attempts.items():
        response = submission.http.post(path, **body)
        require(response.is_client_error, f"{what} got {response.status_code}")
        require(submission.call("GET", "/state") == before, f"{what} changed the episode")


def inference(submission: Submission) -> None:
    """inference.py plays the three tasks and prints only its three kinds of line"""
    run = subprocess.run(
        [sys.executable, "inference.py", "--policy", "heuristic"],
        cwd=submission.root,
        env=os.environ | {"ENV_BASE_URL": str(submission.http.base_url)},
        capture_output=True,
        text=True,
        timeout=20 * 60,
    )
    require(run.returncode == 0, f"it exited {run.returncode}: {run.stderr.strip()[-300:]}")
    stray = _EPISODE_LINES.sub("", run.stdout)
    require(not stray, f"it printed {stray[:120]!r}")
    played = tuple(_EPISODE_LINES.findall(run.stdout))
    require(played == DEFAULT_TASKS, f"it played {played}")


def _near(value: float, expected: float) -> bool:
    return isclose(value, expected, abs_tol=1e-5)


CHECKS = (files, manifest, routes, observations, rewards, seeds, graders, bad_input, inference)
