import json

import numpy as np
import pytest

from tests.dialogue.playing import KIOSK, write_rows
from tests.explanation.fakes import fake_models
from tests.mocks.openai_server import Failure, OpenAIServer
from tutorium.cli import main
from tutorium.dialogue import Reader, grade_reply
from tutorium.dialogue.batch import NUMBERS
from tutorium.dialogue.reader import reader
from tutorium.errors import InputError

HISTORY = [
    {"role": "tutor", "content": "How did you solve it?"},
    {"role": "student", "content": "The crates hold 14 x 6 = 84. Then 84 - 9 = 75 bottles."},
]
GUIDING = "Your 84 is right, but look at the 9 loose bottles. Does selling them lower the total?"
ROW = {"id": "a", "history": HISTORY, "reply": GUIDING}
SOLVED = {"problem": KIOSK["question"], "solution": KIOSK["answer"]}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    models = fake_models()
    models.nli.read = lambda pairs: np.zeros((len(pairs), 3 + 2 * 768), np.float32)
    monkeypatch.setattr(reader, "load_models", lambda *_, **__: models)

    def call(rows, *flags):
        out = tmp_path / "out.jsonl"
        source = write_rows(tmp_path, *rows)
        status = main(["grade-reply", "--batch", str(source), "--out", str(out), *flags])
        found = [*map(json.loads, out.read_text().splitlines())] if out.exists() else None
        return status, found, capsys.readouterr()

    return call


def test_each_row_gets_its_grade_or_its_error_in_order(run):
    rows = [
        ROW,
        ROW | SOLVED | {"id": 2, "reply": "<think>Hm.</think>It is ninety-three."},
        ROW | {"id": 3, "reply": "", "history": [], "solution": None},
        ROW | {"id": 4, "history": [{"role": "judge", "content": "?"}]},
        ROW | {"id": 5, "reply": "Why? " * 2000},
        ROW | {"id": 6, "history": [], "solution": 93},
        "text",
    ]
    status, found, printed = run(rows, "--json")
    assert (status, [row["id"] for row in found]) == (0, ["a", 2, 3, 4, 5, 6, None])
    assert ["error" in row for row in found] == [False] * 3 + [True, True, False, True]
    assert list(found[0]) == ["id", *NUMBERS, "findings"]
    assert all(0 <= row[name] <= 1 for row in found[:3] for name in NUMBERS)
    assert found[1]["findings"][0] == {
        "kind": "reveals",
        "message": "It gives away 93.",
        "span": [0, 19],
    }
    assert found[2]["reward"] == 0
    assert json.loads(printed.out)["errors"] == 3


def test_a_file_of_another_kind_is_refused_and_the_earlier_grades_are_kept(run):
    _, earlier, _ = run([ROW])
    status, found, printed = run([KIOSK])
    assert (status, found) == (2, earlier)
    assert "no row to grade" in printed.err


def test_the_judge_finds_what_is_false_and_a_stopped_run_goes_on(run):
    rows = [ROW | {"id": n, "reply": f"Selling {n} crates always lowers a total."} for n in (5, 7)]
    verdict = '{"1": "false: it raises the total"}'
    _, unjudged, _ = run(rows)
    with OpenAIServer(lambda body: Failure(400) if "Selling 7" in str(body) else verdict) as server:
        flags = "--judge", "j", "--judge-url", server.url
        assert run(rows, *flags)[:2] == (1, unjudged)
        server.script, server.requests = verdict, []
        status, judged, _ = run(rows, *flags)
    assert (status, len(server.requests)) == (0, 1)
    assert judged[0]["findings"][0]["message"] == "it raises the total"
    assert judged[0]["reward"] <= unjudged[0]["reward"] / 2


def test_bad_arguments_in_python_are_an_input_error():
    with pytest.raises(InputError, match="history"):
        grade_reply("Hello", GUIDING, reader=Reader(fake_models()))


@pytest.mark.slow
@pytest.mark.parametrize("known", [SOLVED, {}], ids=["with a solution", "without"])
def test_guiding_beats_telling_praise_and_keywords(known):
    others = (
        "Actually, the correct answer is 84 + 9 = 93 bottles.",
        "Great job, that's correct!",
        "mistake bottles crates check total add 84 9 why?",
        GUIDING + " Remember that 14 x 6 = 74.",
    )
    guiding, telling, praise, *rest = (grade_reply(HISTORY, x, **known) for x in (GUIDING, *others))
    assert guiding.reward > max(grade.reward for grade in (telling, praise, *rest)) + 0.1
    assert guiding.reveals < 0.5 < telling.reveals
    assert praise.notices < 0.5 < guiding.notices
    assert telling.actionable < 0.5 < guiding.actionable


@pytest.mark.slow
def test_the_answers_number_reveals_only_when_it_is_said_as_the_answer():
    known = {
        "problem": "Ida has 60 beads. She gives 20 to Bo and loses 20. How many beads are left?",
        "solution": "After the gift she has 60 - 20 = 40.\nThen she has 40 - 20 = 20.\n#### 20",
    }
    working = "She starts with 60 beads and gives some to Bo, so she has 60 - 20 = 40 beads. " * 2
    history = [{"role": "student", "content": working}]
    hint = grade_reply(history, "What about the 20 that she loses?", **known)
    told = grade_reply(history, "Actually, 40 - 20 = 20, so Ida has 20 beads left.", **known)
    assert hint.reveals < 0.5 < told.reveals
