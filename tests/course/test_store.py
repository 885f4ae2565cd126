import json
import subprocess
import sys

import pytest

from tutorium import InputError
from tutorium.course import ingest, load_course


def course(folder, rows):
    path = folder / "course.jsonl"
    path.write_text("\n".join(row if isinstance(row, str) else json.dumps(row) for row in rows))
    return path


def numbered(count):
    return [{"id": f"row-{index}", "text": "A lever turns."} for index in range(count)]


def test_a_typed_row_is_read_as_meant(tmp_path):
    row = {"ID": 7, "Text": "Cells divide.", "topic": "Cell biology", "difficulty": 2, "note": "x"}
    path = course(tmp_path, ["", {**row, "metadata": {"subject": "Biology"}, "title": None}, " "])
    (excerpt,) = load_course(path)
    assert (excerpt.id, excerpt.subject) == ("7", "biology")
    assert (excerpt.topic, excerpt.difficulty) == ("cell_biology", "hard")
    assert (excerpt.concepts, excerpt.prerequisites) == (None, None)


def test_a_line_separator_inside_a_string_does_not_end_the_row(tmp_path):
    path = tmp_path / "course.jsonl"
    path.write_text('{"id": "a", "text": "One.\u2028Two."}\r\n', encoding="utf-8-sig")
    assert load_course(path)[0].text == "One.\u2028Two."


@pytest.mark.parametrize("count", range(1, 8))
def test_neither_split_of_a_tiny_file_is_empty(tmp_path, count):
    path = course(tmp_path, numbered(count))
    train, test = ({e.id for e in load_course(path, split)} for split in ("train", "test"))
    assert train and test
    assert len(train | test) == count
    assert count == 1 or not train & test


def test_new_rows_move_no_old_one_between_splits(tmp_path):
    before = {excerpt.id for excerpt in load_course(course(tmp_path, numbered(200)), "test")}
    after = {excerpt.id for excerpt in load_course(course(tmp_path, numbered(1000)[::-1]), "test")}
    assert before == {name for name in after if int(name[4:]) < 200}
    assert 160 < len(after) < 240


def test_named_splits_are_kept_even_if_one_is_empty(tmp_path):
    path = course(tmp_path, [{**row, "split": "Train"} for row in numbered(10)])
    assert len(load_course(path, "train")) == 10
    with pytest.raises(InputError, match="no row in the test split"):
        load_course(path, "test")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"format": 2, "body": "x"}, "line 2: format: 2 is newer"),
        ({"format": "2", "id": "b", "text": "x"}, "line 2: format: 2 is newer"),
        ({"id": "row-0", "text": "x"}, "line 2: id: 'row-0' is already on line 1"),
        ({"id": "b"}, "line 2: text: Field required"),
        ({"id": "b", "text": " "}, "line 2: text: "),
        ({"id": "b", "text": "x", "subject": "alchemy"}, "line 2: subject: unknown subject"),
        ({"id": "b", "text": "x", "difficulty": 3}, "line 2: difficulty: unknown difficulty"),
        ({"id": "b", "text": "x", "prerequisites": [["a"]]}, "line 2: prerequisites"),
        ('{"id": "b", "text": "x', "line 2: not JSON"),
        ("[" * 100_000, "line 2: not JSON"),
        ('{"id": "b", "text": "\\ud83d"}', "line 2: half of a"),
        ("[1]", "line 2: expected one object"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_row_is_named_with_its_line_and_field(tmp_path, row, message):
    with pytest.raises(InputError, match=message):
        load_course(course(tmp_path, [*numbered(1), row]))


def test_a_document_is_sent_to_ingest(tmp_path):
    with pytest.raises(InputError, match="tutorium ingest"):
        load_course(tmp_path / "notes.pdf")


def test_loading_the_bundled_course_imports_no_model_or_parser():
    code = (
        "import sys; from tutorium.course import load_course; load_course();"
        "print({'onnxruntime', 'pypdfium2', 'docx', 'pptx', 'textblob'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_comments_are_skipped_and_ingest_spells_pasted_text_plainly(tmp_path):
    path = course(tmp_path, ["// my rows", {"id": "a", "text": "A\u00a0cafe\u0301."}])
    assert len(load_course(path)) == 1
    assert ingest(path).excerpts[0].text == "A caf\u00e9."
