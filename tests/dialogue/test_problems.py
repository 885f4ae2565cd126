import json
import re
from collections import Counter
from random import Random

import pytest

from tests.dialogue.playing import FILE, KIOSK, LAMP, ROWS, write_rows
from tests.explanation.fakes import fake_models
from tests.mocks.openai_server import OpenAIServer
from tutorium.cli import main
from tutorium.dialogue import Problems
from tutorium.dialogue.problems.bundled import templates
from tutorium.dialogue.problems.facts import fact_behind
from tutorium.dialogue.problems.mistakes import first_attempt, wrong_attempts
from tutorium.dialogue.reader import reader
from tutorium.dialogue.terms import Result, leaves
from tutorium.errors import InputError


def test_every_template_draws_a_whole_problem_whose_steps_all_count():
    assert len({template.text for template in templates()}) >= 150
    for template in templates():
        problem = template.draw(Random(0))
        assert 2 <= len(problem.steps) == len(template.lines) <= 6
        assert "{" not in problem.text + "".join(s.before + s.after for s in problem.steps)
        used = [leaf for step in problem.steps for leaf in leaves(step.term)]
        assert {*map(Result, range(len(problem.steps) - 1))} <= set(used)
        unexplained = [
            x
            for x in used
            if isinstance(x, float) and x > 2 and x not in problem.givens
            if not fact_behind(x, problem.text)
        ]
        assert unexplained in ([], [3]), template.name  # an average of three
        assert wrong_attempts(problem)
        assert template.draw(Random(0)) == problem


def test_no_template_is_in_both_splits():
    train, test = (
        {Problems(split=s).for_seed(n).name for n in range(200)} for s in ("train", "test")
    )
    assert (len(train), len(test), train & test) == (120, 40, set())


def test_mistakes_come_in_about_the_shares_that_teachers_found():
    kinds = Counter()
    for template in templates():
        problem = template.draw(Random(1))
        for seed in range(5):
            attempt = first_attempt(problem, Random(f"{template.name} {seed}"))
            assert (attempt.results[-1] == problem.answer) == (attempt.mistake is None)
            kinds[attempt.mistake and attempt.mistake.kind] += 1
    assert 0.08 < kinds.pop(None) / 800 < 0.16
    found = {
        "misread": 29,
        "quantity": 24,
        "fact": 14,
        "arithmetic": 13,
        "overshoot": 7,
        "units": 5,
    }
    for kind, share in found.items():
        assert kinds[kind] / kinds.total() == pytest.approx(share / 92, abs=0.05)


def test_a_file_gives_its_questions_as_written_with_their_answers():
    problems = Problems(FILE)
    drawn = [problems.for_seed(seed).draw(Random(0)) for seed in range(len(ROWS))]
    assert {problem.text: problem.answer for problem in drawn} == {
        row["question"]: float(row["answer"].split()[-1]) for row in ROWS
    }


def test_a_wrong_value_is_carried_through_the_later_steps(tmp_path):
    problem = Problems(write_rows(tmp_path, LAMP)).for_seed(0).draw(Random(0))
    beliefs = {m.used: a.results for m, a in wrong_attempts(problem).items() if m.kind == "fact"}
    assert beliefs == {5: (20, 60, 15), 6: (24, 72, 18)}


def test_a_variant_has_new_numbers_in_its_text_and_in_its_answer(tmp_path):
    source = Problems(write_rows(tmp_path, KIOSK)).for_seed(0)
    for seed in range(10):
        variant = source.vary(Random(seed))
        crates, each, loose = (int(word) for word in variant.text.split() if word.isdigit())
        assert 93 != variant.answer == crates * each + loose


def test_a_problem_with_a_step_done_in_the_head_is_not_varied(tmp_path):
    row = {
        "question": "Ana and 4 friends each buy 3 buns, and eat 6. How many are left?",
        "answer": "They buy 5 * 3 = <<5*3=15>>15.\n15 - 6 = <<15-6=9>>9 are left.\n#### 9",
    }
    with pytest.raises(InputError, match="numbers can be changed"):
        Problems(write_rows(tmp_path, row)).variable()


def test_unusable_rows_are_counted_with_their_reasons(tmp_path, caplog):
    rows = [
        KIOSK,
        KIOSK,
        {"question": "a", "answer": "It is 5."},
        {"question": "b", "answer": "2x = 10, so x = <<5=5>>5\n#### 5"},
        {"question": "c", "answer": "2 + 3 = <<2+3=5>>5\n#### 5"},
        {"question": "d", "answer": "<<1/0=5>>5 and <<9**9**9=5>>5\n#### 5"},
        KIOSK | {"question": "Which kiosk is it?"},
        {"question": 7},
        [],
    ]
    problems = Problems(write_rows(tmp_path, *rows))
    assert (len(problems), problems.skipped.total(), len(problems.skipped)) == (1, 8, 7)
    assert "1 problems are usable, and 8 are left out" in caplog.text
    assert "uses no number of the question, as on line 7" in caplog.text


def test_a_wrapped_question_keeps_its_sentences(tmp_path):
    wrapped = KIOSK | {"question": KIOSK["question"].replace(" bottles", "\nbottles")}
    problem = Problems(write_rows(tmp_path, wrapped)).for_seed(0).draw(Random(0))
    assert problem.text == wrapped["question"]
    assert problem.question == "How many bottles does it sell?"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    (tmp_path / "saved").write_bytes(f"{json.dumps(KIOSK)}\r\n\r\n".encode(encoding))
    assert Problems(tmp_path / "saved").for_seed(0).text == KIOSK["question"]


def test_a_larger_file_keeps_its_held_out_problems_when_it_grows(tmp_path):
    rows = [KIOSK | {"question": f"Kiosk {name}. {KIOSK['question']}"} for name in range(60)]

    def texts(count, split):
        problems = Problems(write_rows(tmp_path, *rows[:count]), split)
        return {problems.for_seed(seed).text for seed in range(count)}

    assert set() < texts(30, "test") <= texts(60, "test")
    assert not texts(60, "test") & texts(60, "train")


def test_a_file_with_no_problem_is_refused(tmp_path):
    for path in (write_rows(tmp_path, {"text": "?"}), tmp_path / "missing", tmp_path):
        with pytest.raises(InputError, match=r"no usable problem|cannot read"):
            Problems(path)


def test_a_report_names_the_file_beside_its_count_of_problems(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(reader, "load_models", lambda *_, **__: fake_models())
    monkeypatch.chdir(tmp_path)
    flags = "--problems", write_rows(tmp_path, KIOSK).name, "--episodes", "1", "--max-steps", "1"
    with OpenAIServer("Why?") as server:
        main(["eval", "--task", "dialogue", "--model", "t", "--base-url", server.url, *flags])
    assert re.search(r"problem_file: \S*rows.jsonl, .* problems: 1", capsys.readouterr().out)
