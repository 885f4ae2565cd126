import pandas as pd
import pytest

from tutorium.errors import InputError
from tutorium.fitting import LogFormat
from tutorium.fitting.logs import SKILL_JOINER, read_log

PLAIN = """\
student,skill,item,correct,timestamp
Zoë,Área,q1,0,2024-03-14 09:00:00
Zoë,"Ratios, rates",q2,1,2024-03-02 09:00:30
Li,Área,q1,1,2024-03-15 10:00:00
"""
ASSISTMENTS = """\
\ufefforder_id,user_id,problem_id,original,correct,skill_id,skill_name,template_id
30,7,502,1,1,2,Ratios,9
10,7,501,1,0,1,Area,9
20,7,503,1,1,,,9
10,7,501,1,0,2,Ratios,9
10,7,501,1,0,2,Ratios,9
40,7,504,1,0,1_2,Area,9
"""
DATASHOP = """\
Row\tAnon Student Id\tProblem Name\tStep Name\tFirst Transaction Time\tCorrect First Attempt\t\
KC(Default)
1\ts1\tP1\t"x\t2006-10-26 09:51:58.0\t0\tadd~~carry
2\ts1\tP1\ty"\t2006-10-26 09:52:58.0\t1\t
3\ts1\tP2\ty"\t2006-10-26 09:53:58.0\t1\tadd
"""


def answers(log):
    return [(row.skills.split(SKILL_JOINER), row.correct) for row in log.usable.itertuples()]


def test_a_plain_log_is_put_in_order_of_time(read):
    log = read(PLAIN)
    assert answers(log) == [(["área"], 1), (["ratios, rates"], 1), (["área"], 0)]
    assert log.answer_of_row.tolist() == [2, 1, 0]


def test_an_assistments_answer_counts_once_however_many_rows_it_has(read):
    log = read(ASSISTMENTS)
    assert answers(log) == [(["1", "2"], 0), (["2"], 1), (["1", "2"], 0)]
    assert log.labels == {"1": "Area", "2": "Ratios"}
    assert (log.summary["layout"], log.summary["merged"]) == ("ASSISTments", 2)
    assert log.summary["dropped"] == {"no skill": {"rows": 1, "first_lines": [4]}}


def test_datashop_steps_are_items_and_a_quotation_mark_swallows_no_row(read):
    log = read(DATASHOP)
    assert answers(log) == [(["add", "carry"], 0), (["add"], 1)]
    assert log.usable["item"].tolist() == ['P1 / "x', 'P2 / y"']
    assert log.usable["seconds"].diff().iloc[1] == 120
    assert log.summary["dropped"] == {"no skill": {"rows": 1, "first_lines": [3]}}


def test_pybkt_rows_follow_their_order_and_minus_one_is_no_answer(read):
    log = read("order_id,user_id,skill_name,correct\n10,a,x,1\n9,a,x,0\n11,a,x,-1\n")
    assert answers(log) == [(["x"], 0), (["x"], 1)]
    assert list(log.summary["dropped"]) == ["no readable answer"]


def test_flags_name_other_columns_and_a_pass_mark_settles_partial_scores(read):
    text = "\ufeffuser_id,qid,sequence_id,log_id,correct\n5,2,1,90,0.6\n5,3,2,80,1\n"
    flags = {"skill_column": "sequence_id", "item_column": "qid", "time_column": "log_id"}
    assert answers(read(text, **flags)) == [(["2"], 1), (["1"], 0)]
    assert read(text, **flags).summary["partial_scores"] == 1
    assert answers(read(text, **flags, pass_mark=0.5)) == [(["2"], 1), (["1"], 1)]


def test_answers_of_one_day_stay_apart(read):
    rows = [
        f"s{s},{skill},{(s + len(skill)) % 2},2024-03-15" for s in range(9) for skill in ("a", "bb")
    ]
    assert read("\n".join(["student,skill,correct,date", *rows])).summary["answers"] == 18


