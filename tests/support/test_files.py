import os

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
