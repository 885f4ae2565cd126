import json
import os
import stat

import pytest

from tutorium.errors import InputError
from tutorium.support.outputs import Kind, Outputs

ROWS = Kind.rows("a file of scores", lambda row: "score" in row or "error" in row)
OLD, NEW = '{"score": 1}\n', '{"score": 2}\n'


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.jsonl"


def write(path, text=NEW, **options):
    with Outputs(**options) as outputs:
        outputs.claim(path, ROWS).write_text(text)


@pytest.mark.parametrize("older", [None, "", OLD, f'{OLD}\n{OLD}{{"sco'])
def test_a_commands_own_file_is_replaced_and_nothing_else_is_left(out, older):
    if older is not None:
        out.write_text(older)
    write(out)
    assert (out.read_text(), list(out.parent.iterdir())) == (NEW, [out])


@pytest.mark.parametrize(
    "older", ["# Notes", '{"mine": 1}', f'{OLD}{{"mine": 1}}', f"{OLD}a note", "[1]\n", '{"sco']
)
def test_any_other_file_is_refused_by_name_unless_forced(out, older):
    out.write_text(older)
    with pytest.raises(InputError, match=r"out\.jsonl exists and is not a file of scores.*--force"):
        write(out)
    assert (out.read_text(), list(out.parent.iterdir())) == (older, [out])
    write(out, force=True)
    assert out.read_text() == NEW


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_is_never_an_output_under_any_name(out, link):
    out.write_text(OLD)
    link(out, other := out.with_name("other"))
    with pytest.raises(InputError, match="both an input and an output"):
        write(other, inputs=[None, out], force=True)


def test_two_outputs_cannot_share_a_file(out):
    with pytest.raises(InputError, match="two outputs"), Outputs() as outputs:
        for path in (out, f"{out.parent}/./{out.name}"):
            outputs.claim(path, ROWS)


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o444, 0o666])
def test_the_mode_stays_and_the_scratch_file_is_as_private(out, mode):
    out.write_text(OLD)
    out.chmod(mode)
    with Outputs() as outputs:
        assert outputs.claim(out, ROWS).stat().st_mode & 0o077 & ~mode == 0
    assert stat.S_IMODE(out.stat().st_mode) == mode


def test_a_second_run_is_refused_while_the_first_writes(out):
    out.with_name("link").symlink_to(out)
    with Outputs() as outputs:
        outputs.claim(out, ROWS).write_text(OLD)
        for path in (out, out.with_name("link"), out):
            with pytest.raises(InputError, match="another job is writing"):
                write(path, force=True)
    assert out.read_text() == OLD


def test_a_full_disk_replaces_none_of_a_runs_files(out, monkeypatch):
    paths, room = [out, out.with_name("second.jsonl")], [None]

    def sync(_):
        if not room:
            raise OSError(28, "No space left on device")
        room.pop()

    monkeypatch.setattr(os, "fsync", sync)
    with pytest.raises(OSError, match="No space"), Outputs() as outputs:
        for path in paths:
            path.write_text(OLD)
            outputs.claim(path, ROWS).write_text(NEW)
    assert [path.read_text() for path in sorted(out.parent.iterdir())] == [OLD, OLD]


def test_a_file_that_appears_during_the_run_is_kept_and_so_is_the_result(out):
    with pytest.raises(InputError, match="the result is in"), Outputs() as outputs:
        outputs.claim(out, ROWS).write_text(NEW)
        out.write_text("mine")
    assert {path.read_text() for path in out.parent.iterdir()} == {"mine", NEW}


def test_what_a_killed_run_left_is_cleared(out):
    with Outputs() as outputs:
        scratch = outputs.claim(out, ROWS)
    scratch.write_text("half")
    write(out)
    assert list(out.parent.iterdir()) == [out]


@pytest.mark.parametrize(("scores", "loses"), [([1, 2], False), ([2], True), ([], True)])
def test_an_incomplete_result_is_a_loss_only_if_it_lacks_a_good_row(out, scores, loses):
    out.write_text(f'{OLD}{{"error": "down"}}\n')
    with Outputs() as outputs:
        scratch = outputs.claim(out, ROWS)
        scratch.write_text("".join(json.dumps({"score": score}) + "\n" for score in scores))
        assert outputs.would_lose_rows(scratch) == loses
