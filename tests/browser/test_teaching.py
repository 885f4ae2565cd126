import json

from playwright.sync_api import expect

from tests.browser.pages import (
    MARKUP,
    button,
    expect_map,
    expect_to_fit,
    meeting,
    press,
    shown,
    teach,
)
from tests.server.harness import ACTION, running
from tutorium.tutoring import Episode
from tutorium.tutors import make_tutor


def test_a_visitor_teaches_by_keyboard_alone(visit):
    page = visit("teach")
    episode = meeting(page, 42)
    button(page, "New student").focus()
    topic = ["Tab", "ArrowDown", "ArrowRight"]
    method = ["Tab", "Tab", "Tab", "ArrowRight", "Tab", "ArrowRight", "Tab", "ArrowLeft"]
    for key in [*topic, *method, "Enter", "Tab", "Space"]:
        page.keyboard.press(key)
    for _ in range(2):
        episode.step(
            {"subject": "physics", "topic": "thermodynamics"}
            | {"activity_type": 2, "difficulty": 1, "strategy": 2}
        )
    expect_map(page, episode)
    expect(shown(page, ".steps li").first).to_contain_text("quiz, medium, spaced")
    expect(button(page, "Teach")).to_be_focused()


def test_a_tutor_gets_the_same_student_and_the_visitor_can_then_go_on(visit):
    page = visit("teach")
    mine, theirs, tutor = meeting(page, 7), Episode(seed=7), make_tutor("heuristic")
    teach(page, mine)
    tutor.reset(theirs.scenario.task.id, theirs.scenario.curriculum, 0)

    page.get_by_label("Who teaches").select_option("heuristic")
    press(page, "One step")
    theirs.step(tutor.act(theirs.observation()))
    expect_map(page, theirs)
    press(page, "Play")
    expect(shown(page, ".steps li").nth(2)).to_be_attached()
    press(page, "To the end")
    while not theirs.done:
        theirs.step(tutor.act(theirs.observation()))
    scores = [f"{episode.grade()['score']:.2f}" for episode in (mine, theirs)]
    expect(page.get_by_role("status")).to_contain_text(f"Final score {scores[1]}, which reaches")
    legend = [f"You {scores[0]} at 1", f"Heuristic {scores[1]}"]
    expect(shown(page, ".legend li")).to_have_text(legend)
    expect(button(page, "Play")).to_be_disabled()

    page.get_by_label("Who teaches").select_option("you")
    teach(page, mine)


def test_a_hidden_student_shows_only_answers(visit):
    page = visit("teach")
    meeting(page, 3)
    page.get_by_role("combobox", name="Task").select_option("hidden_student")
    expect(shown(page, ".tile .value")).to_have_text(["?"] * 25)
    press(page, "Teach")
    correct = Episode("hidden_student", 3).step(ACTION).info["correct"]
    expect(shown(page, ".tile .value")).to_have_text([f"{correct:d}/1"] + ["?"] * 24)
    page.get_by_role("radio", name="Calculus").check()
    expect(shown(page, ".chosen")).to_have_text("Calculus builds on trigonometry")
    assert "%" not in shown(page, ".student-card").inner_text()


def test_visitors_share_no_episode(visit, http):
    shared = http.post("/reset").json()["observation"]
    pages = [visit("teach"), visit("teach", viewport={"width": 320, "height": 640})]
    episodes = [meeting(page, seed) for seed, page in enumerate(pages)]
    for turn in (0, 1, 0):
        teach(pages[turn], episodes[turn])
    assert shared.items() <= http.get("/state").json().items()
    expect_to_fit(pages[1])


def test_a_users_own_topics_stay_text(visit, tmp_path):
    file = tmp_path / "curriculum.json"
    file.write_text(json.dumps({"subjects": {MARKUP: [MARKUP, "constructor", "12"]}}))
    with running(curriculum=file) as http:
        page = visit("teach", http)
        press(page, "Teach")
        expect(page.get_by_role("status")).to_contain_text(MARKUP)
        expect(shown(page, ".tile .name")).to_have_text([MARKUP, "Constructor", "12"])
        expect(shown(page, "img")).to_have_count(0)
