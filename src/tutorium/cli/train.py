"""`tutorium train`: train a tutor with PPO."""

import argparse

from tutorium.cli import options as shared
from tutorium.evaluation.tutoring import evaluate
from tutorium.support.outputs import Kind, Outputs
from tutorium.tutoring import TASKS
from tutorium.tutoring.rewards import REWARDS
from tutorium.tutoring.tasks import DEFAULT_TASK
from tutorium.tutors.trained import TrainedTutor

WEIGHTS = Kind.starting(
    "a weights file from `tutorium train`", rb'.{8}\{"__metadata__":\{"tutorium":'
)
_CHECK_EPISODES = 200


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--task", default=DEFAULT_TASK, metavar="ID", help=", ".join(TASKS))
    parser.add_argument("--out", required=True, metavar="FILE", help="such as tutor.safetensors")
    parser.add_argument("--reward", default="aligned", choices=REWARDS, help="default: aligned")
    parser.add_argument(
        "--steps", type=int, metavar="N", help="lessons to learn from (default: by the task)"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="default: 0")
    shared.add_force(parser)
    shared.add_scenario(parser)
    shared.add_json(parser)


def run(options: argparse.Namespace) -> int:
    with Outputs(inputs=[options.students, options.curriculum], force=options.force) as outputs:
        scratch = outputs.claim(options.out, WEIGHTS)
        scenario = shared.scenario_from(options)
        from tutorium.training.ppo import train

        weights = train(scenario, steps=options.steps, seed=options.seed)
        scratch.write_bytes(weights.to_bytes())
    score, baseline = (
        evaluate(tutor, scenario, episodes=_CHECK_EPISODES).score
        for tutor in (TrainedTutor(weights=weights), "heuristic")
    )
    if options.json:
        scores = {"score": score.to_dict(), "heuristic_score": baseline.to_dict()}
        shared.print_json(weights.header.model_dump() | {"episodes": _CHECK_EPISODES} | scores)
    else:
        print(f"Wrote {options.out} after {weights.header.steps:,} steps of {scenario.task.id}.")
        print(f"On {_CHECK_EPISODES} new students it scores {score}, and the heuristic {baseline}.")
    return 0
