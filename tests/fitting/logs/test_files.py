import gzip
import zipfile

import pandas as pd
import pytest

from tutorium.errors import InputError
from tutorium.fitting import LogFormat
from tutorium.fitting.logs import read_log, sheets

LOG = pd.DataFrame(
    {
        "student": [7, 7, 8, 8],
        "skill": ["Área", "ratios", "Área", None],
        "item": [1, 2, None, 2],
        "correct": [False, True, True, False],
        "timestamp": pd.to_datetime(["2024-03-14 09:00", "2024-03-02 00:00"] * 2),
    }
)


def with_a_cover_and_a_title(path):
    with pd.ExcelWriter(path, engine="openpyxl") as book:
        pd.DataFrame({"About": ["Spring term"]}).to_excel(book, sheet_name="Cover")
        LOG.to_excel(book, sheet_name="Answers", index=False, startrow=2, startcol=1)
        book.sheets["Answers"]["A1"] = "Class 7b"


def with_the_time_apart(path):
    apart = LOG.assign(date=LOG["timestamp"].dt.normalize(), time=LOG["timestamp"].dt.time)
    apart.drop(columns="timestamp").to_excel(path, index=False, engine="openpyxl")


WRITERS = {
    "log.csv.gz": lambda path: LOG.to_csv(path, index=False),
    "log.tsv.bz2": lambda path: LOG.to_csv(path, index=False, sep="\t"),
    "log.csv.xz": lambda path: LOG.to_csv(path, index=False, encoding="windows-1252"),
    "log.csv.zip": lambda path: LOG.to_csv(path, index=False),
    "log.xlsx": lambda path: LOG.to_excel(path, engine="openpyxl"),
    "cover.xlsx": with_a_cover_and_a_title,
    "apart.xlsx": with_the_time_apart,
    "LOG.PARQUET": LOG.to_parquet,
    "indexed.parquet": LOG.set_index("student").to_parquet,
    "categories.parquet": LOG.astype({"skill": "category", "item": "Int64"}).to_parquet,
    "lists.parquet": LOG.assign(skill=[["Área"], ["ratios"], ["Área"], []]).to_parquet,
    "zoned.parquet": LOG.assign(
        timestamp=LOG["timestamp"].dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")
    ).to_parquet,
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_kind_of_file_gives_the_answers_of_the_csv(read, tmp_path, name):
    WRITERS[name](tmp_path / name)
    expected = read(LOG.to_csv(index=False))
    assert expected.usable["correct"].tolist() == [1, 0, 1]
    pd.testing.assert_frame_equal(read_log(tmp_path / name).answers, expected.answers)


def test_a_message_gives_the_workbooks_own_row(tmp_path):
    with_a_cover_and_a_title(tmp_path / "log.xlsx")
    assert read_log(tmp_path / "log.xlsx").summary["dropped"]["no skill"]["first_lines"] == [7]


def test_of_two_sheets_with_a_log_none_is_taken_unasked(tmp_path):
    with pd.ExcelWriter(tmp_path / "log.xlsx", engine="openpyxl") as book:
        LOG.to_excel(book, sheet_name="7a")
        LOG[:1].to_excel(book, sheet_name="7b")
    with pytest.raises(InputError, match=r"sheets 7a, 7b\. Choose with --sheet"):
        read_log(tmp_path / "log.xlsx")
    assert read_log(tmp_path / "log.xlsx", LogFormat(sheet="7b")).summary["rows"] == 1


@pytest.mark.parametrize("name", ["log.csv.gz", "log.csv.zip", "log.xlsx", "LOG.PARQUET"])
def test_a_file_that_was_cut_short_is_refused_by_name(tmp_path, name):
    WRITERS[name](path := tmp_path / name)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(InputError, match=f"{name}: cannot be read as"):
        read_log(path)


def test_an_archive_must_hold_one_file(tmp_path):
    with zipfile.ZipFile(tmp_path / "log.zip", "w") as archive:
        for name in ("a.csv", "__MACOSX/._a.csv", "b.csv"):
            archive.writestr(name, LOG.to_csv())
    with pytest.raises(InputError, match=r"holds a\.csv, b\.csv"):
        read_log(tmp_path / "log.zip")


def test_the_limit_of_size_holds_once_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_BYTES", 1_000_000)
    (tmp_path / "log.csv.gz").write_bytes(gzip.compress(b"a,b\n" * 300_000))
    with pytest.raises(InputError, match="unpacked, it is larger than the limit of 1 MB"):
        read_log(tmp_path / "log.csv.gz")
