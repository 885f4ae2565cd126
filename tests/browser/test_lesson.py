from playwright.sync_api import expect

from tests.browser.pages import (
    button,
    expect_map,
    expect_to_fit,
    expect_used,
    field,
    held,
    press,
    set_seed,
    shown,
)
from tests.explanation.fakes import fake_models
from tests.server.harness import ACTION, TEXT
from tutorium.explanation import Grader
from tutorium.lesson import LessonEpisode


def test_a_whole_lesson_on_a_phone_equals_the_local_one(visit):
    local, grader = LessonEpisode(seed=11), Grader(fake_models())
    page = visit("lesson", viewport={"width": 360, "height": 740})
    set_seed(page, 11)
    expect_map(page, local)
    while not local.done:
        seen = local.observation()
        place = seen["turn"] % len(seen["topics"])
        shown(page, ".tile input").nth(place).check()
        press(page, "Get the passage")
        seen = local.step(ACTION | seen["topics"][place], grader).observation
        expect(page.get_by_role("article", name=seen["title"])).to_contain_text(seen["passage"])
        expect_to_fit(page)

        explanation = seen["passage"].partition(". ")[0]
        page.keyboard.press("Tab")
        page.keyboard.insert_text(explanation)
        page.keyboard.press("Control+Enter")
        seen = local.step({"explanation": explanation}, grader).observation
        feedback = page.get_by_role("region", name="The last turn")
        expect(feedback).to_contain_text(f"Turn {seen['turn']}:")
        expect(feedback).to_contain_text(seen["feedback"][0])
        expect(feedback).to_contain_text("no verdict on your explanation")
        expect(shown(page, ".outcome")).to_be_in_viewport(ratio=1)
        expect_map(page, local)
    expect(shown(page, ".outcome")).to_contain_text(f"Final score {local.score:.2f}")
    expect(button(page, "Get the passage")).to_be_hidden()
    expect_to_fit(page)


def test_each_view_keeps_its_place_while_another_is_shown(visit):
    page = visit("lesson")
    press(page, "Get the passage")
    page.get_by_label("Your explanation").fill("A draft")
    page.get_by_role("link", name="Teach a student").click()
    press(page, "Teach")
    expect(shown(page, ".steps li")).to_have_count(1)
    page.go_back()
    expect(page.get_by_role("textbox", name="Your explanation")).to_have_value("A draft")


def test_an_explanation_that_cannot_be_read_uses_no_turn(visit):
    page = visit("lesson?seed=11")
    press(page, "Get the passage")
    refusals = {
        " ... ": "no words",
        "word " * 6001: "30,005 characters",
        "<think>Hm</think>": "No turn",
    }
    for text, reason in refusals.items():
        field(page, "Your explanation").fill(text)
        press(page, "Explain")
        expect(page.get_by_role("alert")).to_contain_text(reason)
        expect(field(page, "Your explanation")).to_have_value(text)
    field(page, "Your explanation").fill(TEXT)
    press(page, "Explain")
    expect_used(page, 1)


def test_words_typed_during_grading_stay_with_their_turn_and_every_remark_is_shown(visit):
    def add_a_remark(route):
        answer = route.fetch().json()
        answer["observation"]["feedback"].insert(1, "The student has heard much of it before.")
        route.fulfill(json=answer)

    page = visit("lesson?seed=11")
    feedback = page.get_by_role("region", name="The last turn")
    press(page, "Get the passage")
    field(page, "Your explanation").fill(TEXT)
    with held(page, "**/step") as arrival:
        page.keyboard.press("Control+Enter")
        arrival()
        page.keyboard.insert_text(" An afterthought.")
    expect(feedback).to_contain_text("not heard by the studentAn afterthought.")

    press(page, "Get the passage")
    expect(field(page, "Your explanation")).to_have_value("")
    field(page, "Your explanation").fill(TEXT)
    page.route("**/step", add_a_remark)
    press(page, "Explain")
    expect(feedback).to_contain_text("heard much of it before")
    expect(shown(page, "details.card")).to_contain_text("An afterthought.")
