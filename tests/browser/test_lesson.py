from playwright.sync_api import expect

from tests.browser.pages import button, expect_map, expect_to_fit, press, set_seed, shown
from tests.explanation.fakes import fake_models
from tests.server.harness import ACTION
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
