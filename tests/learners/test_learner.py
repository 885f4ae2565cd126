from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from benchmarks.best_regression import split
from benchmarks.fit_recovery import KNOWN, STEP_SECONDS, simulated_log
from benchmarks.learner_logs import synthetic_log
from tests.learners.classes import STUDENTS
from tutorium.errors import InputError
from tutorium.fitting import fit
from tutorium.fitting.stages import ACTIVITY, STRATEGY
from tutorium.learners import Recommender
from tutorium.student import Population
from tutorium.student.population import FittedItem
from tutorium.student.state import CORRECT
from tutorium.tutoring import Batch, Scenario
from tutorium.tutoring.actions import encode

MONDAY = datetime(2025, 3, 3, tzinfo=UTC)
LOGS = {
    "several skills, new items": lambda: synthetic_log("skill builder", 1_500),
    "forgetting": lambda: simulated_log(Population(memory=15), 30, 50).assign(
        timestamp=lambda log: log["timestamp"] ** 1.2 // STEP_SECONDS
    ),
    "no items, no times": lambda: simulated_log(KNOWN["never forgets"], 15, 30).drop(
        columns=["item", "timestamp"]
    ),
}


@pytest.mark.parametrize("kind", LOGS)
def test_a_saved_file_gives_the_probabilities_of_the_fit(tmp_path, kind):
    train, test = split(LOGS[kind]())
    test = test.reset_index(drop=True)
    test.loc[7:9, "skill"] = "never fitted"
    for name, half in (("train.csv", train), ("test.csv", test)):
        half.to_csv(tmp_path / name, index=False)
    result = fit(tmp_path / "train.csv", test=tmp_path / "test.csv")
    result.save(tmp_path / "students.json")
    assert result.population.memory or kind != "forgetting"

    recommender, chances = Recommender(tmp_path / "students.json"), []
    from_log = recommender.read_log(tmp_path / "test.csv")
    for name, rows in test.groupby("student", sort=False):
        learner = recommender.learner()
        for row in rows.to_dict("records"):
            item, skills, time = row.get("item"), row["skill"].split("~~"), row.get("timestamp")
            chances.append(learner.probability_correct(item, skill=skills, now=time))
            learner.record(item, row["correct"], skill=skills, time=time)
        assert from_log[str(name)].masteries(time) == learner.masteries(time)
    assert chances == pytest.approx(result.predictions, abs=1e-9)


def test_the_intervals_hold_the_true_mastery_of_simulated_students():
    known = KNOWN["like real students"].model_copy(update={"curriculum": STUDENTS.curriculum})
    skills, size = [topic.topic for topic in known.curriculum.topics], 200
    items = [FittedItem(name=skill, skills=[skill], variance=0.5**9) for skill in skills]
    recommender = Recommender(known.model_copy(update={"items": tuple(items)}))
    learners = [recommender.learner() for _ in range(size)]
    batch = Batch(Scenario("hidden_student", students=known, max_steps=30), size)
    batch.reset(range(size))
    for topics in np.random.default_rng(0).integers(len(skills), size=(30, size)):
        batch.step(encode(topics, ACTIVITY, 1, STRATEGY))
        answers = batch.state.students.vitals[CORRECT]
        for learner, topic, correct in zip(learners, topics, answers, strict=False):
            learner.record(skills[topic], correct)
    _, lows, highs = np.array([list(each.masteries().values()) for each in learners]).T
    assert 0.9 < np.mean((lows < batch.masteries.T) & (highs > batch.masteries.T)) < 0.99


def test_real_time_counts_for_forgetting():
    learner = Recommender(STUDENTS).learner()
    for minute in range(6):
        learner.record(f"ratios {minute % 3}", True, time=MONDAY + timedelta(minutes=minute))
    today, later = (learner.masteries(MONDAY + timedelta(days=d))["ratios"] for d in (0.1, 60))
    assert learner.masteries()["ratios"].estimate <= later.estimate < today.estimate - 0.1
    assert learner.masteries("2025-03-03T03:24:00+01:00")["ratios"] == pytest.approx(today)


def test_an_answer_narrows_its_skill_and_sways_the_others():
    learner = Recommender(STUDENTS).learner()
    before = learner.masteries()
    for item in ("ratios 1", "ratios 2", "ratios 2"):
        learner.record(item, True)
    after = learner.masteries()
    assert after["ratios"].high - after["ratios"].low < before["ratios"].high - before["ratios"].low
    assert after["angles"].estimate > before["angles"].estimate


def test_a_new_item_counts_for_its_skill_and_without_one_is_set_aside():
    learner = Recommender(STUDENTS).learner()
    before = learner.masteries()
    learner.record("homework", True)
    assert (learner.masteries(), learner.unplaced) == (before, ["homework"])
    learner.record("homework", True, skill="RATIOS")
    learner.record("essay", False, skill="Poetry")
    assert learner.masteries()["ratios"].estimate > before["ratios"].estimate
    assert "poetry" in learner.masteries()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"item": "ratios 0", "correct": "no"}, "correct must be true or false"),
        ({"item": "ratios 0", "correct": 0.5}, "correct must be true or false"),
        ({"item": None, "correct": True}, "name an item, a skill or both"),
        ({"item": "ratios 0", "correct": True, "time": "soon"}, "'soon' is no time"),
        ({"item": "ratios 0", "correct": True, "time": float("nan")}, "is no time"),
        ({"item": "ratios 0", "correct": True, "time": 1.7e12}, "seconds since 1970"),
    ],
)
def test_a_bad_answer_is_refused_and_changes_nothing(arguments, cause):
    learner = Recommender(STUDENTS).learner()
    with pytest.raises(InputError, match=cause):
        learner.record(**arguments)
    assert not learner.history
