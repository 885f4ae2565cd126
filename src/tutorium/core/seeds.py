"""A seed names an episode."""

import secrets
from typing import Literal

from tutorium.support.checks import whole_number

MAX_SEED = 2**64 - 1
Purpose = Literal["train", "test"]
# `tutorium eval` counts its seeds from 0, so the training seeds lie far from there.
SEEDS: dict[Purpose, range] = {"train": range(1_000_000, 1_001_000), "test": range(250)}

# A seed that we choose must survive JSON readers that hold every number as a double.
_CHOSEN_BITS = 53


def checked_seed(seed: object) -> int:
    return whole_number("seed", seed, 0, MAX_SEED)


def given_or_random(seed: int | None) -> int:
    return secrets.randbits(_CHOSEN_BITS) if seed is None else checked_seed(seed)
