import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.pages import (
    LAPTOP,
    MARKUP,
    PHONE,
    button,
    choice,
    expect_map,
    expect_to_fit,
    expect_used,
    held,
    meeting,
    press,
    shown,
    teach,
)
from tests.server.harness import ACTION, running
from tutorium.server.playground.watching import TUTORS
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
    legend = [f"Heuristic {scores[1]}", f"You {scores[0]} so far"]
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
    expect(shown(page, ".legend")).to_have_text("You not finished")
    page.get_by_role("radio", name="Calculus").check()
    expect(shown(page, ".chosen")).to_have_text("Calculus builds on trigonometry")
    for strategy in ("Introduce", "Reinforce"):
        page.get_by_role("radio", name=strategy).check()
        assert "%" not in shown(page, ".board").inner_text()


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


def test_a_double_click_or_a_held_key_spends_one_step(visit):
    page = visit("teach")
    episode = meeting(page, 5)
    button(page, "Teach").dblclick()
    for _ in range(3):
        page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    page.get_by_role("radio", name="Geometry").check()
    press(page, "Teach")
    for action in (ACTION, ACTION, ACTION | {"topic": "geometry"}):
        episode.step(action)
    expect_map(page, episode)


def test_quick_arrow_keys_all_count(visit):
    page = visit("teach?seed=5")
    teacher = choice(page, "Who teaches")
    expect_used(page, 0)
    with held(page, "**/reset") as arrival:
        teacher.press("ArrowDown")
        arrival()
        teacher.press("ArrowDown")
    teacher.press("ArrowDown")
    press(page, "One step")
    expect_used(page, 1)
    expect(teacher).to_have_value(TUTORS[2])
    expect(shown(page, ".legend li")).to_have_text([re.compile(TUTORS[2], re.IGNORECASE)])


def test_the_legend_names_the_winner_and_a_near_miss_is_not_rounded_to_the_target(visit):
    def finishing_at(score):
        def finish(route):
            answer = route.fetch().json()
            answer["observation"]["score"] = score
            route.fulfill(json=answer | {"done": True})

        return finish

    page = visit("teach?task=hidden_student&seed=11")
    for tutor, score in [("random", 0.31), ("heuristic", 0.4991), ("leitner", 0.4962)]:
        page.route("**/tutor_step", finishing_at(score), times=1)
        choice(page, "Who teaches").select_option(tutor)
        expect_used(page, 0)
        press(page, "One step")
        expect_used(page, 1)
    expect(shown(page, ".outcome")).to_contain_text("0.496, which misses the target of 0.50.")
    legend = ["Heuristic 0.499 best", "Leitner 0.496", "Random 0.310"]
    expect(shown(page, ".legend li")).to_have_text(legend)


@pytest.mark.parametrize(
    ("viewport", "in_view"), [(PHONE, [".outcome"]), (LAPTOP, [".outcome", ".chart"])]
)
def test_what_matters_needs_no_scrolling_and_no_name_is_cut(visit, viewport, in_view):
    page = visit("teach?seed=5", viewport=viewport)
    press(page, "Teach")
    expect_used(page, 1)
    for selector in in_view:
        expect(shown(page, selector)).to_be_in_viewport(ratio=1)
    is_legible = """name => name.scrollWidth <= name.clientWidth
        && parseFloat(getComputedStyle(name).fontSize) >= 12"""
    assert shown(page, ".tile .name").evaluate_all(f"names => names.every({is_legible})")
    expect_to_fit(page)
