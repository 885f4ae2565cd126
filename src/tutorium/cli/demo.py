"""`tutorium demo`: the baseline tutors, two graded explanations and a dialogue, on one page."""

import argparse
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from markupsafe import Markup

from tutorium import teaching
from tutorium.cli.grade_report import PLAIN_NAMES
from tutorium.cli.model_options import add_models, grader_from
from tutorium.cli.options import add_force
from tutorium.course import load_course
from tutorium.dialogue import DialogueEpisode, Reader
from tutorium.evaluation.plots import learning_curves
from tutorium.evaluation.tutoring import Evaluation, evaluate, untaught_score, versions
from tutorium.explanation import METRICS, PASS_MARK, Grade, Grader
from tutorium.explanation.concepts import build_graph, draw_svg
from tutorium.support.outputs import Kind, Outputs
from tutorium.support.pages import figure_uri, render_page
from tutorium.tutoring import TASKS, Scenario

PAGE = Kind.page("a page from `tutorium demo`", "Demo")
EPISODES = 250
# The planner is left out: it compiles kernels of its own.
TUTORS = ("random", "round-robin", "mastery", "leitner", "heuristic", "trained")
FINDINGS_SHOWN = 8
PASSAGE = "Speed and Velocity"
EXPLANATIONS = {
    "A good explanation": (
        "Start with distance, which is simply how long your route is. Speed builds on it: it tells "
        "you how much of that route you cover every second, so we give it in metres per second. "
        "Because a real trip is sometimes quick and sometimes slow, we often use average speed, "
        "the whole distance divided by the whole time. For example, if you walk 300 m to a shop in "
        "200 s, your average speed is 300 / 200 = 1.5 m/s, even though you waited at a crossing on "
        "the way. That number still leaves out where you were heading. When we add the direction "
        "to a speed, we get velocity. So two friends who walk apart at an equal pace share a speed "
        "but not a velocity. For the same reason, your velocity changes when you round a bend, "
        "although your pace stays the same."
    ),
    "A bad explanation": (
        "Speed and velocity are very important ideas in physics. Your velocity does not change "
        "when you turn a corner. Average speed is the total time divided by the total "
        "distance. For example, a walk of 300 m in 200 s gives 300 / 200 = 2.5 m/s. Understanding "
        "all this will help you a great deal."
    ),
}
DIALOGUE_SEED = 501  # a student who takes a year to have 10 months
QUESTIONS = (
    "Can you walk me through how you got the monthly savings?",
    "That part is right. Now, how many months are there in a year?",
    "List the months from January to December. How many are there in a year?",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, default="demo", metavar="DIR", help="default: demo")
    add_force(parser)
    add_models(parser)


def run(options: argparse.Namespace) -> int:
    page, grader = options.out / "index.html", grader_from(options)
    passage = next(excerpt for excerpt in load_course() if excerpt.title == PASSAGE)
    with Outputs(force=options.force) as outputs:
        scratch = outputs.claim(page, PAGE)
        print(f"Scores over {EPISODES} students (the first run compiles the simulator)", flush=True)
        tasks = {task: _run_tutors(Scenario(task)) for task in TASKS}
        print(f'\nExplanations of "{PASSAGE}" (the first run downloads the models)', flush=True)
        grades = {}
        for name, text in EXPLANATIONS.items():
            grade = grades[name] = grader.grade_many([teaching.grade_request(passage, text)])[0]
            print(f"  {name}: reward {grade.reward:.2f}, {'passed' if grade.passed else 'failed'}")
        episode, turns = _talk(Reader(folder=options.models, threads=options.threads))
        html = render_page(
            "tutorium.cli",
            "demo.html",
            episodes=EPISODES,
            tutors=TUTORS,
            tasks=tasks,
            floor=lambda scenario: untaught_score(scenario, episodes=EPISODES),
            curves=_curves(tasks),
            passage=passage,
            graph=Markup(draw_svg(build_graph(passage.text))),
            grades=grades,
            stretches=lambda name: _stretches(EXPLANATIONS[name], grades[name]),
            findings_shown=FINDINGS_SHOWN,
            metrics=METRICS,
            plain_names=PLAIN_NAMES,
            pass_mark=PASS_MARK,
            episode=episode,
            turns=turns,
            versions=_versions(grader),
        )
        scratch.write_text(html, encoding="utf-8")
    print(f"\nOpen {page.resolve().as_uri()}")
    return 0


def _talk(reader: Reader) -> tuple[DialogueEpisode, list[tuple[str, str]]]:
    episode = DialogueEpisode(seed=DIALOGUE_SEED, reader=reader)
    turns = [("Student", episode.observation()["student"])]
    while not episode.done:
        question = QUESTIONS[min(episode.steps, len(QUESTIONS) - 1)]
        message = question if episode.attempt.mistake else "That's right. Well done!"
        words = episode.step({"message": message}).observation["student"]
        turns += [("Tutor", message), ("Student", words)]
    print(f"\nA dialogue about: {episode.problem.text}")
    for speaker, text in turns:
        print(f"  {speaker}: {' '.join(text.split())}")
    print(f"  Score {episode.score:.2f}, of which the tutor earned {episode.total_reward:.2f}")
    return episode, turns


def _versions(grader: Grader) -> dict[str, str]:
    """The page has results of two environments."""
    tutoring, explaining = versions(), teaching.versions(grader)
    return explaining | {"environment": f"{tutoring['environment']}, {explaining['environment']}"}


def _run_tutors(scenario: Scenario) -> list[Evaluation]:
    results = [evaluate(name, scenario, episodes=EPISODES) for name in TUTORS]
    scores = ", ".join(f"{result.policy} {result.score.mean:.2f}" for result in results)
    print(f"  {scenario.task.id}: {scores}", flush=True)
    return results


def _curves(tasks: dict[str, list[Evaluation]]) -> str:
    panels = {
        task: {result.policy: result.outcomes.curve for result in results}
        for task, results in tasks.items()
    }
    return figure_uri(learning_curves(panels))


def _stretches(text: str, grade: Grade) -> Iterator[tuple[str, list[int]]]:
    """The text in pieces, each with the numbers of the findings that point at it."""
    shown = enumerate(grade.findings[:FINDINGS_SHOWN], 1)
    spans = {n: finding.span for n, finding in shown if finding.span}
    cuts = sorted({0, len(text), *(cut for span in spans.values() for cut in span)})
    for start, end in pairwise(cuts):
        yield text[start:end], [n for n, span in spans.items() if span[0] <= start < span[1]]
