import numpy as np

from tutorium.explanation.backends import integers
from tutorium.explanation.backends.graph import Graph

RNG = np.random.default_rng(0)
WEIGHT = RNG.normal(size=(32, 128)).astype(np.float32)
BIAS = RNG.normal(size=32).astype(np.float32)
VALUES = RNG.normal(size=(5, 128)).astype(np.float32)


def dense(values):
    graph = Graph()
    name = graph.input("values", np.float32, "tokens", 128)
    return graph.session(integers.IntegerLayers(graph).dense(name, WEIGHT, BIAS))(values=values)


def test_a_huge_channel_or_token_leaves_the_rest_their_precision():
    values = VALUES.copy()
    values[:, 7] *= 30
    values[0] *= 1000
    exact = values @ WEIGHT.T + BIAS
    errors = np.linalg.norm(dense(values) - exact, axis=1) / np.linalg.norm(exact, axis=1)
    assert errors.max() < 0.015


def test_processors_whose_signed_sums_overflow_get_the_same_result(monkeypatch):
    quickest = dense(VALUES)
    monkeypatch.setattr(integers, "signed_products_are_exact", lambda: False)
    np.testing.assert_allclose(dense(VALUES), quickest, atol=1e-5)
