import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from tutorium.errors import InputError
from tutorium.support.journal import Journal

JOB = {"input": "abc", "sizes": (1, 2)}
TEXT = "é\u2028\ud83d\n"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.jsonl"


def fill(out, job=JOB, **options):
    """Returns the number of entries that were there already."""
    with Journal.beside(out, job, **options) as journal:
        missing = [key for key in range(3) if not journal.get(key)]
        for key in missing:
            journal.add(key, text=TEXT)
        assert list(journal.entries()) == [(key, {"text": TEXT}) for key in range(3)]
    return 3 - len(missing)


def test_a_journal_cut_at_any_byte_goes_on_to_the_same_entries(out):
    fill(out)
    [path] = out.parent.iterdir()
    whole = path.read_bytes()
    for length in range(len(whole) + 1):
        path.write_bytes(whole[:length])
        assert fill(out) == whole[:length].partition(b"\n")[2].count(b"}}")


def test_another_job_neither_continues_nor_destroys_it(out):
    fill(out)
    with pytest.raises(InputError, match=r"different: input\).*--restart"):
        fill(out, JOB | {"input": "xyz"})
    assert fill(out) == 3
    assert fill(out, JOB | {"input": "xyz"}, restart=True) == 0


def test_a_users_file_of_that_name_is_never_discarded(out):
    (mine := out.with_name("out.jsonl.unfinished")).write_text("my draft")
    with pytest.raises(InputError, match="in the way"):
        fill(out, restart=True)
    assert mine.read_text() == "my draft"


def test_two_runs_cannot_share_one(tmp_path):
    first, second = (Journal.named_by_job(tmp_path, "eval", JOB) for _ in range(2))
    with first, pytest.raises(InputError, match="another job is writing"), second:
        pass
    assert not list(tmp_path.iterdir())


def test_fields_from_many_threads_are_merged_by_key(tmp_path):
    with Journal.named_by_job(tmp_path, "eval", JOB) as journal, ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: journal.add("key", **{str(n): n}), range(100)))
    with Journal.named_by_job(tmp_path, "eval", JOB) as journal:
        assert journal.get("key") == {str(n): n for n in range(100)}


def test_it_is_as_private_as_its_output(out):
    out.touch(0o600)
    fill(out)
    assert stat.S_IMODE(out.with_name("out.jsonl.unfinished").stat().st_mode) == 0o600
