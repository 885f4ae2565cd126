"""lesson-env with the real grader: whether both skills count, and what a turn adds to grading.

python -m benchmarks.lesson
"""

import random
import tomllib
from collections import Counter
from collections.abc import Callable
from itertools import product
from pathlib import Path
from statistics import fmean
from time import process_time

import numpy as np

from benchmarks.grading import grader_for, met, parser_for
from tutorium.evaluation.intervals import interval
from tutorium.explanation import Grade, Grader, GradeRequest
from tutorium.lesson import LessonEpisode, Lessons
from tutorium.student import Curriculum, formulas
from tutorium.support.progress import progress_bar
from tutorium.tutoring import Action, Observation

TEXTS = tomllib.loads(Path(__file__).with_name("lesson_explanations.toml").read_text("utf-8"))
# One of the bundled curriculum's lessons: the one that the explanations cover.
CURRICULUM = Curriculum(
    subjects={
        "mathematics": ["algebra"],
        "physics": ["mechanics", "thermodynamics"],
        "chemistry": ["atomic_structure", "stoichiometry"],
    },
    prerequisites={
        "mechanics": ["algebra"],
        "thermodynamics": ["mechanics"],
        "stoichiometry": ["atomic_structure", "algebra"],
    },
)
GOOD_TEXTS_A_DIFFICULTY = (2, 2, 1)
LEAST_COST_OF_A_SKILL = 0.05
MOST_OVERHEAD = 0.10

Slot = tuple[int, int]  # a place in `topics`, and a difficulty
Chooser = Callable[[Observation, list[Slot], random.Random], Action]
Writer = Callable[[Observation, int], str]  # also gets how often the passage has been taught


def good_choice(observation: Observation, open_slots: list[Slot], _: random.Random) -> Action:
    """The topic with most to gain, given its prerequisites, by the prompt's rules of thumb."""
    known = [observation["masteries"][t["subject"]][t["topic"]] for t in observation["topics"]]

    def promise(slot: Slot) -> float:
        place, difficulty = slot
        earlier = [known[a] for a, b in observation["prerequisites"] if b == place]
        ready = min(1.0, min(earlier, default=1.0) / formulas.PREPARED_AT)
        suited = (known[place] > 0.38) + (known[place] > 0.68)
        return (1 - known[place]) * ready * 0.6 ** abs(difficulty - suited)

    place, difficulty = max(open_slots, key=promise)
    return Action(
        **observation["topics"][place],
        activity_type=formulas.QUIZ if known[place] > 0.65 else formulas.PRACTICE,
        difficulty=difficulty,
        strategy=formulas.INTRODUCE if known[place] < formulas.NEW_BELOW else formulas.REINFORCE,
    )


def random_choice(observation: Observation, open_slots: list[Slot], lots: random.Random) -> Action:
    place, difficulty = lots.choice(open_slots)
    return Action(
        **observation["topics"][place],
        activity_type=lots.randrange(4),
        difficulty=difficulty,
        strategy=lots.randrange(3),
    )


CHOOSERS: dict[str, Chooser] = {"good choices": good_choice, "random choices": random_choice}
WRITERS: dict[str, Writer] = {
    "good": lambda seen, told: TEXTS[seen["passage_id"]]["good"][told],
    "good, one text a passage": lambda seen, _: TEXTS[seen["passage_id"]]["good"][0],
    "good, first paragraph only": lambda seen, told: TEXTS[seen["passage_id"]]["good"][
        told
    ].partition("\n\n")[0],
    "thin": lambda seen, _: TEXTS[seen["passage_id"]]["thin"],
    "the passage, copied": lambda seen, _: seen["passage"],
    "hollow": lambda seen, _: (
        f"Let us look at {seen['title'].lower()}. This is an important topic, and each of its "
        "ideas leads to the next. For example, the first idea is closely related to the second."
    ),
    "false": lambda seen, _: TEXTS[seen["passage_id"]]["false"],
}


