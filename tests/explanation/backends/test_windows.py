import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutorium.explanation.backends import CONTRADICTION, ENTAILMENT
from tutorium.explanation.backends.tokens import judge_in_windows, windows


@given(st.integers(0, 400), st.integers(4, 60))
def test_windows_fit_and_hold_every_stretch_as_long_as_their_overlap(length, size):
    ids, overlap = list(range(length)), size // 4
    parts = windows(ids, size, overlap=overlap)
    assert max(map(len, parts)) <= size
    for start in ids:
        assert any({*ids[start : start + overlap + 1]} <= {*part} for part in parts)


@given(st.integers(0, 200), st.integers(0, 200))
def test_every_token_of_a_premise_meets_every_token_of_its_hypothesis(premise, hypothesis):
    seen = []

    def record(pairs):
        seen.extend(pairs)
        return np.zeros((len(pairs), 3), np.float32)

    verdicts = judge_in_windows([(list(range(premise)), list(range(hypothesis)))], 50, record)
    assert verdicts.shape == (1, 3)
    assert max(len(first) + len(second) for first, second in seen) <= 50
    met = {(a, b) for first, second in seen for a in first for b in second}
    assert len(met) == premise * hypothesis
    assert (len(seen) == 1) == (premise + hypothesis <= 50)


def test_the_telling_window_and_the_worst_part_decide():
    fact, true, false = 1, 2, 3

    def model(pairs):
        return np.array(
            [
                [0, 9, 0] if fact not in premise else [0, 0, 9] if false in claim else [9, 0, 0]
                for premise, claim in pairs
            ],
            np.float32,
        )

    premise = [0] * 100 + [fact]
    pairs = [(premise, [true] * 100), (premise, [true] * 100 + [false])]
    assert judge_in_windows(pairs, 20, model).argmax(axis=1).tolist() == [ENTAILMENT, CONTRADICTION]


def test_output_that_is_not_a_number_is_never_a_verdict():
    with pytest.raises(FloatingPointError):
        judge_in_windows([([1], [2])], 20, lambda _: np.full((1, 3), np.nan, np.float32))
