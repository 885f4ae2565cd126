import numpy as np
import pandas as pd
import pytest

from benchmarks.best_regression import best_regression, split
from benchmarks.learner_logs import synthetic_log
from tutorium.fitting.holdout import predict_held_out
from tutorium.fitting.model import fit_model
from tutorium.fitting.scores import auc, score


@pytest.fixture(scope="module")
def halves():
    """Timed, with answers of several skills, and with test items that training lacks."""
    log = synthetic_log("skill builder", 3_000)
    return [half.reset_index(drop=True) for half in split(log)]


@pytest.fixture(scope="module")
def predict(halves, as_log):
    train = as_log(halves[0])
    model = fit_model(train, train.usable, "test", "fitting")

    def predict(frame):
        test = as_log(frame, like=train)
        return predict_held_out(model, train.usable, test.answers).chances[test.answer_of_row]

    return predict


def test_no_prediction_depends_on_its_own_answer_or_a_later_one(halves, predict):
    test = halves[1]
    turn, before = test.groupby("student").cumcount(), predict(test)
    for cut in (0, 3, 20):
        flipped = predict(test.assign(correct=test["correct"] ^ (turn >= cut)))
        assert (flipped[turn <= cut] == before[turn <= cut]).all()
        assert (flipped[turn == cut + 1] != before[turn == cut + 1]).all()
        assert (predict(test[turn <= cut]) == before[turn <= cut]).all()


def test_no_prediction_depends_on_another_test_student(halves, predict):
    test = halves[1]
    last = test["student"] == test["student"].iloc[-1]
    assert (predict(test[last]) == predict(test)[last]).all()


def test_predictions_come_in_the_order_of_the_file(halves, predict):
    shuffled = halves[1].sample(frac=1, random_state=0)
    assert (predict(shuffled) == predict(halves[1])[shuffled.index]).all()


def test_an_answer_listed_once_a_skill_does_not_predict_itself(halves, predict):
    test = halves[1]
    listed = test.assign(skill=test["skill"].str.split("~~")).explode("skill")
    assert len(listed) > len(test)
    assert (predict(listed) == predict(test)[listed.index]).all()


def test_a_training_students_earlier_answers_count_and_later_ones_do_not(halves, predict):
    row = halves[0][:1]
    stranger = predict(row.assign(student="new"))
    assert predict(row.assign(timestamp=row["timestamp"] - 1)) == stranger
    assert predict(row.assign(timestamp=row["timestamp"] + 1)) != stranger


def test_every_row_is_predicted_and_a_dropped_one_teaches_nothing(halves, predict):
    test = halves[1].astype(object)
    odd = pd.concat([test[:1]] * 4, ignore_index=True).assign(item=list("abcd"))
    for row, column in enumerate(["student", "skill", "correct", "timestamp"]):
        odd.loc[row, column] = ""
    new_skill = test[:1].assign(student="new", skill="never seen")
    chances = predict(pd.concat([odd, new_skill, test]))
    assert ((chances > 0) & (chances < 1)).all()
    assert (chances[5:] == predict(test)).all()


def test_the_fit_beats_pfa_and_keeps_up_with_the_best_regression_on_its_own_data(fitted):
    train, test = split(synthetic_log("count model", 15_000))
    scores = fitted(train, test).held_out
    assert scores["fitted"]["auc"] > scores["pfa"]["auc"] > 0.6
    peer = auc(test["correct"].to_numpy(), best_regression(train, test))
    assert scores["fitted"]["auc"] > peer - 0.01
    assert scores["fitted"]["calibration_error"] < 0.05


def test_scores_match_a_worked_example():
    scores = score(np.array([0.0, 1.0, 0.0, 1.0]), np.array([0.2, 0.5, 0.5, 0.9]))
    assert scores["auc"] == 3.5 / 4
    assert scores["log_loss"] == pytest.approx(-np.log(0.8 * 0.5 * 0.5 * 0.9) / 4)
    assert scores["calibration_error"] == pytest.approx((0.2 + 0.5 + 0.5 + 0.1) / 4)
