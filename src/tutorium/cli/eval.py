"""`tutorium eval`: score a tutor or a hosted model on a task."""

import argparse
import sys
from contextlib import redirect_stdout

from tutorium.cli import eval_hosted, tasks
from tutorium.cli import options as shared
from tutorium.cli.model_options import add_models
from tutorium.core import Setup
from tutorium.core.wire import Json
from tutorium.errors import InputError
from tutorium.evaluation.intervals import Interval
from tutorium.evaluation.tutoring import DEFAULT_EPISODES, evaluate
from tutorium.tutoring.tasks import DEFAULT_TASK, TASKS
from tutorium.tutors import POLICIES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--task", default=DEFAULT_TASK, metavar="ID", help=", ".join(tasks.specs()))
    parser.add_argument(
        "--policy",
        metavar="NAME_OR_FILE",
        help=f"{', '.join(POLICIES)}, a weights file, or module:Class (default: heuristic, or llm "
        "where the tutor writes text)",
    )
    parser.add_argument(
        "--episodes",
        type=int,
        metavar="N",
        help=f"default: {DEFAULT_EPISODES}; for llm 5, or for explain one a passage",
    )
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="the first episode's")
    shared.add_json(parser)
    tasks.add_choices(parser)
    group = shared.add_hosted_model(parser)
    group.add_argument("--out", metavar="FILE", help="write each episode and its score as JSONL")
    shared.add_force(group)
    add_models(parser)


def run(options: argparse.Namespace) -> int:
    spec, choices = tasks.chosen(options)
    policy = options.policy or ("heuristic" if options.task in TASKS else "llm")
    if policy == "llm":
        return eval_hosted.run(options, spec, choices)
    if options.task not in TASKS:
        raise InputError(f"the task {options.task} needs --policy llm; {policy} writes no text")
    if options.out is not None:
        raise InputError("--out is for --policy llm")
    scenario = Setup(spec, "test", **choices).start(0).scenario
    episodes = DEFAULT_EPISODES if options.episodes is None else options.episodes
    with redirect_stdout(sys.stderr):  # a user's tutor may print
        report = evaluate(policy, scenario, episodes=episodes, seed=options.seed).to_dict()
    if options.json:
        shared.print_json(report)
    else:
        print(_describe(report))
    return 0


def _describe(report: Json) -> str:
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
