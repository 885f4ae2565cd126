"""Rows as a `datasets.Dataset`. Nothing else in this package needs TRL to be installed."""

from typing import TYPE_CHECKING, Any

from tutorium.support.checks import require_extra

if TYPE_CHECKING:
    from datasets import Dataset


def as_dataset(rows: list[dict[str, Any]]) -> "Dataset":
    require_extra("trl", "datasets")
    from datasets import Dataset

    return Dataset.from_list(rows)
