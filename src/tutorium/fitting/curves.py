"""Real learning curves, beside those of simulated students who follow the real schedules."""

from typing import Any

import numpy as np
import pandas as pd

from tutorium.fitting.model import Model
from tutorium.fitting.stages import ACTIVITY, STRATEGY
from tutorium.fitting.sweep import Numbers
from tutorium.student import Population, formulas
from tutorium.student.state import CORRECT
from tutorium.tutoring import Batch, Scenario
from tutorium.tutoring.actions import Codes, encode

OPPORTUNITIES = 20
FEWEST_ANSWERS = 20
TOPICS_SHOWN = 6
LONGEST_SCHEDULE = 1_500
MOST_SIMULATED = 3_000
MOST_TOPIC_STATES = 600_000
LONGEST_STREAK = 5


def simulate_answers(population: Population, codes: Codes, seed: int = 0) -> Numbers:
    """The simulator's answers to `codes[student, step]`, each student drawn anew."""
    # This task never ends early.
    scenario = Scenario("hidden_student", students=population, max_steps=codes.shape[1])
    batch = Batch(scenario, len(codes), threads=1)
    batch.reset(np.arange(len(codes), dtype=np.uint64) + np.uint64(seed * len(codes)))
    answers = np.empty(codes.shape, np.int64)
    for step, column in enumerate(np.ascontiguousarray(codes.T)):
        batch.apply(column, observe=False)
        answers[:, step] = batch.state.students.vitals[CORRECT, : len(codes)]
    return answers


def learning_curves(model: Model) -> dict[str, Any]:
    """The share of right answers by earlier practice, in all topics and in the most practised."""
    practices = _practices(model)
    real = _with_streaks(practices[practices["step"] < LONGEST_SCHEDULE])
    simulated = _with_streaks(_replay(model, real))
    last = real.groupby(["student", "topic"])["opportunity"].transform("max")
    real = real.assign(went_on=real["opportunity"] < last)
    real, simulated = (each[each["opportunity"] < OPPORTUNITIES] for each in (real, simulated))
    simulated = simulated.assign(weight=_survival(real, simulated))

    curves = {"all topics": _curve(real, simulated)}
    for topic in real["topic"].value_counts().index[:TOPICS_SHOWN]:
        curve = _curve(real[real["topic"] == topic], simulated[simulated["topic"] == topic])
        curves[str(model.topics[topic])] = curve
    points = pd.DataFrame(curves["all topics"])
    gap = None
    if len(points):
        gap = np.average((points["real"] - points["simulated"]).abs(), weights=points["answers"])
    return {"mean_gap": gap, "curves": {name: curve for name, curve in curves.items() if curve}}


def _practices(model: Model) -> pd.DataFrame:
    """A step for each topic of each answer."""
    histories, rows = model.training, model.training.row_of_link
    student = histories.student_of_row[rows]
    return pd.DataFrame(
        {
            "student": student,
            "step": np.arange(len(rows)) - np.searchsorted(student, student),
            "topic": histories.links["topic"],
            "opportunity": histories.links["opportunity"],
            "item": histories.item_of_row[rows],
            "correct": histories.rows["correct"][rows],
        }
    )


def _levels(model: Model, schedule: pd.DataFrame) -> Numbers:
    """For each practice, one of the two levels around its item: the nearer, the likelier."""
    if not model.catalogue.has_items:
        return np.full(len(schedule), formulas.MEDIUM)
    random = np.random.default_rng(0)
    levels = np.array([model.population.topics[str(t)].difficulties for t in model.topics])
    easy, medium, hard = levels[schedule["topic"]].T
    mean, variance = model.items.difficulties.at(schedule["item"].to_numpy())
    difficulty = random.normal(mean, np.sqrt(variance))
    bars = (random.uniform(easy, medium), random.uniform(medium, hard))
    chosen: Numbers = (difficulty > bars).sum(axis=0)
    return chosen


def _replay(model: Model, real: pd.DataFrame) -> pd.DataFrame:
    """New students take the real ones' schedules: each several times, or a sample of them."""
    population, students = model.population, model.training.students
    assert population.curriculum is not None
    count = min(MOST_SIMULATED, MOST_TOPIC_STATES // len(model.topics))
    # The students are in random order already.
    copies = pd.DataFrame({"twin": np.arange(count), "student": np.arange(count) % students})
    schedule = copies.merge(real, on="student").sort_values(["twin", "step"])
    numbers = np.array([population.curriculum.number(*topic) for topic in model.topics])
    places = (schedule["twin"].to_numpy(), schedule["step"].to_numpy())
    codes = np.zeros((count, places[1].max() + 1), np.int64)
    codes[places] = encode(numbers[schedule["topic"]], ACTIVITY, _levels(model, schedule), STRATEGY)
    return schedule.assign(student=places[0], correct=simulate_answers(population, codes)[places])


def _with_streaks(practices: pd.DataFrame) -> pd.DataFrame:
    """Add the right answers in a row that each practice completes."""
    practices = practices.sort_values(["student", "topic", "step"]).reset_index(drop=True)
    run = ((practices["opportunity"] == 0) | (practices["correct"] == 0)).cumsum()
    return practices.assign(
        streak=practices["correct"].groupby(run).cumsum().clip(0, LONGEST_STREAK)
    )


def _survival(real: pd.DataFrame, simulated: pd.DataFrame) -> pd.Series:
    """Weights that make simulated students leave a topic after a streak as real ones did.

    Where a topic ends at mastery, only weaker students reach its later practices.
    """
    staying = real.groupby(["opportunity", "streak"])["went_on"].agg(["sum", "count"])
    chance = ((staying["sum"] + 0.5) / (staying["count"] + 1)).rename("chance")
    stays = simulated.join(chance, on=["opportunity", "streak"])["chance"].fillna(0.5)
    return stays.groupby([simulated["student"], simulated["topic"]]).cumprod() / stays


def _curve(real: pd.DataFrame, simulated: pd.DataFrame) -> list[dict[str, Any]]:
    """Topics count in the simulated curve as often as they do in the real one."""
    cell = ["opportunity", "topic"]
    sums = simulated.assign(right=simulated["correct"] * simulated["weight"])
    sums = sums.groupby(cell)[["right", "weight"]].sum()
    both = real.join((sums["right"] / sums["weight"]).rename("simulated"), on=cell, how="inner")
    points = both.groupby("opportunity").agg(
        answers=("correct", "size"), real=("correct", "mean"), simulated=("simulated", "mean")
    )
    points = points[points["answers"] >= FEWEST_ANSWERS].reset_index()
    records: list[dict[str, Any]] = points.to_dict("records")
    return records
