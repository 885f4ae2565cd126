import json
import pickle

import datasets
import pyarrow
import pyarrow.parquet
import pytest

from tests.course.documents import paragraph
from tutorium import InputError
from tutorium.course import ingest, load_course, open_course, shelf

TEXTS = [paragraph(number) for number in range(6)]


def parquet(folder, name="a.parquet", **columns):
    pyarrow.parquet.write_table(pyarrow.table(columns), folder / name)
    return folder / name


def test_a_dataset_gives_the_same_course_however_it_is_stored(tmp_path, monkeypatch):
    dataset = datasets.Dataset.from_dict({"Text": TEXTS, "picture": [b"x"] * 6})
    dataset.save_to_disk(tmp_path / "saved")
    file = parquet(tmp_path, Text=TEXTS)

    def hub(name, subset, **options):
        assert (name, subset) == ("school/levers", "en")

        parts = datasets.IterableDataset.from_parquet(str(file), cache_dir=str(tmp_path))
        return datasets.IterableDatasetDict(train=parts)

    monkeypatch.setattr(datasets, "load_dataset", hub)
    expected = load_course(file)
    assert [excerpt.text for excerpt in expected] == TEXTS
    assert {excerpt.split for excerpt in expected} == {"train", "test"}
    for source in (file, dataset, tmp_path / "saved", "hf:school/levers:en"):
        assert load_course(source) == expected
        assert [(e.id, e.text) for e in ingest(source).excerpts] == [
            (e.id, e.text) for e in expected
        ]
    whole_folder = ingest(tmp_path / "saved" / "..")
    assert [result.file for result in whole_folder.files] == ["a.parquet", "saved"]
    assert list(whole_folder.files[1].words_left_out()) == ["repeated text"]


def test_a_datasets_own_splits_and_labels_are_kept(tmp_path):
    subjects = datasets.ClassLabel(names=["math", "physics"])
    parts = {
        name: datasets.Dataset.from_dict({"id": [0, 1], "text": texts, "subject": [1, 1]})
        for name, texts in (("train", TEXTS[:2]), ("validation", TEXTS[2:4]))
    }
    dataset = datasets.DatasetDict(parts).cast_column("subject", subjects)
    assert [(e.id, e.subject) for e in load_course(dataset, "test")] == [
        ("validation-0", "physics"),
        ("validation-1", "physics"),
    ]
    shard = parquet(tmp_path, "test-00000-of-00001.parquet", text=TEXTS)
    assert {excerpt.split for excerpt in ingest(shard).excerpts} == {"test"}


@pytest.mark.parametrize(
    ("train", "held_out"),
    [("train.parquet", "validation.parquet"), ("train/0.parquet", "test/0.parquet")],
)
def test_a_held_out_file_beside_a_training_one_gives_only_test_rows(tmp_path, train, held_out):
    for name in (train, held_out):
        (tmp_path / name).parent.mkdir(exist_ok=True)
    rows = parquet(tmp_path, held_out, text=TEXTS[1:])
    assert load_course(rows, "train")  # alone, it is a whole course
    parquet(tmp_path, train, text=TEXTS[:1])
    assert {excerpt.split for excerpt in load_course(rows)} == {"test"}


def test_a_course_survives_a_trip_through_parquet(tmp_path):
    key = {"facts": ["A lever turns."], "misconceptions": ["A lever adds energy."]}
    row = {"id": "a", "text": TEXTS[0], "concepts": ["lever", "load"], "key": key}
    rows = [row | {"prerequisites": [["load", "lever"]]}, {"id": "b", "text": TEXTS[1]}]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), tmp_path / "a.parquet")
    assert load_course(tmp_path / "a.parquet") == load_course(tmp_path / "a.jsonl")


def test_an_article_is_cut_and_what_is_passed_over_is_noted(tmp_path):
    article = "\n\n".join(paragraph(number, 10) for number in range(6))
    path = parquet(tmp_path, id=["a", "b"], text=[article, " "], format=["textbook"] * 2)
    (result,) = ingest(path).files
    assert "\n\n".join(excerpt.text for excerpt in result.excerpts) == article
    assert [excerpt.id for excerpt in result.excerpts][:2] == ["a-1", "a-2"]
    assert "column format" in result.notes[0] and "1 row" in result.notes[1]
    with pytest.warns(UserWarning, match="column format|1 row"):
        assert len(load_course(path)) == 1


def test_a_bad_dataset_is_refused_with_its_cause(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cut.parquet").write_bytes(b"PAR1")
    for source, cause in [
        (parquet(tmp_path, body=TEXTS), "no column named text; rename one of body"),
        (parquet(tmp_path, "b.parquet", text=[["x"]]), "row 1: text"),
        (tmp_path / "cut.parquet", "damaged"),
        ("school/levers", "write hf:school/levers"),
    ]:
        with pytest.raises(InputError, match=cause):
            load_course(source)
        assert cause in next(iter(ingest(source).failed.values()))


def test_an_open_course_outlives_its_file_and_can_be_sent_to_a_worker(tmp_path, monkeypatch):
    monkeypatch.setattr(shelf, "_MOST_BYTES_HELD", 500)
    path = parquet(tmp_path, text=TEXTS)
    course = open_course(path)
    path.unlink()
    for copy in (course, pickle.loads(pickle.dumps(course))):
        assert [excerpt.text for excerpt in copy] == TEXTS
        assert (copy[-1].text, copy[1:3]) == (TEXTS[-1], list(course)[1:3])


def test_a_trainers_dataset_takes_a_key_that_only_a_late_row_has():
    from tutorium.integrations.trl import teaching_dataset

    key = {"facts": ["A lever turns."], "misconceptions": []}
    texts = [f"{TEXTS[0]} It is number {number}." for number in range(600)]
    source = datasets.Dataset.from_dict({"text": texts, "key": [*[None] * 599, key]})
    rows = teaching_dataset(source, "all")
    assert {row["source"]: row["key"] for row in rows} == dict.fromkeys(texts) | {texts[-1]: key}
