"""The table of scores in docs/tutors.md, and what any other weights files teach.

python -m benchmarks.tutors [WEIGHTS...]
"""

import sys

import numpy as np

from tutorium.evaluation import evaluate
from tutorium.evaluation.compare_tutors import DEFAULT_TUTORS
from tutorium.evaluation.tutoring import untaught_score
from tutorium.tutoring import TASKS, Batch, Scenario
from tutorium.tutoring.actions import METHODS
from tutorium.tutors import make_tutor
from tutorium.tutors.weights import load_weights

EPISODES = 1000


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def print_scores():
    scenarios = [Scenario(task) for task in TASKS]
    print_row("Tutor", *(f"`{task}`" for task in TASKS))
    print_row(*["---"] * (len(TASKS) + 1))
    print_row("untaught", *(f"{untaught_score(scenario):.3f}" for scenario in scenarios))
    for name in DEFAULT_TUTORS:
        scores = [evaluate(name, scenario, episodes=EPISODES).score for scenario in scenarios]
        print_row(f"`{name}`", *map(str, scores))


def habits(name, scenario):
    """The share of lessons on scored topics, and the number of topics that a student meets."""
    batch, tutor = Batch(scenario, EPISODES), make_tutor(name)
    observations = batch.reset(range(EPISODES))
    tutor.begin(scenario, np.zeros(EPISODES, np.uint64))
    topics = []
    for step in range(scenario.max_steps):
        codes = tutor.choose(observations, step)
        topics.append(codes // METHODS)
        observations = batch.step(codes).observations
    met = [len(set(own)) for own in np.transpose(topics)]
    return np.isin(topics, scenario.scored_topics).mean(), np.mean(met)


def print_what_was_taught(files):
    print_row("Trained on", "Score", "Composite return", "Lessons on scored topics", "Topics met")
    print_row(*["---"] * 5)
    for file in files:
        header = load_weights(file).header
        scenario = Scenario(header.task, reward="composite")
        for reward, name in (("aligned", "trained"), (header.reward, file)):
            result = evaluate(name, scenario, episodes=EPISODES)
            scored, met = habits(name, scenario)
            figures = (str(result.score), f"{result.episode_return.mean:.2f}", f"{scored:.0%}")
            print_row(f"{header.task}, {reward}", *figures, f"{met:.1f}")


if __name__ == "__main__":
    if sys.argv[1:]:
        print_what_was_taught(sys.argv[1:])
    else:
        print_scores()
