"""An environment's episodes as the rows of a `datasets.Dataset`."""

import atexit
import json
import os
import shutil
import tempfile
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any

from tutorium.core import Setup, find_environment
from tutorium.core.seeds import checked_seed
from tutorium.support.checks import require_extra, whole_number

if TYPE_CHECKING:
    from datasets import Dataset

EPISODES = 1000
MAX_ROWS = 10_000_000


def as_dataset(rows: list[dict[str, Any]]) -> "Dataset":
    require_extra("trl", "datasets")
    from datasets import Dataset

    return Dataset.from_list(rows)


def as_dataset_on_disk(rows: Iterable[dict[str, Any]], full_row: dict[str, Any]) -> "Dataset":
    """Mapped from a file that lasts as long as the process. `full_row` gives the columns' types."""
    require_extra("trl", "datasets")
    import pyarrow
    from datasets import Dataset

    folder = tempfile.mkdtemp(prefix="tutorium-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    path = f"{folder}/rows.arrow"
    schema = pyarrow.Table.from_pylist([full_row]).schema
    remaining = iter(rows)
    with pyarrow.ipc.new_stream(path, schema) as file:
        while batch := list(islice(remaining, 500)):
            file.write_table(pyarrow.Table.from_pylist(batch, schema))
    return Dataset.from_file(path)


def episode_dataset(
    environment: str, episodes: int = EPISODES, *, seed: int | None = None, **choices: Any
) -> "Dataset":
    """For a `ToolEnv`: row `i` has the seed `seed + i`, by default among the training seeds.

    Each row carries the `choices`, so the datasets of several tasks can be concatenated.
    """
    spelled = json.dumps(choices, default=os.fspath)
    setup = setup_of(environment, spelled)
    seeds = setup.seeds("train")
    first = seeds.start if seed is None else checked_seed(seed)
    how_to_play = (
        f"Call {' and then '.join(setup.environment.actions)} in each turn, until the episode is "
        "over. Turns that you leave unused pass untaught."
    )
    prompt = [
        {"role": "system", "content": f"{setup.environment.rules(setup.start(0))}\n{how_to_play}"},
        {"role": "user", "content": ""},  # TRL appends what `reset` returns
    ]
    rows = range(whole_number("episodes", episodes, 1, MAX_ROWS))
    return as_dataset([{"prompt": prompt, "seed": first + row, "choices": spelled} for row in rows])


@lru_cache(maxsize=64)
def setup_of(environment: str, choices: str) -> Setup:
    return Setup(find_environment(environment), "train", **json.loads(choices))
