import numba
import numpy as np
import pytest

from tutorium.student.columns import column
from tutorium.student.exp_log import exp, log
from tutorium.student.lanes import LANES, group_at, holds_for, where
from tutorium.student.state import block_shape, by_student


def test_lanes_give_the_bits_that_single_numbers_give():
    @numba.njit
    def work(numbers, counts, out, who):
        x, n, rows = numbers[who], counts[who], column(out, who)
        rows[0] = exp(-x) + log(abs(x))
        rows[1] = min(max(x, -1), n) / 3 - (x <= n) * 0.1
        rows[2] = where((n >> 1 == -1) | (x > 2.0), n * n, x)

    @numba.njit
    def both_ways(numbers, counts, together, alone):
        work(numbers, counts, together, group_at(0))
        for who in range(LANES):
            work(numbers, counts, alone, who)

    random, (together, alone) = np.random.default_rng(0), np.zeros((2, 3, LANES))
    for _ in range(100):
        numbers, counts = random.normal(0, 3, LANES), random.integers(-4, 5, LANES, np.int16)
        both_ways(numbers, counts, together, alone)
        assert together.tobytes() == alone.tobytes()
        assert alone[0] == pytest.approx(np.exp(-numbers) + np.log(abs(numbers)))


def test_each_student_of_a_group_reaches_a_row_of_their_own():
    @numba.njit
    def mark(blocks, rows):
        who = group_at(LANES)
        column(blocks, who)[rows[who]] += 1.0
        return holds_for(rows[who] == 0)

    blocks, rows = np.zeros(block_shape(5, 3 * LANES)), np.arange(3 * LANES) % 5
    group, expected = np.arange(LANES, 2 * LANES), np.zeros((5, 3 * LANES))
    expected[rows[group], group] = 1.0
    assert mark(blocks, rows) == sum(1 << lane for lane in np.flatnonzero(rows[group] == 0))
    assert np.array_equal(by_student(blocks), expected)
