import hashlib
import json
import os
import subprocess
import sys
import tracemalloc

import pytest

from tests.evaluation.batches import RESPONSES, SOURCE, read_rows, row, write_rows
from tests.explanation.fakes import fake_models
from tutorium.errors import InputError, ModelError
from tutorium.evaluation.grading import grade_file
from tutorium.explanation import Grader
from tutorium.support import json_lines

VERSIONS = Grader(fake_models()).versions() | {"environment": "teaching-env-v1"}


@pytest.fixture
def source(tmp_path):
    return write_rows(tmp_path / "in.jsonl", map(row, range(4)))


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.jsonl"


def grade(source, out, **options):
    return grade_file(source, out, **{"models": fake_models()} | options)


def stopping_after(count):
    def map_tasks(function, tasks):
        for _ in range(count):
            yield function(next(tasks))
        raise KeyboardInterrupt

    return map_tasks


def test_rows_are_the_graders_own_in_order_with_ids_and_versions(source, out):
    summary = grade(source, out)
    grader = Grader(fake_models())
    expected = [
        {"id": number, **grader.grade(SOURCE, text).to_dict(), "versions": VERSIONS}
        for number, text in enumerate(RESPONSES)
    ]
    assert read_rows(out) == expected
    assert (summary.rows, summary.errors, summary.resumed) == (4, 0, 0)
    assert summary.mean_reward == pytest.approx(sum(row["reward"] for row in expected) / 4)


def test_a_subject_comes_from_the_row_its_metadata_or_the_default(source, out):
    business = {"subject": "business"}
    rows = [row(0, subject="math", metadata=business), row(0, metadata=business), row(0)]
    grade(write_rows(source, rows), out, subject="Humanities")
    grader = Grader(fake_models())
    expected = [
        grader.grade(SOURCE, RESPONSES[0], name).composite
        for name in ("math", "business", "humanities")
    ]
    assert [row["composite"] for row in read_rows(out)] == expected
    assert len(set(expected)) == 3


def test_rows_from_a_data_frame_are_graded_like_clean_ones(source, out):
    grade(write_rows(source, [row(0)]), out)
    expected = out.read_bytes()
    grade(write_rows(source, [row(0, id=0.0, subject=float("nan"), metadata="week 2")]), out)
    assert out.read_bytes() == expected


def test_a_rows_own_graph_is_used(source, out):
    graph = {"concepts": ["lever", "torque"], "prerequisites": [["lever", "torque"]]}
    grade(write_rows(source, [row(0, **graph)]), out)
    assert any("torque" in finding["message"] for finding in read_rows(out)[0]["findings"])