SPELLINGS = {
    "semicolons": PLAIN.replace(",", ";").replace("Ratios;", "Ratios,"),
    "windows line ends": PLAIN.replace("\n", "\r\n"),
    "a title and empty rows": "Spring term\n\n" + PLAIN + ",,,,\n\n",
    "other headers": PLAIN.replace("student,skill", " User ID ,SKILL"),
    "words for answers": PLAIN.replace(",0,", ",FALSE,").replace(",1,", ",yes,"),
    "decomposed accents": PLAIN.replace("Zoë", "Zoe\u0308", 1).replace("Á", "A\u0301", 1),
    "a skill typed another way": PLAIN.replace("Área", "área.", 1),
    "a name typed another way": PLAIN.replace("Zoë", "zoë.", 1),
    "a spreadsheet's days": PLAIN.replace("2024-03-14 09:00:00", "45365.375")
    .replace("2024-03-02 09:00:30", "45353.3753472222")
    .replace("2024-03-15 10:00:00", "45366.4166666667"),
    "day first": PLAIN.replace("2024-03-14", "14/03/2024")
    .replace("2024-03-02", "02/03/2024")
    .replace("2024-03-15", "15/03/2024"),
    "a time zone": PLAIN.replace("15 10:00:00", "15T12:00:00+02:00"),
    "milliseconds": PLAIN.replace("2024-03-14 09:00:00", "1710406800000")
    .replace("2024-03-02 09:00:30", "1709370030000")
    .replace("2024-03-15 10:00:00", "1710496800000"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_log_saved_another_way_gives_the_same_answers(read, spelling):
    pd.testing.assert_frame_equal(read(SPELLINGS[spelling]).answers, read(PLAIN).answers)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])
def test_the_encoding_makes_no_difference(read, encoding):
    pd.testing.assert_frame_equal(read(PLAIN, encoding).answers, read(PLAIN).answers)


HEADER = "student,skill,correct,timestamp\n"


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        ("", {}, "empty"),
        (HEADER, {}, "no rows"),
        ("student,topic,correct\na,x,1\n", {}, "no column for skill.*--skill-column.*topic"),
        (PLAIN, {"item_column": "task"}, "--item-column: unknown column 'task'"),
        ("student,skill,correct,correct\na,x,1,0\n", {}, "two columns are called 'correct'"),
        ("user_id,student_id,skill,correct\na,b,x,1\n", {}, "student_id or user_id"),
        ("student,KC (A),KC (B),correct\na,x,y,1\n", {}, r"KC \(A\) or KC \(B\)"),
        (HEADER + "a,x,1,03/04/2024\n", {}, "line 2.*--date-order"),
        (HEADER + "a,x,1,13/04/2024\na,x,1,04/13/2024\n", {}, "some dates start with the day"),
        (HEADER + "a,x,1,soon\n", {}, "line 2: 'soon' is not a date"),
        (HEADER + "a,x,85,1\n", {}, "line 2: '85'.*--pass-mark"),
        (HEADER + "a,x,maybe,1\n", {}, "line 2: 'maybe' is not an answer"),
        (HEADER + "a,x,1,1\na,x,-1,2\n", {}, "-1 could mean wrong or unanswered"),
        (HEADER + "a,ratios, rates,1,1\n", {}, "line 2 has 5 cells"),
        (HEADER + 'a,"x,1,1\nb,x,1,1\n', {}, "line 2 has unbalanced quotation marks"),
        (HEADER + "a,,1,1\n", {}, "no row can be used: 1 with no skill"),
        (HEADER + f"a,{'~~'.join(map(str, range(51)))},1,1\n", {}, "limit of 50"),
        (PLAIN, {"pass_mark": 60}, "none reaches 60"),
        (PLAIN, {"time_unit": "fortnights"}, "unknown time unit"),
        (PLAIN, {"pass_mark": float("nan")}, "pass mark"),
    ],
)
def test_a_log_that_is_ambiguous_or_wrong_is_refused_with_the_cause(read, text, flags, cause):
    with pytest.raises(InputError, match=cause):
        read(text, **flags)


def test_generated_ids_that_differ_only_in_case_are_two_students(read):
    assert read("student,skill,correct\naB3,x,1\nab3,x,1\n").summary["students"] == 2


def test_a_percentage_that_equals_the_pass_mark_is_right(read):
    log = read("student,skill,correct\nLi,a,33.3%\nLi,b,33.2%\n", pass_mark=0.333)
    assert answers(log) == [(["a"], 1), (["b"], 0)]


def test_a_pass_mark_in_percent_does_not_make_every_percentage_wrong(read):
    with pytest.raises(InputError, match=r"line 2: '80%'.*--pass-mark 0\.6"):
        read("student,skill,correct\nLi,a,80%\nLi,b,40%\n", pass_mark=60)


def test_a_test_logs_whole_days_are_days_if_the_training_logs_are(read, tmp_path):
    training = read("student,skill,correct,timestamp\na,x,1,45000.5\na,x,0,45001.25\n")
    (tmp_path / "test.csv").write_text(
        "student,skill,correct,timestamp\nb,x,1,45000\nb,x,0,45003\n"
    )
    assert (
        read_log(tmp_path / "test.csv", LogFormat(), habits=training.habits).summary["time_unit"]
        == "d"
    )
