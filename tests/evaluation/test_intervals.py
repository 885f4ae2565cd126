import numpy as np
import pytest

from tutorium.evaluation.intervals import interval, t_quantile


@pytest.mark.parametrize(
    ("freedom", "tabled"), [(1, 12.706), (2, 4.303), (3, 3.182), (9, 2.262), (1000, 1.962)]
)
def test_quantiles_match_the_table(freedom, tabled):
    assert t_quantile(freedom) == pytest.approx(tabled, rel=0.002)


def test_intervals_cover_the_mean_95_times_in_100():
    samples = np.random.default_rng(0).normal(0.5, 0.05, (4000, 5))
    covered = [low <= 0.5 <= high for _, low, high in map(interval, samples)]
    assert np.mean(covered) == pytest.approx(0.95, abs=0.01)


def test_one_value_rules_nothing_out():
    assert interval([0.3]) == (0.3, 0.0, 1.0)