@pytest.mark.parametrize("rows_at_once", [1, 16])
def test_each_bad_row_names_its_cause_and_the_rest_go_on(source, out, monkeypatch, rows_at_once):
    monkeypatch.setattr(json_lines, "MAX_LINE", 20_000)
    bad = [
        ('{"id": 1, "source": ', None, "not JSON"),
        ("[1, 2]", None, "not a JSON object"),
        ("[" * 15_000, None, "nested too deeply"),
        ('{"id": ' + "9" * 5_000 + "}", None, "too long a number"),
        ("x" * 50_000, None, "longer than the limit"),
        (row(0, id=float("nan")), None, "id: "),
        ({"id": "a", "source": SOURCE}, "a", "response: Field required"),
        (row(1, response=None), 1, "response: "),
        (row(2, source=" "), 2, "source"),
        (row(3, subject="astrology"), 3, "choose from math"),
        (row(4, prerequisites=[["lever"]]), 4, "prerequisites"),
    ]
    write_rows(source, [*(line for line, _, _ in bad), row(4)])
    summary = grade(source, out, rows_at_once=rows_at_once)
    *errors, last = read_rows(out)
    for number, (result, (_, identifier, cause)) in enumerate(zip(errors, bad, strict=True), 1):
        assert result.keys() == {"id", "error", "versions"}
        assert result["versions"] == VERSIONS
        assert result["id"] == identifier
        assert result["error"].startswith(f"line {number}: ")
        assert cause in result["error"]
    assert last["reward"] > 0
    assert (summary.errors, summary.first_error) == (len(bad), errors[0]["error"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\r\n", "\r", "\n \n", "\n# a note\n```\n"])
def test_a_file_as_people_save_it_gives_the_same_grades(source, out, encoding, ending):
    grade(source, out)
    expected = out.read_bytes()
    lines = (json.dumps(row(number), ensure_ascii=False) for number in range(4))
    source.write_bytes(ending.join(lines).encode(encoding))
    grade(source, out)
    assert out.read_bytes() == expected


@pytest.mark.parametrize("content", ["", "id,source,response\n1,a,b\n", json.dumps([row(0)])])
def test_a_file_of_another_kind_is_refused_and_the_old_result_kept(source, out, content):
    source.write_text(content)
    out.write_text("old")
    with pytest.raises(InputError, match="no row to grade"):
        grade(source, out)
    assert out.read_text() == "old"


def test_the_input_is_never_the_output(source, out):
    before = source.read_bytes()
    os.link(source, out)
    for path in (source, out):
        with pytest.raises(InputError, match="both an input and an output"):
            grade(source, path, restart=True, force=True)
    assert source.read_bytes() == before


def test_an_interrupted_batch_goes_on_without_grading_a_row_twice(source, out, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        grade(source, out, map_tasks=stopping_after(2))
    graded = []

    def recording(function, tasks):
        for entries in tasks:
            graded.extend(entry.id for entry in entries)
            yield function(entries)

    assert grade(source, out, map_tasks=recording).resumed == 2
    assert graded == [2, 3]
    grade(source, tmp_path / "whole.jsonl")
    assert out.read_bytes() == (tmp_path / "whole.jsonl").read_bytes()


def test_a_batch_never_resumes_with_another_subject_grader_or_input(source, out):
    with pytest.raises(KeyboardInterrupt):
        grade(source, out, map_tasks=stopping_after(1))
    with pytest.raises(InputError, match="different: subject"):
        grade(source, out, subject="math")
    other = fake_models()
    other.revisions = other.revisions | {"nli": "another"}
    with pytest.raises(InputError, match="different: versions"):
        grade(source, out, models=other)
    write_rows(source, map(row, range(1, 5)))
    with pytest.raises(InputError, match="different: input"):
        grade(source, out)
    assert grade(source, out, restart=True).resumed == 0


def test_finished_grades_stay_until_the_new_ones_are_complete(source, out):
    grade(source, out, subject="math")
    before = out.read_bytes()
    with pytest.raises(KeyboardInterrupt):
        grade(source, out, map_tasks=stopping_after(3))
    assert out.read_bytes() == before
    assert grade(source, out).resumed == 3
    assert out.read_bytes() != before
    assert sorted(out.parent.iterdir()) == [source, out]


def test_swapped_files_and_a_batch_of_bad_rows_destroy_nothing(source, out, tmp_path):
    grade(source, out)
    before = source.read_bytes(), out.read_bytes()
    with pytest.raises(InputError, match=r"in\.jsonl exists and is not a file of grades"):
        grade(out, source)
    with pytest.raises(InputError, match="no row could be graded"):
        grade(write_rows(tmp_path / "ids.jsonl", [{"id": 1}]), out)
    assert (source.read_bytes(), out.read_bytes()) == before


def leave_in_format_1(source, out, rows):
    out.write_text("".join(json.dumps(row) + "\n" for row in rows) + '{"id": 2, "conc')
    job = {"input": hashlib.sha256(source.read_bytes()).hexdigest(), "subject": None}
    marker = {"format": 1, **job, "versions": rows[0]["versions"]}
    out.with_name("out.jsonl.unfinished").write_text(json.dumps(marker, indent=2))


@pytest.mark.parametrize(
    ("change", "resumed"), [({}, 2), ({"versions": {"grader": "0"}}, 0), ({"id": "other"}, 0)]
)
def test_a_format_1_batch_goes_on_from_the_rows_that_are_this_jobs(source, out, change, resumed):
    grade(source, out)
    whole = read_rows(out)
    leave_in_format_1(source, out, [result | change for result in whole[:2]])
    with pytest.raises(InputError, match="different: subject"):
        grade(source, out, subject="math")
    assert grade(source, out).resumed == resumed
    assert read_rows(out) == whole
    assert sorted(out.parent.iterdir()) == [source, out]


def test_a_batch_never_goes_on_from_another_commands_rows(source, out):
    grade(source, out)
    leave_in_format_1(source, out, [result | {"response": "Mine."} for result in read_rows(out)])
    with pytest.raises(InputError, match="is not a file of grades"):
        grade(source, out)


def test_a_models_failure_stops_the_batch_and_is_no_row(source, out):
    def fail(_):
        raise ModelError("out of memory")

    models = fake_models()
    models.nli.read = fail
    with pytest.raises(ModelError):
        grade(write_rows(source, [row(2), row(1), row(0)]), out, models=models)
    assert not out.exists()
    assert grade(source, out).resumed == 1


def test_a_text_that_trips_the_grader_is_an_error_row_and_the_rest_go_on(source, out):
    models = fake_models()
    embed = models.embedder.embed
    models.embedder.embed = lambda texts: 1 / 0 if RESPONSES[1] in texts else embed(texts)
    grade(source, out, models=models)
    results = read_rows(out)
    assert ["reward" in result for result in results] == [True, False, True, True]
    assert "the grader failed: ZeroDivisionError" in results[1]["error"]


def test_a_worker_with_other_models_is_refused(source, out):
    models = fake_models()

    def upgraded(function, tasks):
        models.revisions = {"nli": "newer"}
        return map(function, tasks)

    with pytest.raises(ModelError, match="a worker has"):
        grade(source, out, models=models, map_tasks=upgraded)


def test_an_input_that_changes_under_way_is_no_finished_result(source, out):
    def editing(function, tasks):
        write_rows(source, [row(2)])
        return map(function, tasks)

    with pytest.raises(InputError, match="changed while"):
        grade(source, out, map_tasks=editing)


def test_memory_does_not_grow_with_the_file(source, out):
    def peak(count):
        write_rows(source, (row(0, id=f"{n:>50000}", response="") for n in range(count)))
        tracemalloc.start()
        grade(source, out)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    grade(source, out)  # imports and word lists
    assert peak(60) < peak(6) + 500_000


def test_grading_a_file_does_not_import_the_simulators_compiler():
    program = "import sys, tutorium.evaluation.grading; assert 'numba' not in sys.modules"
    subprocess.run([sys.executable, "-c", program], check=True)
