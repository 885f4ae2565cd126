import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutorium.errors import InputError, MissingExtraError
from tutorium.support.checks import require_extra
from tutorium.support.files import decode, read_text, replacing, write_text

WORDS = ["café", "5 °C", "“quoted”", "a—b", "m/s²", "2 × 3", "naïve", "£4", "plain", "\n"]


@given(
    st.lists(st.sampled_from(WORDS)).map(" ".join),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_text_reads_the_same_however_it_was_saved(text, encoding):
    assert decode(text.replace("\n", "\r\n").encode(encoding), "notes") == text


def test_a_file_past_the_limit_is_refused(tmp_path):
    (tmp_path / "big").write_text("x" * 11)
    with pytest.raises(InputError, match="larger than the limit"):
        read_text(tmp_path / "big", max_bytes=10)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    target = tmp_path / "out.txt"
    target.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(target) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.txt", "old")]


def write_twice_and(action, folder, setup=""):
    """The exit code of a process that does `action` amid two writes, and the files it leaves."""
    script = f"""
import os, signal
from tutorium.support.files import replacing
{setup}
with replacing("a.txt") as one, replacing("b.txt") as other:
    one.write_text("new")
    {action}
"""
    (folder / "a.txt").write_text("old")
    code = subprocess.run([sys.executable, "-c", script], cwd=folder, timeout=60).returncode
    return code, {path.name: path.read_text() for path in folder.iterdir()}


def test_sigterm_ends_the_process_and_leaves_the_old_file_and_nothing_else(tmp_path):
    result = write_twice_and("signal.raise_signal(signal.SIGTERM)", tmp_path)
    assert result == (-signal.SIGTERM, {"a.txt": "old"})


def test_a_programs_own_sigterm_handler_is_left_in_charge(tmp_path):
    setup = "signal.signal(signal.SIGTERM, lambda *_: None)"
    result = write_twice_and("signal.raise_signal(signal.SIGTERM)", tmp_path, setup)
    assert result == (0, {"a.txt": "new", "b.txt": ""})


def test_sigterm_to_a_forked_worker_spares_its_parents_files(tmp_path):
    action = "os.wait() if os.fork() else signal.raise_signal(signal.SIGTERM)"
    assert write_twice_and(action, tmp_path) == (0, {"a.txt": "new", "b.txt": ""})


def test_a_write_from_any_thread_leaves_sigterm_as_it_was(tmp_path):
    before = signal.getsignal(signal.SIGTERM)
    write_text(tmp_path / "a.txt", "result")
    with ThreadPoolExecutor() as pool:
        pool.submit(write_text, tmp_path / "b.txt", "result").result()
    assert signal.getsignal(signal.SIGTERM) == before


def test_a_pipe_is_not_replaced_by_a_result(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="not a regular file"):
        write_text(tmp_path / "pipe", "result")
    assert (tmp_path / "pipe").is_fifo()


def test_a_result_is_written_through_a_link(tmp_path):
    (tmp_path / "latest").symlink_to("run.txt")
    write_text(tmp_path / "latest", "result")
    assert (tmp_path / "latest").is_symlink()
    assert (tmp_path / "run.txt").read_text() == "result"


def test_a_missing_extra_gives_the_line_that_installs_it():
    with pytest.raises(MissingExtraError, match=r'pip install "tutorium\[ray\]"'):
        require_extra("ray", "json", "a_module_that_nobody_has")
