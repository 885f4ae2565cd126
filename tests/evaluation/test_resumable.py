import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutorium.errors import InputError
from tutorium.evaluation.resumable import resumable

JOB = {"input": "abc", "sizes": (1, 2)}
ROWS = [{"id": number, "text": "é\u2028\ud83d\n"} for number in range(5)]


def write(path, job=JOB, *, stop_at=None, restart=False):
    """Returns the number of rows that were there already."""
    with resumable(path, job, restart=restart) as rows:
        found = rows.done
        for row in ROWS[found:]:
            if rows.done == stop_at:
                raise KeyboardInterrupt
            rows.append(row)
        assert list(rows.written()) == ROWS
    return found


def interrupt(path, stop_at):
    with pytest.raises(KeyboardInterrupt):
        write(path, stop_at=stop_at)


@given(st.integers(0, 200), st.sampled_from([b"", b"\0\0\0\n"]))
def test_a_file_cut_at_any_byte_is_continued_to_the_same_result(length, debris):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "out.jsonl")
        interrupt(path, 4)
        kept = path.read_bytes()[:length]
        path.write_bytes(kept + debris)
        assert write(path) == kept.count(b"\n")
        assert [json.loads(line) for line in path.read_text().splitlines()] == ROWS
        assert list(Path(folder).iterdir()) == [path]


def test_another_job_neither_continues_nor_destroys_an_unfinished_file(tmp_path):
    path, other = tmp_path / "out.jsonl", JOB | {"input": "xyz"}
    interrupt(path, 2)
    before = path.read_bytes()
    with pytest.raises(InputError, match=r"different: input\).*--restart"):
        write(path, other)
    assert path.read_bytes() == before
    assert write(path, other, restart=True) == 0


def test_a_finished_file_is_replaced_but_only_once_there_is_a_new_row(tmp_path):
    path = tmp_path / "out.jsonl"
    path.write_text('{"id": "old"}\n')
    interrupt(path, 0)
    assert path.read_text() == '{"id": "old"}\n'
    assert write(path) == 0


def test_a_deleted_file_starts_again(tmp_path):
    path = tmp_path / "new folder/out.jsonl"
    interrupt(path, 2)
    path.unlink()
    assert write(path, {"input": "another"}) == 0


def test_two_jobs_cannot_write_one_file(tmp_path):
    path = tmp_path / "out.jsonl"
    with resumable(path, JOB):
        for _ in range(2):
            with pytest.raises(InputError, match="another job is writing"):
                write(path)


def test_a_path_that_cannot_be_written_is_refused_before_any_work(tmp_path):
    (tmp_path / "file").touch()
    for path in (tmp_path, tmp_path / "file/out.jsonl"):
        with pytest.raises(InputError, match="cannot write"), resumable(path, JOB):
            pytest.fail("the job began")
