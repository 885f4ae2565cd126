import numpy as np
import pytest

from tutorium.dialogue.reader.weights import forest


def test_the_stored_forest_predicts_what_the_fitted_one_does():
    ensemble = pytest.importorskip("sklearn.ensemble")
    from scripts.fit_ratings import full_trees

    random = np.random.default_rng(0)
    known, goals, unknown = random.random((80, 5)), random.random((80, 3)), random.random((30, 5))
    trees = ensemble.ExtraTreesRegressor(4, max_depth=5, min_samples_leaf=6, random_state=0)
    stored = full_trees(trees.fit(known, goals))
    assert np.allclose([forest(*stored, row) for row in unknown], trees.predict(unknown))
