import numpy as np
import pytest

from tutorium.explanation.backends import quantization
from tutorium.explanation.backends.kernels import rows
from tutorium.explanation.backends.kernels.compiling import FEATURES
from tutorium.explanation.backends.kernels.products import ZERO, matrix, vnni_product
from tutorium.explanation.backends.kernels.short_sums import short_sum_product

RNG = np.random.default_rng(0)
WEIGHT = RNG.normal(size=(128, 192)).astype(np.float32)
BIAS = RNG.normal(size=128).astype(np.float32)
VALUES = RNG.normal(size=(7, 192)).astype(np.float32)
PRODUCTS = [
    quantization.runtime_product,
    *([short_sum_product] if "+avx2" in FEATURES else []),
    *([vnni_product] if "+avx512vnni" in FEATURES else []),
]


def dense(values, weight=WEIGHT, bias=BIAS):
    out = np.zeros((len(values), len(weight)), np.float32)
    rows.add(quantization.IntegerLayer(weight, bias)(quantization.rounded(values)), out)
    return out


def test_a_huge_channel_or_token_leaves_the_rest_their_precision():
    values = VALUES.copy()
    values[:, 7] *= 30
    values[0] *= 1000
    values[1] = 0
    exact = values @ WEIGHT.T + BIAS
    errors = np.linalg.norm(dense(values) - exact, axis=1) / np.linalg.norm(exact, axis=1)
    assert errors.max() < 0.02


def test_the_largest_products_do_not_overflow():
    """After rotation, one channel fills all 64 with the largest integers that there are."""
    spike = np.eye(1, 64, dtype=np.float32)
    products = dense(spike.repeat(2, 0), spike.repeat(64, 0), np.zeros(64, np.float32))
    np.testing.assert_allclose(products, 1, atol=1e-5)


@pytest.mark.parametrize("product", PRODUCTS)
@pytest.mark.parametrize("tokens", [1, 6, 13])
def test_every_product_that_this_processor_runs_is_exact(product, tokens):
    """From small numbers to the largest, and with signs that agree, so that sums grow."""
    rng = np.random.default_rng(tokens)
    signs = rng.choice([-1, 1], 192)
    for size in (0.1, 0.4, 0.5, 0.55, 0.7, 1):
        for lowest in (-1, 0.99):
            left, weight = (
                np.rint(rng.uniform(lowest, 1, (count, 192)) * signs * size * limit).astype(int)
                * rng.choice([-1, 1], (count, 1))
                for count, limit in ((tokens, 127), (128, 64))
            )
            unsigned = matrix(tokens, 192, dtype=np.uint8)
            unsigned[:] = left + ZERO
            found = product(weight.astype(np.int8))(unsigned)
            np.testing.assert_array_equal(found, (left + ZERO) @ weight.T)
