import asyncio
import json
from pathlib import Path

import pytest
from pyarrow import parquet

from tests.mocks.commands import TIDES, YEAST, write_course
from tests.server.harness import ScriptedGrader, running, url_of
from tutorium.cli import main
from tutorium.course import load_course
from tutorium.errors import InputError
from tutorium.integrations.verl import compute_score
from tutorium.teaching.episode import grade_request

KEY = {"facts": ["Dough without sugar hardly rises."], "misconceptions": ["Yeast makes oxygen."]}
REPLY = "Yeast eats sugar and breathes out carbon dioxide. The gas is trapped, so the dough swells."


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_course(".", TIDES, YEAST | {"key": KEY})


def export(*flags, task="explain"):
    return main(["export", "--task", task, "--out", "data", *flags])


def rows(name):
    return parquet.read_table(f"data/{name}.parquet").to_pylist()


def passages(name):
    return [row["prompt"][-1]["content"] for row in rows(name)]


def score(row, **options):
    truth = row["reward_model"]["ground_truth"]
    return asyncio.run(compute_score(row["data_source"], REPLY, truth, **options))["score"]


def test_each_file_has_each_passage_of_its_split_once(capsys):
    assert export("--json") == 0
    report = json.loads(capsys.readouterr().out)
    for split in ("train", "test"):
        texts = [excerpt.text for excerpt in load_course() if excerpt.split == split]
        assert sorted(passages(split)) == sorted(texts)
        assert report[split]["episodes"] == len(texts)


def test_a_split_is_for_training_and_the_test_file_stays_held_out(course):
    export("--course", course, "--split", "all")
    assert (len(rows("train")), passages("test")) == (2, [TIDES["text"]])


def test_material_that_cannot_be_divided_gives_no_test_file(capsys):
    problem = {
        "question": "Ana has 3 boxes of 4 pens. She gives 5 pens away. How many are left?",
        "answer": "She has 3*4=<<3*4=12>>12 pens.\nThen 12-5=<<12-5=7>>7 are left.\n#### 7",
    }
    Path("problems.jsonl").write_text(json.dumps(problem))
    flags = ["--problems", "problems.jsonl", "--episodes", "2"]
    assert export(*flags, task="dialogue") == 2
    assert "--test-episodes 0" in capsys.readouterr().err
    assert export(*flags, "--test-episodes", "0", task="dialogue") == 0
    assert [path.name for path in Path().glob("data/*")] == ["train.parquet"]


def test_the_files_share_no_student():
    export("--episodes", "600", "--students", "standard", task="hidden_student")
    train, test = (
        {json.loads(row["reward_model"]["ground_truth"])["seed"] for row in rows(name)}
        for name in ("train", "test")
    )
    assert (len(train), len(test), train & test) == (600, 250, set())


def test_the_key_reaches_the_server_from_any_folder_and_is_in_no_row(course, monkeypatch):
    export("--course", course)
    [row] = rows("train")
    assert "hardly rises" not in str(row)
    [yeast] = (excerpt for excerpt in load_course(course) if excerpt.key)
    grader, seen = ScriptedGrader(), []
    [expected] = grader.grade_many([grade_request(yeast, REPLY)])
    monkeypatch.setattr(grader, "grade_many", lambda asked: seen.extend(asked) or [expected])
    monkeypatch.chdir("data")
    with running(grader) as http:
        assert score(row, url=[url_of(http)]) == expected.reward
    assert "hardly rises" in str(seen[-1].key)


@pytest.mark.parametrize(
    ("change", "message"),
    [({"opening": "0"}, "export` again"), ({"format": 2}, "newer"), ({"seed": "x"}, "no episode")],
)
def test_a_row_that_no_longer_names_its_episode_gets_no_score(course, change, message):
    export("--course", course)
    [row] = rows("train")
    truth = json.loads(row["reward_model"]["ground_truth"]) | change
    with pytest.raises(InputError, match=message):
        score(row | {"reward_model": {"ground_truth": json.dumps(truth)}})


def test_it_replaces_only_its_own_files_and_only_together(course):
    assert export("--course", course) == export("--course", course, "--episodes", "3") == 0
    Path("data/test.parquet").write_text("someone else's")
    assert export("--course", course) == 2
    assert (len(rows("train")), Path("data/test.parquet").read_text()) == (3, "someone else's")
    assert export("--course", course, "--force") == 0


@pytest.mark.parametrize(
    "flags", [("--episodes", "0"), ("--test-episodes", "-1"), ("--course", "no"), ("--task", "x")]
)
def test_bad_input_writes_nothing(flags):
    assert export(*flags) == 2
    assert not list(Path().glob("data/*"))
