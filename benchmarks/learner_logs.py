"""Synthetic learner logs shaped like the public ones, from students who are not the simulator's.

None of these generators shares an equation with `tutorium.student`.

python -m benchmarks.learner_logs NAME ROWS OUT.csv
"""

import math
import sys
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

COLUMNS = ["student", "skill", "item", "correct", "timestamp"]
Row = tuple[int, str, str, int, int]
DAY = 86_400


def _sigmoid(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


def skill_builder(random: np.random.Generator) -> Iterator[Row]:
    """Like ASSISTments: a skill is known or not, answers are guessed and slipped, students give up
    for a while, and a set ends at three right in a row. Items come from templates."""
    skills, items_a_skill = 110, 160
    known_at_first, learning = random.normal(0.3, 1.0, skills), random.beta(2, 14, skills)
    templates = random.normal(0, 1, (skills, 8)) * random.uniform(0.2, 0.9, (skills, 1))
    easiness = np.repeat(templates, 20, axis=1) + random.normal(0, 0.35, (skills, items_a_skill))
    popularity = random.lognormal(0, 1.1, skills)
    for student in range(10**9):
        ability, clock, idle = random.normal(), int(random.integers(200 * DAY)), False
        known: dict[int, bool] = {}
        for _ in range(1 + int(random.lognormal(1.5, 1.2))):
            skill = int(random.choice(skills, p=popularity / popularity.sum()))
            ability += random.normal(0, 0.1)
            clock += int(random.exponential(4 * DAY))
            if skill not in known or random.random() < 0.3:
                known[skill] = random.random() < _sigmoid(known_at_first[skill] + 1.1 * ability)
            streak = 0
            for item in random.permutation(items_a_skill)[: random.geometric(0.04)]:
                idle = random.random() < (0.85 if idle else 0.01 * math.exp(-0.7 * ability))
                log_odds = (1.6 if known[skill] else -0.9) + 0.3 * ability - 2.5 * idle
                correct = random.random() < _sigmoid(log_odds + easiness[skill, item])
                second = f"~~s{(skill + 1) % skills}" if skill % 3 == 0 and item < 60 else ""
                clock += int(random.lognormal(3.6, 0.8)) + 1
                yield student, f"s{skill}{second}", f"q{skill}.{item}", int(correct), clock
                known[skill] |= random.random() < learning[skill]
                if (streak := (streak + 1) * correct) == 3:
                    break


def cognitive_tutor(random: np.random.Generator) -> Iterator[Row]:
    """Like a DataShop algebra log: long histories through ordered units, problems of several steps,
    steps with several skills, most items rare, power-law practice and forgetting, good and bad
    days, and mastery-based promotion."""
    units, skills_a_unit, problems, steps = 26, 10, 420, 6
    skills = units * skills_a_unit
    easiness, slope = random.normal(1.0, 1.1, skills), random.gamma(2, 0.2, skills)
    loading = random.uniform(0.3, 0.9, skills)
    step_skills = random.integers(skills_a_unit, size=(units, problems, steps, 2))
    step_skills[..., 1] = (step_skills[..., 0] + 1) % skills_a_unit
    paired = random.random((units, problems, steps)) < 0.25
    item_easiness = random.normal(0, 0.9, paired.shape) + random.normal(
        0, 0.4, (units, problems, 1)
    )
    popularity = 1 / (np.arange(problems) + 8.0)
    for student in range(10**9):
        ability, speed = random.normal(), random.lognormal(0, 0.3)
        own, practice, last = random.normal(0, 0.6, skills), np.zeros(skills), np.zeros(skills)
        clock, mood, first = 0, 0.0, int(random.integers(units))
        seen: dict[tuple[int, int, int], int] = {}
        for unit in range(first, min(first + int(random.integers(2, 14)), units)):
            recent = 0.5
            for count in range(45):
                if count > 7 and recent > 0.85:
                    break
                if random.random() < 0.15:
                    clock, mood = clock + int(random.lognormal(12, 1)), random.normal(0, 0.4)
                problem = int(random.choice(problems, p=popularity / popularity.sum()))
                muddle = random.normal(0, 0.5)
                for step in range(steps):
                    item = (unit, problem, step)
                    used = unit * skills_a_unit + step_skills[item][: 1 + paired[item]]
                    clock += int(random.lognormal(2.7, 0.9)) + 1
                    parts = [
                        easiness[k] + own[k] + loading[k] * ability
                        + speed * slope[k] * math.log1p(practice[k])
                        - 0.25 * (practice[k] > 0) * math.log1p((clock - last[k]) / DAY)
                        for k in used
                    ]  # fmt: skip
                    log_odds = min(parts) + item_easiness[item] + mood + muddle
                    chance = 0.03 + 0.95 * _sigmoid(log_odds + 0.5 * (item in seen))
                    correct = int(random.random() < chance)
                    names = "~~".join(f"k{k}" for k in used)
                    yield student, names, f"p{unit}.{problem}.{step}", correct, clock
                    practice[used] += 1
                    last[used], seen[item] = clock, correct
                    recent += 0.12 * (correct - recent)


def online_course(random: np.random.Generator) -> Iterator[Row]:
    """Like a DataShop statics log: everyone works through the same pages in order and skips some,
    ability drifts, answers on one page go together, and items discriminate unequally."""
    pages, items_a_page = 200, 6
    skill_of_page = np.arange(pages) // 2 + random.integers(-2, 3, pages).clip(0)
    easiness = random.normal(1.5, 1.1, (pages, items_a_page)) + random.normal(0, 0.5, (pages, 1))
    discrimination = random.lognormal(0, 0.35, easiness.shape)
    for student in range(10**9):
        ability, drift, own = random.normal(0, 0.7), 0.0, random.normal(0, 0.4, pages)
        diligence, clock = random.beta(3, 1.5), int(random.integers(7 * DAY))
        for page in range(min(int(random.exponential(400)) + 2, pages)):
            drift = 0.95 * drift + random.normal(0, 0.13)
            clock += int(random.lognormal(8, 2))
            if random.random() > diligence:
                continue
            skill, grasp = skill_of_page[page], random.normal(0, 0.6)
            for item in range(items_a_page):
                level = discrimination[page, item] * (ability + drift + own[skill] + grasp)
                correct = int(random.random() < _sigmoid(level + easiness[page, item]))
                clock += int(random.lognormal(3, 1)) + 1
                yield student, f"m{skill}", f"e{page}.{item}", correct, clock


def count_model(random: np.random.Generator) -> Iterator[Row]:
    """Drawn from the best logistic regression's own equation, which makes it the hardest peer.
    As in vocabulary drills, students meet the same items again and again."""
    skills, items_a_skill = 200, 10
    easiness = random.normal(0.3, 0.7, (skills, 1)) + random.normal(0, 0.8, (skills, items_a_skill))
    wins, tries = random.normal(0.9, 0.3, skills), random.normal(-0.5, 0.2, skills)
    for student in range(10**9):
        by_skill, by_item = np.zeros((skills, 2)), np.zeros((skills, items_a_skill, 2))
        total, deck = np.zeros(2), random.choice(skills, int(random.integers(3, 25)))
        for turn in range(int(random.lognormal(5, 0.8)) + 5):
            skill, item = random.choice(deck), random.integers(items_a_skill)
            log_odds = easiness[skill, item] + np.log1p(total) @ (1.0, -0.9)
            log_odds += np.log1p(by_skill[skill]) @ (wins[skill], tries[skill])
            log_odds += np.log1p(by_item[skill, item]) @ (0.9, -0.3)
            correct = int(random.random() < _sigmoid(log_odds))
            yield student, f"w{skill}", f"c{skill}.{item}", correct, 20 * turn
            for counts in (total, by_skill[skill], by_item[skill, item]):
                counts += (correct, 1)


GENERATORS: dict[str, Callable[[np.random.Generator], Iterator[Row]]] = {
    "skill builder": skill_builder,
    "cognitive tutor": cognitive_tutor,
    "online course": online_course,
    "count model": count_model,
}


def synthetic_log(name: str, rows: int, seed: int = 0) -> pd.DataFrame:
    source = GENERATORS[name](np.random.default_rng(seed))
    return pd.DataFrame([next(source) for _ in range(rows)], columns=COLUMNS)


if __name__ == "__main__":
    name, rows, out = sys.argv[1:]
    synthetic_log(name, int(rows)).to_csv(out, index=False)
