"""`inference.py`: a tutor plays the served tasks, and each step is printed as one line."""

import argparse
import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack, redirect_stdout
from typing import TextIO

from tutorium.core.seeds import checked_seed
from tutorium.errors import InputError, TutoriumError
from tutorium.evaluation.playing import tutor_seed
from tutorium.integrations.openenv import TutoringClient
from tutorium.server.app import create_app
from tutorium.server.running import serving
from tutorium.student import Curriculum
from tutorium.support.addresses import check_url
from tutorium.support.api_keys import HUB_VARIABLE, key_for
from tutorium.support.checks import printable
from tutorium.support.terminal import text_only
from tutorium.tutoring import ENVIRONMENT, TASKS, Action, Observation, Task
from tutorium.tutoring.actions import as_action
from tutorium.tutors import ChatModel, LlmTutor, Tutor, UnusableReplyError, make_tutor

DEFAULT_TASKS = ("single_subject_mastery", "multi_subject_balance", "long_term_retention")
_MOST_ERROR_CHARACTERS = 300
_HOW_TO_RUN = "Set OPENAI_API_KEY, or HF_TOKEN with API_BASE_URL, or use --policy heuristic"


@text_only()
def main(argv: Sequence[str] | None = None) -> int:
    """0 if every episode was played to its end, 1 if one was not, and 2 for bad input."""
    options = _parser().parse_args(argv)
    lines = sys.stdout
    try:
        with ExitStack() as stack:
            stack.enter_context(redirect_stdout(sys.stderr))  # a user's tutor may print
            seed = checked_seed(options.seed)
            tutor, model = _tutor(options.policy, stack)
            url = os.getenv("ENV_BASE_URL") or stack.enter_context(serving(create_app()))
            client = stack.enter_context(TutoringClient(url, timeout=60.0))
            finished = [
                _play(client, tutor, model, TASKS[task], seed, lines)
                for task in options.task or DEFAULT_TASKS
            ]
    except InputError as error:
        print(f"inference.py: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0 if all(finished) else 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="inference.py",
        description="Play adaptive-tutor-env over HTTP and print [START], [STEP] and [END] lines.",
        epilog="The model is MODEL_NAME at API_BASE_URL, with OPENAI_API_KEY or else HF_TOKEN. "
        "The server is ENV_BASE_URL; without it, a private one is started.",
        allow_abbrev=False,
    )
    parser.add_argument("--policy", default="llm", help="llm (default), heuristic, module:Class...")
    parser.add_argument(
        "--task",
        action="append",
        choices=TASKS,
        help="repeat for several; default: the first three",
    )
    parser.add_argument("--seed", type=int, default=42, help="default: 42")
    return parser


def _tutor(policy: str, stack: ExitStack) -> tuple[Tutor, str]:
    """The tutor, and its name for the [START] line."""
    if policy != "llm":
        return make_tutor(policy), policy
    # The specification sends HF_TOKEN to whatever API_BASE_URL names.
    url = os.getenv("API_BASE_URL")
    if url:
        check_url("API_BASE_URL", url)
    variable = HUB_VARIABLE if url and key_for(url) is None else None
    try:
        model = ChatModel.from_environment(key_variable=variable, retries=3, timeout=60.0)
    except InputError as error:
        raise InputError(f"{error}. {_HOW_TO_RUN}") from error
    if model.api_key is None:
        raise InputError(f"there is no key for the endpoint. {_HOW_TO_RUN}")
    stack.callback(model.close)
    return LlmTutor(model), model.model


def _play(
    client: TutoringClient, tutor: Tutor, model: str, task: Task, seed: int, lines: TextIO
) -> bool:
    """Whether the episode reached its end. One that did not has no success, and shows score 0."""

    def emit(line: str) -> None:
        print(printable(line), file=lines, flush=True)

    rewards: list[float] = []
    score = None
    emit(f"[START] task={task.id} env={ENVIRONMENT} model={model}")
    try:
        curriculum = client.curriculum(task.id)
        tutor.reset(task.id, curriculum, tutor_seed(seed))
        result = client.reset(task_id=task.id, seed=seed)
        while not result.done:
            observation = result.observation.model_dump(exclude_unset=True)
            action, problem = _choose(tutor, observation, curriculum)
            result = client.step(action)
            rewards.append(result.reward)
            emit(
                f"[STEP] step={len(rewards)} action={action} reward={result.reward:z.2f} "
                f"done={_spelled(result.done)} error={problem or 'null'}"
            )
        score = result.observation.score
    except TutoriumError as error:
        print(f"inference.py: {task.id}: {error}", file=sys.stderr)
    finally:
        success = score is not None and score >= task.success_threshold
        emit(
            f"[END] success={_spelled(success)} steps={len(rewards)} score={score or 0:.2f} "
            f"rewards={','.join(f'{reward:z.2f}' for reward in rewards)}"
        )
    return score is not None


def _choose(
    tutor: Tutor, observation: Observation, curriculum: Curriculum
) -> tuple[Action, str | None]:
    try:
        return as_action(tutor.act(observation)), None
    except UnusableReplyError as error:
        # Always the same easy video, so that a model that babbles cannot earn a success.
        problem = f"fallback action, not the model's; {error}"
        return Action.from_code(0, curriculum), problem[:_MOST_ERROR_CHARACTERS]


def _spelled(flag: bool) -> str:
    return "true" if flag else "false"