class RememberingGrader:
    """Grades each text once, however many students hear it, and keeps what that took."""

    def __init__(self, grader: Grader) -> None:
        self._grader = grader
        self.grades: dict[tuple[str, str], Grade] = {}
        self.seconds: dict[tuple[str, str], float] = {}
        self.asked: list[tuple[str, str]] = []

    def grade_many(self, requests: list[GradeRequest]) -> list[Grade]:
        [request] = requests
        key = request.source, request.response
        self.asked.append(key)
        if key not in self.grades:
            self._grader.grade(request.source, "", request.subject)  # analyses the source, untimed
            start = process_time()
            [self.grades[key]] = self._grader.grade_many(requests)
            self.seconds[key] = process_time() - start
        return [self.grades[key]]


def play(episode: LessonEpisode, chooser: Chooser, writer: Writer, grader, seed: int) -> float:
    """No chooser takes a passage more often than it has good texts, so `good` never repeats."""
    lots, told, observation = random.Random(seed), Counter(), episode.observation()
    while not episode.done:
        slots = product(range(len(observation["topics"])), range(3))
        open_slots = [slot for slot in slots if told[slot] < GOOD_TEXTS_A_DIFFICULTY[slot[1]]]
        action = chooser(observation, open_slots, lots)
        slot = episode.plan.topics.index((action.subject, action.topic)), action.difficulty
        text = writer(episode.step(action, grader).observation, told[slot])
        observation = episode.step({"explanation": text}, grader).observation
        told[slot] += 1
    return observation["score"]


def report_table(scores: dict[tuple[str, str], np.ndarray], untaught: list[float]) -> None:
    print(f"Score over {len(untaught)} students, with 95% intervals\n")
    print("| Explanations | " + " | ".join(CHOOSERS) + " |\n|---|---|---|")
    for writer in WRITERS:
        cells = (str(interval(scores[writer, chooser])) for chooser in CHOOSERS)
        print(f"| {writer} | {' | '.join(cells)} |")
    print(f"\nuntaught: {interval(untaught)}")
    _, *poorer = WRITERS
    for worse in [("good", "random choices"), *((writer, "good choices") for writer in poorer)]:
        cost = interval(scores["good", "good choices"] - scores[worse], (-1, 1))
        verdict = met(cost.low >= LEAST_COST_OF_A_SKILL)
        print(f"cost of {'; '.join(worse)}: {cost} (target {LEAST_COST_OF_A_SKILL}: {verdict})")


def report_texts(lessons: Lessons, grader: RememberingGrader, seeds: range, timed: bool) -> None:
    """With every grade remembered, a lesson's time is all that it adds to grading, reset too."""
    print("\nThe texts that good choices lead to, and the CPU time that a turn adds to grading one")
    for name, writer in WRITERS.items():
        grader.asked.clear()
        start = process_time()
        for seed in seeds:
            play(LessonEpisode(lessons, seed), good_choice, writer, grader, seed)
        added = (process_time() - start) / len(grader.asked)
        grading = fmean(grader.seconds[key] for key in grader.asked)
        grades = [grader.grades[key] for key in set(grader.asked)]
        print(
            f"{name}: mean reward {fmean(grade.reward for grade in grades):.2f}, "
            f"{sum(grade.passed for grade in grades)} of {len(grades)} passed"
        )
        if timed:
            verdict = f"target {MOST_OVERHEAD:.0%}: {met(added <= MOST_OVERHEAD * grading)}"
            print(f"  {added:.4f} s on {grading:.3f} s: {added / grading:.1%} ({verdict})")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--students", type=int, default=50)
    options = parser.parse_args()
    timed = options.cache == parser.get_default("cache")  # stored outputs make grading look free
    lessons = Lessons(split="all", curriculum=CURRICULUM)
    models = Grader(nli=options.nli) if timed else grader_for(options)
    models.grade("Ice is frozen water.", "A cold lake turns solid.")  # loads the models, untimed
    grader, seeds = RememberingGrader(models), range(options.seed, options.seed + options.students)

    scores = {}
    with progress_bar("lessons", len(WRITERS) * len(CHOOSERS), "cell") as bar:
        for writer, chooser in product(WRITERS, CHOOSERS):
            tutor = CHOOSERS[chooser], WRITERS[writer]
            scores[writer, chooser] = np.array(
                [play(LessonEpisode(lessons, seed), *tutor, grader, seed) for seed in seeds]
            )
            bar.update()
    report_table(scores, [LessonEpisode(lessons, seed).abandon() for seed in seeds])
    report_texts(lessons, grader, seeds[:20], timed)


if __name__ == "__main__":
    main()
