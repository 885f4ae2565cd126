"""Rows as a `datasets.Dataset`. Nothing else in this package needs TRL to be installed."""

from typing import TYPE_CHECKING, Any

from tutorium.support.checks import require_extra, whole_number
from tutorium.tutoring.batch import checked_seed

if TYPE_CHECKING:
    from datasets import Dataset

MAX_ROWS = 10_000_000


def as_dataset(rows: list[dict[str, Any]]) -> "Dataset":
    require_extra("trl", "datasets")
    from datasets import Dataset

    return Dataset.from_list(rows)


def seeded_episodes(system: str, seed: int, episodes: int, **columns: str) -> "Dataset":
    """For an `environment_factory`: row `i` has the seed `seed + i`, and all share the rest."""
    prompt = [
        {"role": "system", "content": system},
        {"role": "user", "content": ""},  # TRL appends what `reset` returns
    ]
    first, count = checked_seed(seed), whole_number("episodes", episodes, 1, MAX_ROWS)
    return as_dataset([{"prompt": prompt, "seed": first + row, **columns} for row in range(count)])
