"""`tutorium export`: write a task's episodes as the Parquet files that verl and SkyRL read."""

import argparse
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from tutorium.cli import options as shared
from tutorium.cli import tasks
from tutorium.core.seeds import Purpose
from tutorium.core.spec import AnyEnvironment
from tutorium.core.wire import Json
from tutorium.integrations.episodes import episode_rows
from tutorium.student.population import PRESETS
from tutorium.support.checks import require_extra, whole_number
from tutorium.support.outputs import Kind, Outputs

MAX_EPISODES = 1_000_000  # so the test seeds end before the training seeds start
_MARK = b"tutorium.episodes"
_ROWS_AT_ONCE = 500


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--task", required=True, metavar="ID", help=", ".join(tasks.specs()))
    parser.add_argument(
        "--out", required=True, metavar="FOLDER", help="for train.parquet and test.parquet"
    )
    parser.add_argument(
        "--episodes", type=int, metavar="N", help="default: 1,000, or one a passage or problem"
    )
    parser.add_argument(
        "--test-episodes", type=int, metavar="N", help="default: 250, or likewise; 0 for no file"
    )
    shared.add_force(parser)
    shared.add_json(parser)
    tasks.add_choices(parser)


def run(options: argparse.Namespace) -> int:
    require_extra("data", "pyarrow")
    spec, chosen = tasks.chosen(options)
    files = _files(spec, chosen)
    choices = {name: value for name, value in (chosen | files).items() if value is not None}
    counts: dict[Purpose, int | None] = {"train": options.episodes, "test": options.test_episodes}
    if options.episodes is not None:
        whole_number("--episodes", options.episodes, 1, MAX_EPISODES)
    whole_number("--test-episodes", options.test_episodes or 0, 0, MAX_EPISODES)
    if counts["test"] == 0:
        del counts["test"]

    Path(options.out).mkdir(parents=True, exist_ok=True)
    written: dict[str, Json] = {}
    with Outputs(inputs=files.values(), force=options.force) as outputs:
        for purpose, count in counts.items():
            path = Path(options.out, f"{purpose}.parquet")
            scratch = outputs.claim(path, EPISODES)
            rows = _write(scratch, episode_rows(spec.id, purpose, count, choices))
            written[purpose] = {"path": str(path), "episodes": rows}
            choices.pop("split", None)  # it is for training; the test file stays held out
    if options.json:
        shared.print_json({"environment": spec.id, **written})
    else:
        for file in written.values():
            print(f"Wrote {file['episodes']:,} episodes of {spec.id} to {file['path']}.")
    return 0


def _files(spec: type[AnyEnvironment], choices: Json) -> dict[str, str]:
    """The choices that are paths, made absolute, since workers run in other folders."""
    found = {}
    for name, field in spec.options.model_fields.items():
        kind, value = shared.flag_of(field).metavar, choices.get(name)
        is_preset = kind.startswith("NAME") and value in PRESETS
        if value and kind.endswith(("FILE", "FOLDER")) and not is_preset and Path(value).exists():
            found[name] = str(Path(value).absolute())
    return found


def _write(path: Path, rows: Iterator[Json]) -> int:
    import pyarrow
    from pyarrow import parquet

    table = pyarrow.Table.from_pylist([next(rows)], metadata={_MARK: b"1"})
    count = 0
    with parquet.ParquetWriter(path, table.schema) as file:
        while table.num_rows:
            file.write_table(table)
            count += table.num_rows
            table = pyarrow.Table.from_pylist(list(islice(rows, _ROWS_AT_ONCE)), table.schema)
    return count


def _is_exported(path: Path) -> bool:
    import pyarrow
    from pyarrow import parquet

    try:
        return _MARK in (parquet.read_schema(path).metadata or {})
    except pyarrow.ArrowException:
        return False


EPISODES = Kind("a file from `tutorium export`", _is_exported)
