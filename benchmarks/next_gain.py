"""Would `tutorium next` have helped? In simulation, against the order of a real log.

python -m benchmarks.next_gain DATA

Students are fitted to FORGET-SE's training log. Each student of both logs lends their order of
items to one simulated student, who is then taught again, as many times, by `next`, and with a
random item of each skill in turn.
`next` knows only the fitted file, also where the simulated students are a variation of it.
"""

import argparse
import time
from pathlib import Path

import numpy as np

from tutorium.evaluation import interval
from tutorium.evaluation.assumptions import variations
from tutorium.fitting import fit
from tutorium.fitting.stages import ACTIVITY, STRATEGY
from tutorium.learners import Recommender
from tutorium.student.formulas import MEDIUM
from tutorium.tutoring import Action, Episode, Scenario
from tutorium.tutoring.actions import encode


def lesson(episode, bank, item):
    """The simulator has three levels a topic, so for one step the medium one is the item."""
    topic = bank.numbers[item.skills[0]]
    levels = episode.scenario.parameters.topics["difficulties"][topic]
    action = Action.from_code(encode(topic, ACTIVITY, MEDIUM, STRATEGY), bank.curriculum)
    medium, levels[MEDIUM] = levels[MEDIUM], item.difficulty
    correct = episode.step(action).info["correct"]
    levels[MEDIUM] = medium
    return correct


def taught(students, recommender, order, seed, choose):
    """The expected share right on a delayed test of one medium question a skill."""
    # One more step, untaught, so that the test is scored with the true medium level.
    episode = Episode(Scenario("hidden_student", students=students, max_steps=len(order) + 1), seed)
    learner = recommender.learner()
    for logged in order:
        item = choose(learner, logged)
        learner.record(item.name, lesson(episode, recommender.bank, item))
    return episode.abandon()


def gains(students, recommender, orders):
    bank, items, random = recommender.bank, recommender.pool.items, np.random.default_rng(0)
    by_skill = [[item for item in items if skill in item.skills] for skill in bank.skills]

    def in_turn(learner, logged):
        own = by_skill[len(learner.history) % len(by_skill)]
        return own[random.integers(len(own))]

    tutors = (
        lambda learner, logged: logged,
        lambda learner, logged: bank.find(recommender.next(learner).item, None),
        in_turn,
    )
    logged, ours, blind = (
        np.array([taught(students, recommender, order, s, tutor) for s, order in enumerate(orders)])
        for tutor in tutors
    )
    return f"{logged.mean():.3f}", *(interval(each - logged, (-1, 1)) for each in (ours, blind))


def print_speed(recommender, order):
    """The cost of an answer must not grow with the history."""
    learner = recommender.learner()
    for answers in (100, 10_000):
        while len(learner.history) < answers:
            learner.record(order[len(learner.history) % len(order)].name, len(learner.history) % 2)
        start = time.process_time()
        for item in order:
            learner.record(item.name, True)
        middle = time.process_time()
        for _ in order:
            recommender.next(learner)
        record, choose = 1000 * np.diff([start, middle, time.process_time()]) / len(order)
        print(f"after {answers:,} answers: record {record:.3f} ms, next {choose:.3f} ms of CPU")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds logs/forget_se_{train,test}.csv")
    parser.add_argument("--only", default="", help="only the variations whose name starts so")
    options = parser.parse_args()
    logs = [options.data / f"logs/forget_se_{part}.csv" for part in ("train", "test")]
    students = fit(logs[0], test=logs[1]).population
    recommender = Recommender(students)
    orders = [
        [answer.item for answer in learner.history]
        for log in logs
        for learner in recommender.read_log(log).values()
    ]
    print(f"{len(orders)} students, {np.mean([len(order) for order in orders]):.0f} answers each")
    print("| Simulated students | Log's order | Gain of `next` | Gain of skills in turn |")
    worlds = {f"{each.parameter} {each.change}": each.population for each in variations(students)}
    worlds = {name: world for name, world in worlds.items() if name.startswith(options.only)}
    for name, world in ({"as fitted": students} | worlds).items():
        print(
            "|", " | ".join(map(str, (name, *gains(world, recommender, orders)))), "|", flush=True
        )
    print_speed(recommender, orders[0])


if __name__ == "__main__":
    main()
