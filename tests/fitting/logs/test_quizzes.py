import pytest

from tutorium.errors import InputError

# In each, Ada gets only the first question right, and Bo only the second.
EXPORTS = {
    "Moodle": """\
Last name,First name,Email address,Status,Started,Completed,Duration,\
Grade/3.00,Q. 1 /1.00,Q. 2 /2.00
Li,Ada,a@x.example,Finished,1 March 2024  6:41 PM,1 March 2024  6:50 PM,9 mins,2.00,1.00,1.00
Li,Bo,b@x.example,Finished,1 March 2024  6:42 PM,1 March 2024  6:52 PM,10 mins,1.75,-0.25,2.00
Overall average,,,,,,,1.88,0.38,1.50
""",
    "Moodle, with decimal commas and no addresses": """\
Surname;First name;Started on;Grade/3,00;Q. 1 /1,00;Q. 2 /2,00
Li;Ada;1 March 2024  6:41 PM;1,00;1,00;0,00
Li;Bo;1 March 2024  6:42 PM;2,00;0,00;2,00
""",
    "Moodle's responses": """\
Surname,First name,Question 1,Response 1,Right answer 1,Question 2,Response 2,Right answer 2
Li,Ada,Capital?,paris,Paris,2+2,5,4
Li,Bo,Capital?,Lyon,Paris,2+2,4,4
""",
    "Canvas": """\
name,id,sis_id,section,submitted,attempt,"71: Read this.
What is x?",2.0,72: And y?,2.0,73: Did you like it?,0.0,n correct,n incorrect,score
Sam Li,1,,7b,2024-03-01 18:41:02 UTC,1,4,2.0,5,0.0,yes,0.0,1,1,2.0
Sam Li,2,,7b,2024-03-01 18:42:02 UTC,1,3,1.0,6,2.0,no,0.0,1,1,3.0
""",
    "Canvas, new quizzes": """\
Name,ID,Submitted,ItemID,What is x?,EarnedPoints,Status,ItemID,And y?,EarnedPoints,Status
Ada,1,2024-03-01 18:41:02 UTC,71,4,2,Graded,72,5,0,Graded
Bo,2,2024-03-01 18:42:02 UTC,71,3,1,Graded,72,6,1,Graded
""",
    "Google Forms": """\
Timestamp,Total score,Name,Name [Score],Name [Feedback],x?,x? [Score],x? [Feedback],y?,y? [Score]
2024/03/01 6:41:02 PM GMT+1,1.00 / 3,Ada,-- / 0,,4,1.00 / 1,,5,0.00 / 2
2024/03/01 6:42:02 PM GMT+1,2.00 / 3,Bo,-- / 0,,3,0.00 / 1,,6,2.00 / 2
""",
    "Google Forms, anonymous": """\
Timestamp,x?,x? [Score],x?,x? [Score]
2024/03/01 6:41:02 PM EST,4,1.00 / 1,5,0.00 / 2
2024/03/01 6:42:02 PM EST,3,0.00 / 1,6,2.00 / 2
""",
    "Microsoft Forms": """\
ID,Start time,Email,Name,Total points,x?,Points - x?,Feedback - x?,y?,Points - y?
1,3/14/24 18:41:02,anonymous,,5,4,5,,5,0
2,3/14/24 18:42:02,anonymous,,5,3,0,,6,5
""",
    "numbered questions": "student,girl,Q1,Q2\nAda,1,1,0\nBo,0,0,1\nAverage,,0.5,0.5\n",
    "named questions": "Term 1\nname,age,halves,thirds\nAda,11,right,wrong\nBo,12,wrong,right\n",
}


@pytest.mark.parametrize("export", EXPORTS)
def test_each_graded_question_of_each_attempt_is_an_answer(read, export):
    log = read(EXPORTS[export])
    assert log.usable["correct"].tolist() == [1, 0, 0, 1]
    counts = [log.summary[noun] for noun in ("students", "items", "skills", "dropped")]
    assert counts == [2, 2, 1, {}]
    assert log.usable["seconds"].notna().all() == ("24" in EXPORTS[export])


def test_a_retake_counts_only_after_a_pause_and_a_blank_is_no_answer(read):
    log = read(
        "Email,Started,Q. 1 /1.00,Q. 2 /1.00\n"
        "a,2024-03-01 09:00,0.00,-\n"
        "a,2024-03-01 09:10,1.00,1.00\n"
        "a,2024-03-08 09:00,1.00,0.00\n"
    )
    found = list(zip(log.usable["item"], log.usable["correct"], strict=True))
    assert found == [("Q. 1", 0), ("Q. 2", 1), ("Q. 1", 1), ("Q. 2", 0)]


def test_a_map_gives_the_questions_their_skills(read, tmp_path):
    (tmp_path / "map.csv").write_text("question;skill\nQ. 1;Halves\nQ. 2;Thirds\nQ. 2;Halves\n")
    log = read(EXPORTS["Moodle"], skill_map=tmp_path / "map.csv")
    assert log.usable["skills"].tolist()[:2] == ["halves", "halves\x1fthirds"]
    long = read("student,item,correct\na,Q. 1,1\na,Q. 9,1\n", skill_map=tmp_path / "map.csv")
    assert long.summary["dropped"] == {"no skill": {"rows": 1, "first_lines": [3]}}


def test_a_form_that_grades_nothing_is_refused(read):
    with pytest.raises(InputError, match="no question has a score"):
        read("Timestamp,x?,x? [Score]\n2024/03/01 6:41:02 PM EST,4,-- / 0\n")


def test_a_log_with_one_row_an_answer_is_not_taken_for_a_quiz(read):
    rows = [f"a,fractions,{turn % 2},{turn // 3 % 2}" for turn in range(8)]
    with pytest.raises(InputError, match="no column for skill or correct"):
        read("\n".join(["student,theme,solved,helped", *rows]))
