import json
import os
import signal

import pytest

from tests.evaluation.batches import row, write_rows
from tutorium.cli import main
from tutorium.evaluation.grading import grade_file
from tutorium.explanation.backends import load_models
from tutorium.integrations.ray import cluster_map

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    rows = [*map(row, range(4)), "not JSON", row(5, subject="astrology"), row(7)]
    return write_rows(tmp_path_factory.mktemp("batch") / "in.jsonl", rows)


@pytest.fixture(scope="module")
def in_one_process(source):
    out = source.with_name("alone.jsonl")
    grade_file(source, out, models=load_models(nli="base"))
    return out.read_bytes()


def test_the_command_writes_the_bytes_of_one_process(
    cluster, source, in_one_process, tmp_path, capfd
):
    out = tmp_path / "out.jsonl"
    flags = ["--out", str(out), "--nli", "base", "--ray", cluster.address, "--json"]
    assert main(["grade", "--batch", str(source), *flags]) == 0
    assert out.read_bytes() == in_one_process
    assert json.loads(capfd.readouterr().out)["rows"] == 7


def test_a_killed_worker_loses_no_row_and_doubles_none(
    cluster, source, in_one_process, tmp_path, capfd
):
    out, died = tmp_path / "out.jsonl", tmp_path / "died"

    def with_one_death(function, tasks):
        def grade_and_die_once(entries):
            results = function(entries)
            if entries[0].id == 1 and not died.exists():
                died.touch()
                os.kill(os.getpid(), signal.SIGKILL)
            return results

        return spread(grade_and_die_once, tasks)

    with cluster_map(cluster.address) as spread:
        grade_file(source, out, models=load_models(nli="base"), map_tasks=with_one_death)
    assert died.exists()
    assert out.read_bytes() == in_one_process
    assert capfd.readouterr().out == "", "Ray's notice of the death would break --json"
