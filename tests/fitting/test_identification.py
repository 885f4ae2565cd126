import numpy as np
import pandas as pd
import pytest

from tutorium.fitting import identification


def weekly_quizzes(students=20, weeks=12):
    student, week, skill = np.indices((students, weeks, 2)).reshape(3, -1)
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "student": student,
            "skill": skill,
            "item": 2 * week + skill,
            "correct": random.integers(2, size=len(week)),
            "timestamp": week * 604_800 + skill * 60 + random.integers(50, size=len(week)),
        }
    )


def test_one_schedule_for_everyone_hides_forgetting_and_learning(fitted):
    result = fitted(weekly_quizzes())
    assert result.population.memory is None
    assert result.unidentified["memory"] == identification.SAME_SCHEDULE
    assert result.unidentified["learning_rate"] == identification.SAME_ORDER
    assert result.population.assumed == tuple(result.unidentified)


def test_a_log_without_times_or_items_assumes_what_they_would_show(fitted):
    result = fitted(weekly_quizzes().drop(columns=["item", "timestamp"]))
    assert (result.population.memory, result.population.step_seconds) == (None, None)
    assert result.unidentified["memory"] == identification.NO_TIMES
    assert result.unidentified["difficulties"] == identification.NO_ITEMS
    assert result.population.difficulties == (-1, 0, 1.5)


@pytest.mark.parametrize("rows", [1, 24])
def test_one_student_who_is_always_right_identifies_no_spread(fitted, rows):
    result = fitted(weekly_quizzes()[:rows].assign(correct=1))
    assert {"ability_spread", "learning_rate", "memory"} <= set(result.unidentified)
    assert result.predictions[0] > 0.5
    assert result.held_out["fitted"]["auc"] is None
