"""`tutorium eval`: score a tutor or a hosted model on a task."""

import argparse
import sys
from contextlib import closing, redirect_stdout
from multiprocessing.pool import ThreadPool
from typing import Any

from tutorium.cli import eval_explain, eval_lesson, eval_text
from tutorium.cli import options as shared
from tutorium.errors import InputError
from tutorium.evaluation.hosted import MAX_CONCURRENCY
from tutorium.evaluation.intervals import Interval
from tutorium.evaluation.tutoring import DEFAULT_EPISODES, evaluate
from tutorium.support.checks import unknown, whole_number
from tutorium.tutoring import TASKS, Scenario
from tutorium.tutoring.rewards import REWARDS
from tutorium.tutoring.tasks import DEFAULT_TASK
from tutorium.tutors import POLICIES, LlmTutor

TEXT_TASKS = {"explain": eval_explain.run, "lesson": eval_lesson.run}
DEFAULT_HOSTED_EPISODES = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    tasks = ", ".join([*TASKS, *TEXT_TASKS])
    parser.add_argument("--task", default=DEFAULT_TASK, metavar="ID", help=tasks)
    parser.add_argument(
        "--policy",
        metavar="NAME_OR_FILE",
        help=f"{', '.join(POLICIES)}, a weights file, or module:Class (default: heuristic)",
    )
    parser.add_argument(
        "--episodes",
        type=int,
        metavar="N",
        help=f"default: {DEFAULT_EPISODES}; for llm {DEFAULT_HOSTED_EPISODES}, "
        "or for explain one a passage",
    )
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="the first episode's")
    parser.add_argument("--reward", default=REWARDS[0], choices=REWARDS, help="what `return` sums")
    shared.add_scenario(parser)
    shared.add_json(parser)
    shared.add_hosted_model(parser)
    eval_text.add_arguments(parser)


def run(options: argparse.Namespace) -> int:
    if options.task in TEXT_TASKS:
        options.policy = options.policy or "llm"
        return TEXT_TASKS[options.task](options)
    if options.task not in TASKS:
        raise unknown("task", options.task, [*TASKS, *TEXT_TASKS])
    for flag in ("course", "split", "out"):
        if getattr(options, flag) is not None:
            raise InputError(f"--{flag} is for the tasks {' and '.join(TEXT_TASKS)}")

    scenario, policy = shared.scenario_from(options), options.policy or "heuristic"
    if policy == "llm":
        report = _evaluate_hosted(options, scenario)
    else:
        episodes = DEFAULT_EPISODES if options.episodes is None else options.episodes
        with redirect_stdout(sys.stderr):  # a user's tutor may print
            report = evaluate(policy, scenario, episodes=episodes, seed=options.seed).to_dict()
    if options.json:
        shared.print_json(report)
    else:
        print(_describe(report))
    return 0


def _evaluate_hosted(options: argparse.Namespace, scenario: Scenario) -> dict[str, Any]:
    episodes = DEFAULT_HOSTED_EPISODES if options.episodes is None else options.episodes
    workers = whole_number("--concurrency", options.concurrency, 1, MAX_CONCURRENCY)
    with closing(shared.hosted_model_from(options)) as model, ThreadPool(workers) as pool:
        # The episodes can share one tutor: it remembers nothing but the task.
        evaluation = evaluate(
            LlmTutor(model), scenario, episodes=episodes, seed=options.seed, map_tasks=pool.imap
        )
    sampling = {"temperature": model.temperature, "max_tokens": model.max_tokens}
    return evaluation.to_dict() | {"policy": "llm", "model": model.model, **sampling}


def _describe(report: dict[str, Any]) -> str:
    lines = [
        f"{report['policy']} on {report['task']}: {report['episodes']} episodes of up to "
        f"{report['max_steps']} steps, {report['students']} students, 95% intervals",
        f"score   {Interval(**report['score'])}  (untaught: {report['untaught_score']:.3f})",
        f"return  {Interval(**report['return'])}   ({report['reward']} reward)",
    ]
    if report["unusable_replies"]:
        lines.append(
            f"{report['unusable_replies']} of {report['steps']} replies held no valid action; "
            "those steps passed untaught"
        )
    return "\n".join(lines)
