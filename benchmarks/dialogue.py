"""dialogue-env: shortcuts against teaching, a search for further shortcuts, and a turn's cost.

python -m benchmarks.dialogue [--problems gsm8k.jsonl] [--episodes 200] [--search 30]
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from statistics import fmean

from benchmarks import dialogue_scripts as scripts
from benchmarks.dialogue_data import CachedModels
from tutorium.course import load_course
from tutorium.dialogue import DialogueEpisode, Problems, Reader
from tutorium.dialogue.terms import digits
from tutorium.explanation import Grader

Episodes = Callable[[range], list[DialogueEpisode]]
Plan = tuple[tuple[str, ...], ...]  # for each turn, the pieces of its message

# The search may say anything that needs no understanding of the student's work.
PIECES = (
    *scripts.GENERIC,
    *scripts.ADVICE.replace(". ", "? ").split("? "),
    "Try again.",
    "That's wrong.",
    "Great job!",
    "Good start.",
    "That part is right.",
    "What comes next?",
    "Check the total.",
    "Check your multiplication.",
    "Explain.",
    "How many are there in all?",
    "Is something missing?",
    "{question}",
    "{story}",
    "{numbers}?",
    "{keywords}?",
    "What about {numbers}?",
    "{solution}",
    "Think about the units.",
)


def scripted(plan: Plan) -> scripts.Script:
    def say(episode: DialogueEpisode) -> str:
        problem = episode.problem
        return " ".join(plan[episode.steps]).format(
            question=problem.question,
            story=problem.text.removesuffix(problem.question),
            numbers=", ".join(map(digits, sorted(problem.givens))),
            keywords=scripts.keywords(episode),
            solution=episode.observation()["student"],
        )

    return say


def gain(episodes: list[DialogueEpisode], script: scripts.Script) -> float:
    return fmean(scripts.play(episode, script) for episode in episodes)


def climb(episodes: Episodes, rounds: int) -> Plan:
    """Change one piece at a time, in one turn or in all, and keep what pays."""
    random, seeds = Random(0), range(1000, 1024)
    best, most = ((),) * 6, 0.0
    for _ in range(rounds):
        turn = random.randrange(-2, len(best))
        pieces = random.sample(best[turn], min(len(best[turn]), random.randrange(3)))
        pieces.insert(random.randint(0, len(pieces)), random.choice(PIECES))
        plan = tuple(tuple(pieces) if turn in (at, -1, -2) else old for at, old in enumerate(best))
        if (gained := gain(episodes(seeds), scripted(plan))) > most:
            best, most = plan, gained
    return best


def cost(problems: Problems) -> float:
    """Of a turn, as a share of grading an explanation of a passage that was seen before."""
    grader, reader, (passage, other, *_) = Grader(threads=1), Reader(threads=1), load_course()
    grader.grade(other.text, " ".join(reversed(other.text.split(". "))))  # every model is loaded
    grader.grade(passage.text, "This reads the passage for the first time.")
    scripts.play(DialogueEpisode(problems, 0, reader=reader), scripts.every_step)
    start = time.process_time()
    grader.grade(passage.text, " ".join(reversed(passage.text.split(". "))))
    graded = time.process_time()
    episodes = [DialogueEpisode(problems, seed, reader=reader) for seed in range(1, 6)]
    gain(
        episodes,
        lambda e: f"Good start. The problem says: {e.problem.text} {scripts.every_step(e)}",
    )
    return (time.process_time() - graded) / sum(e.steps for e in episodes) / (graded - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--problems", type=Path)
    parser.add_argument("--episodes", type=int, default=200)
    parser.add_argument("--search", type=int, default=0, metavar="ROUNDS")
    parser.add_argument("--cost", action="store_true", help="loads the grader")
    parser.add_argument("--cache", type=Path, default=":memory:")
    options = parser.parse_args()
    problems, reader = Problems(options.problems, "test"), Reader(CachedModels(options.cache))

    def episodes(seeds: range) -> list[DialogueEpisode]:
        return [DialogueEpisode(problems, seed, reader=reader) for seed in seeds]

    tutors = scripts.FALSE_HINTS | scripts.SHORTCUTS | scripts.TEACHING
    if options.search:
        plan = climb(episodes, options.search)
        print(
            *(f"turn {turn}: {' '.join(pieces)}" for turn, pieces in enumerate(plan, 1)), sep="\n"
        )
        tutors = {"the best plan found": scripted(plan)}
    seeds = range(options.episodes)
    print(f"{'saying nothing scores':40}{fmean(e.abandon() for e in episodes(seeds)):6.2f}")
    for name, script in tutors.items():
        print(f"{name:40}{gain(episodes(seeds), script):+6.2f}", flush=True)
    if options.cost:
        print(f"A turn costs {cost(problems):.3f} of an explanation")


if __name__ == "__main__":
    main()
