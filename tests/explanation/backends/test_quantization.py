import numpy as np

from tutorium.explanation.backends import quantization
from tutorium.explanation.backends.graph import Graph

RNG = np.random.default_rng(0)
WEIGHT = RNG.normal(size=(32, 128)).astype(np.float32)
BIAS = RNG.normal(size=32).astype(np.float32)
VALUES = RNG.normal(size=(5, 128)).astype(np.float32)


def dense(values):
    graph = Graph()
    name = graph.input("values", np.float32, "tokens", 128)
    return graph.session(quantization.IntegerLayers(graph).dense(name, WEIGHT, BIAS))(values=values)


def test_a_huge_channel_or_token_leaves_the_rest_their_precision():
    values = VALUES.copy()
    values[:, 7] *= 30
    values[0] *= 1000
    exact = values @ WEIGHT.T + BIAS
    errors = np.linalg.norm(dense(values) - exact, axis=1) / np.linalg.norm(exact, axis=1)
    assert errors.max() < 0.02


def test_the_largest_products_do_not_overflow():
    """After rotation, one channel fills all 64 with the largest integers that there are."""
    spike = np.eye(1, 64, dtype=np.float32)
    graph = Graph()
    name = graph.input("values", np.float32, "tokens", 64)
    layer = quantization.IntegerLayers(graph).dense(name, spike.repeat(64, 0), np.zeros(64, "f"))
    np.testing.assert_allclose(graph.session(layer)(values=spike.repeat(2, 0)), 1, atol=1e-5)
