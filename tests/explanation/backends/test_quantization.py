import numpy as np
import pytest

from tutorium.explanation.backends import quantization
from tutorium.explanation.backends.kernels import rows

RNG = np.random.default_rng(0)
WEIGHT = RNG.normal(size=(128, 192)).astype(np.float32)
BIAS = RNG.normal(size=128).astype(np.float32)
VALUES = RNG.normal(size=(7, 192)).astype(np.float32)


def dense(values, weight=WEIGHT, bias=BIAS):
    out = np.zeros((len(values), len(weight)), np.float32)
    rows.add(quantization.IntegerLayer(weight, bias)(quantization.rounded(values)), out)
    return out


@pytest.fixture(params=[quantization._OWN_PRODUCT, False], ids=["usual", "runtime"])
def each_product(request, monkeypatch):
    monkeypatch.setattr(quantization, "_OWN_PRODUCT", request.param)


def test_a_huge_channel_or_token_leaves_the_rest_their_precision():
    values = VALUES.copy()
    values[:, 7] *= 30
    values[0] *= 1000
    values[1] = 0
    exact = values @ WEIGHT.T + BIAS
    errors = np.linalg.norm(dense(values) - exact, axis=1) / np.linalg.norm(exact, axis=1)
    assert errors.max() < 0.02


@pytest.mark.usefixtures("each_product")
def test_the_largest_products_do_not_overflow():
    """After rotation, one channel fills all 64 with the largest integers that there are."""
    spike = np.eye(1, 64, dtype=np.float32)
    products = dense(spike.repeat(2, 0), spike.repeat(64, 0), np.zeros(64, np.float32))
    np.testing.assert_allclose(products, 1, atol=1e-5)


def test_onnx_runtime_gives_the_same_bits_as_our_own_product(monkeypatch):
    usual = dense(VALUES)
    monkeypatch.setattr(quantization, "_OWN_PRODUCT", False)
    np.testing.assert_array_equal(dense(VALUES), usual)
