import numpy as np
import pandas as pd
import pytest

from tutorium.fitting.logs import SKILL_JOINER
from tutorium.fitting.logs.answers import RETRY


def actions(seed):
    """Students try, and ask for hints, until they are right. Problems come back on later days."""
    random, rows = np.random.default_rng(seed), []
    for student, day in np.ndindex(4, 6):
        seconds = 1_700_000_000 + 86_400 * day
        for problem in random.choice(8, 3, replace=False):
            attempt, right = 0, False
            while not right:
                attempt, seconds, hint = attempt + 1, seconds + 20, random.random() < 0.25
                right = not hint and random.random() < 0.6
                rows.append((student, problem % 2, problem, seconds, +right, +hint, attempt))
    columns = ["studentId", "skill", "problemId", "startTime", "correct", "hint", "attemptCount"]
    return pd.DataFrame(rows, columns=columns)


def hints_leave_the_count(log):
    visit = (log["attemptCount"] == 1).cumsum()
    return log.assign(attemptCount=(1 - log["hint"]).groupby(visit).cumsum())


EXPORTS = {
    "as it is": lambda log: log,
    "newest first": lambda log: log[::-1],
    "no counter": lambda log: log.drop(columns=["attemptCount", "hint"]),
    "no items": lambda log: log.drop(columns="problemId"),
    "no times": lambda log: log.drop(columns="startTime"),
    "counted from 0": lambda log: log.assign(attemptCount=log["attemptCount"] - 1),
    "hints leave the count": hints_leave_the_count,
    "hints have no score": lambda log: (
        log.assign(
            correct=log["correct"].mask(log["hint"] == 1),
            hint=log["hint"].map({0: "answer", 1: "hint_request"}),
        )
        .rename(columns={"hint": "event"})
        .drop(columns="attemptCount")
    ),
}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("export", EXPORTS)
def test_only_the_first_action_at_a_problem_is_an_answer(read, export, seed):
    whole = actions(seed)
    log, firsts = read(EXPORTS[export](whole).to_csv(index=False)), whole.query("attemptCount == 1")
    assert log.usable["correct"].tolist() == firsts["correct"].tolist()
    assert log.summary["dropped"][RETRY]["rows"] == len(whole) - len(firsts)
    assert len(log.answer_of_row) == len(whole)


@pytest.mark.parametrize("without", [[], ["problemId"], ["startTime"], ["problemId", "startTime"]])
@pytest.mark.parametrize("meaning", ["a problem's total", "meetings with the item"])
def test_other_counts_of_attempts_drop_nothing(read, meaning, without):
    whole = actions(0)
    totals = whole.groupby((whole["attemptCount"] == 1).cumsum())["attemptCount"].transform("max")
    log = whole.assign(total=totals).query("attemptCount == 1").drop(columns="hint")
    met = log.groupby(["studentId", "skill" if "problemId" in without else "problemId"]).cumcount()
    log["attemptCount"] = log["total"] if meaning == "a problem's total" else met + 1
    assert len(read(log.drop(columns=without).to_csv(index=False)).usable) == len(log)


def test_retries_are_found_though_an_item_sometimes_comes_twice_by_chance(read):
    random, rows = np.random.default_rng(0), []
    for item in random.integers(8, size=200):
        rows += [f"a,x,{item},0"] * random.integers(2) + [f"a,x,{item},1"]
    assert len(read("\n".join(["student,skill,item,correct", *rows])).usable) == 200


def test_a_drill_that_repeats_an_item_after_any_answer_drops_nothing(read):
    rows = [f"a,x,q,{right},{10 * turn}" for turn, right in enumerate([0, 1, 1, 0, 0, 1])]
    assert len(read("\n".join(["student,skill,item,correct,timestamp", *rows])).usable) == 6


TRANSACTIONS = """\
Row|Anon Student Id|Time|Time Zone|Problem Name|Problem Start Time|Step Name|Attempt At Step|\
Outcome|KC (Fine)|KC Category (Fine)|KC (Fine)|KC (Single-KC)
1|s|2024-03-01 09:00:00|EST|P|2024-03-01 08:59:00|a|1|HINT|add||carry|Single-KC
2|s|2024-03-01 09:00:10|EST|P|2024-03-01 08:59:00|b|1|CORRECT|add|||Single-KC
3|s|2024-03-01 09:00:20|EST|P|2024-03-01 08:59:00|a|2|INCORRECT|add||carry|Single-KC
4|s|2024-03-01 09:00:30|EST|P|2024-03-01 08:59:00|a|3|CORRECT|add||carry|Single-KC
5|s|2024-03-01 09:00:40|EST|P|2024-03-01 08:59:00|||||||
6|s|2024-03-01 09:01:00|EST|P|2024-03-01 09:00:50|a|1|CORRECT|add||carry|Single-KC
""".replace("|", "\t")


def test_datashop_transactions_give_each_views_first_attempts_with_all_their_skills(read):
    log = read(TRANSACTIONS)
    found = [(r.item, r.skills.split(SKILL_JOINER), r.correct) for r in log.usable.itertuples()]
    both = ["add", "carry"]
    assert found == [("P / a", both, 0), ("P / b", ["add"], 1), ("P / a", both, 1)]
    assert log.usable["seconds"].diff().tolist()[1:] == [10, 50]
    assert log.summary["dropped"][RETRY] == {"rows": 2, "first_lines": [4, 5]}
