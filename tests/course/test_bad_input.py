import io
import json
import os
import re
import zipfile

import docx
import pytest

from tests.course import documents
from tests.course.documents import SCANNED_PAGE, column, paragraph, pdf, read
from tutorium import InputError
from tutorium.course import ingest
from tutorium.course.readers import office
from tutorium.course.readers.pdf import file as pdf_file

BODY = paragraph(0, 10)
PAGE = column(BODY, 60, 100)
LOCK = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >>"


def repacked(data, name, content):
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(copy, "w", 8) as new:
        for member, kept in ({n: old.read(n) for n in old.namelist()} | {name: content}).items():
            new.writestr(member, kept)
    return copy.getvalue()


BAD_FILES = {
    "scan.pdf": (lambda: pdf([SCANNED_PAGE] * 3), "scanned"),
    "locked.pdf": (lambda: pdf([PAGE], trailer=LOCK), "encrypted"),
    "cut.pdf": (lambda: pdf([PAGE] * 3)[:-300], "truncated"),
    "noise.pdf": (lambda: b"%PDF-1.4\nnothing\n%%EOF", "damaged"),
    "page.pdf": (lambda: b"<html>Please sign in</html>", "not a PDF"),
    "bomb.pdf": (lambda: pdf([b" " * (pdf_file.MAX_STREAM_BYTES + 1)]), "zip bomb"),
    "locked.docx": (lambda: bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600), "encrypted"),
    "cut.pptx": (lambda: documents.small_deck()[:9000], "truncated"),
    "deck.docx": (documents.small_deck, "not a .docx"),
    "broken.docx": (
        lambda: repacked(documents.small_handout(), "word/document.xml", "<w"),
        "damag",
    ),
    "bomb.docx": (
        lambda: repacked(documents.small_handout(), "a.bin", bytes(office.MAX_XML_BYTES + 1)),
        "zip bomb",
    ),
    "tags.pptx": (
        lambda: repacked(documents.small_deck(), "a.xml", "<a/>" * office.MAX_XML_TAGS),
        "XML tags",
    ),
    "huge.md": (lambda: b"a" * 20_000_001, "limit for its format is 20 MB"),
    "empty.txt": (lambda: b"", "empty"),
    "binary.txt": (lambda: bytes(range(128)) * 3 + b"x", "not text"),
    "rich.txt": (lambda: rb"{\rtf1\ansi A lever is a bar.}", "rich text"),
    "blank.docx": (lambda: documents.saved(docx.Document()), "no text"),
    "unspaced.md": (lambda: "杠杆是一根硬棒。" * 50, "hardly any spaces"),
    "old.doc": (lambda: b"x", "not supported"),
    "cut.jsonl": (lambda: b'{"id": "a", "text": "A lever."}\n{"id": "b", "te', "line 2: not JSON"),
    "cycle.jsonl": (
        lambda: json.dumps({"id": "a", "text": BODY, "prerequisites": [["a", "b"], ["b", "a"]]}),
        "line 1: .*cycle",
    ),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_named_with_its_cause(tmp_path, name):
    make, cause = BAD_FILES[name]
    result = read(tmp_path, name, make())
    assert re.search(cause, result.error)
    assert result.excerpts == []


def test_a_pdf_with_a_damaged_page_says_that_text_may_be_missing(tmp_path):
    data = bytearray(pdf([PAGE, column(paragraph(1, 10), 60, 100)]))
    assert read(tmp_path, "a.pdf", bytes(data)).notes == []
    start = data.rindex(b"\nstream\n") + 10
    data[start : start + 40] = bytes(40)
    result = read(tmp_path, "a.pdf", bytes(data))
    assert [excerpt.text for excerpt in result.excerpts] == [BODY]
    assert "may be missing" in result.notes[0]


def test_an_archive_that_understates_its_size_is_not_inflated(tmp_path):
    data = bytearray(repacked(documents.small_handout(), "a.xml", bytes(5_000_000)))
    entry = data.rindex(b"PK\x01\x02")
    data[entry + 24 : entry + 28] = (100).to_bytes(4, "little")
    assert "damaged" in read(tmp_path, "a.docx", bytes(data)).error


def test_a_folder_is_read_in_order_past_loops_locks_and_its_own_output(tmp_path):
    (tmp_path / "week10").mkdir()
    (tmp_path / "week10" / "a.MD").write_text(paragraph(1, 10))
    (tmp_path / "week2").mkdir()
    (tmp_path / "week2" / "a.md").write_text(BODY)
    (tmp_path / "week2" / "back").symlink_to(tmp_path)
    for name in ("~$notes.docx", "._a.md", "photo.png"):
        (tmp_path / name).write_bytes(b"\0")
    out = tmp_path / "course.jsonl"
    first = ingest(tmp_path, out)
    again = ingest([tmp_path, tmp_path / "week2" / "a.md"], out)
    assert [result.file for result in again.files] == ["week2/a.md", "week10/a.MD"]
    assert again.excerpts == first.excerpts
    assert set(again.skipped) == {"~$notes.docx", "photo.png", "course.jsonl"}


def test_a_pipe_and_a_broken_link_fail_without_hanging(tmp_path):
    os.mkfifo(tmp_path / "pipe.md")
    (tmp_path / "self.md").symlink_to(tmp_path / "self.md")
    assert ingest(tmp_path).failed == {
        "pipe.md": "it is not a regular file",
        "self.md": "there is no such file or folder",
    }


def test_an_input_is_never_overwritten(tmp_path):
    path = tmp_path / "a.jsonl"
    path.write_text("mine")
    with pytest.raises(InputError, match="both an input and an output"):
        ingest(path, path)
    assert path.read_text() == "mine"


def test_an_id_that_another_file_has_fails_the_later_file(tmp_path):
    for name in ("a.jsonl", "b.jsonl"):
        (tmp_path / name).write_text(json.dumps({"id": "x", "text": BODY}))
    assert ingest(tmp_path).failed == {"b.jsonl": "line 1: id: 'x' is already used by a.jsonl"}


def test_an_interruption_leaves_the_old_course_and_nothing_else(tmp_path, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    (tmp_path / "a.md").write_text(BODY)
    out = tmp_path / "course.jsonl"
    out.write_text("old")
    monkeypatch.setattr("tutorium.course.ingestion.render_report", interrupt)
    with pytest.raises(KeyboardInterrupt):
        ingest(tmp_path / "a.md", out, report=tmp_path / "page.html", force=True)
    assert out.read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.md", "course.jsonl"]
