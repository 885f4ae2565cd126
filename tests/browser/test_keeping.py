"""Nothing is lost to a reload, to Back, or to a change of student."""

import re

from playwright.sync_api import expect

from tests.browser.pages import (
    button,
    choice,
    expect_map,
    expect_used,
    field,
    meeting,
    press,
    set_seed,
    shown,
    teach,
)
from tests.server.harness import SOURCE, TEXT, url_of
from tutorium.tutoring import Episode


def leave_and_return(page, http):
    page.goto(f"{url_of(http)}/web/icon.svg")
    page.evaluate("history.back()")


def test_an_episode_and_its_chart_outlast_a_reload_and_go_on(visit, http):
    page = visit("teach")
    episode = meeting(page, 5)
    teach(page, episode)
    choice(page, "Who teaches").select_option("heuristic")
    press(page, "One step")
    expect(shown(page, ".legend li")).to_have_count(2)
    expect_used(page, 1)
    legend = shown(page, ".legend li").all_text_contents()

    page.reload()
    expect(shown(page, ".legend li")).to_have_text(legend)
    press(page, "One step")
    expect_used(page, 2)
    choice(page, "Who teaches").select_option("you")
    teach(page, episode)
    leave_and_return(page, http)
    teach(page, episode)
    expect_used(page, 3)


def test_a_lesson_keeps_its_turns_passage_and_draft(visit, http):
    page = visit("lesson")
    draft = field(page, "Your explanation")
    press(page, "Get the passage")
    draft.fill(TEXT)
    press(page, "Explain")
    press(page, "Get the passage")
    draft.fill("Half a thought")
    passage = shown(page, "article").text_content()
    for go_away in (page.reload, lambda: leave_and_return(page, http)):
        go_away()
        expect(draft).to_have_value("Half a thought")
        expect(shown(page, "article")).to_have_text(passage)
        expect(shown(page, ".annotated")).to_contain_text("Think of a seesaw")
    press(page, "Explain")
    expect_used(page, 2)


def test_a_grade_and_its_text_outlast_a_reload(visit):
    page = visit("grade")
    field(page, "Passage").fill(SOURCE)
    field(page, "Explanation").fill(TEXT)
    choice(page, "Subject").select_option("physics")
    press(page, "Grade")
    score = shown(page, ".ring b").text_content()
    field(page, "Explanation").fill(f"{TEXT} More")
    page.reload()
    expect(field(page, "Passage")).to_have_value(SOURCE)
    expect(field(page, "Explanation")).to_have_value(f"{TEXT} More")
    expect(choice(page, "Subject")).to_have_value("physics")
    expect(shown(page, ".ring b")).to_have_text(score)
    expect(shown(page, ".stale")).to_be_visible()


def test_a_draft_stays_with_its_student_who_can_be_gone_back_to(visit):
    page = visit("lesson?seed=1")
    draft = field(page, "Your explanation")
    press(page, "Get the passage")
    draft.fill("For the first")
    set_seed(page, 2)
    press(page, "Get the passage")
    expect(draft).to_have_value("")
    draft.fill("For the second")
    page.evaluate("history.back()")
    expect(draft).to_have_value("For the first")
    page.get_by_role("link", name="seed 2").click()
    expect(draft).to_have_value("For the second")

    press(page, "Start over")
    press(page, "Keep my work")
    expect(draft).to_have_value("For the second")
    press(page, "Start over")
    page.get_by_role("dialog").get_by_role("button", name="Start over").click()
    expect(button(page, "Get the passage")).to_be_visible()


def test_a_link_shares_the_student_and_each_tab_has_its_own_work(visit):
    page = visit("teach")
    choice(page, "Task").select_option("multi_subject_balance")
    set_seed(page, 9)
    episode = Episode("multi_subject_balance", 9)
    teach(page, episode)
    assert page.url.endswith("#teach?task=multi_subject_balance&seed=9")
    other = page.context.new_page()
    other.goto(page.url)
    expect_map(other, Episode("multi_subject_balance", 9))

    choice(page, "Task").press("ArrowDown")
    expect_used(page, 0)
    choice(page, "Task").press("ArrowUp")
    expect_map(page, episode)


def test_a_bad_seed_or_link_is_named_and_the_form_matches_the_board(visit):
    page = visit("teach?task=nothing&seed=5")
    expect(page.get_by_role("alert")).to_contain_text("no task “nothing”")
    for seed in ("", "-1", "1.5"):
        set_seed(page, seed)
        expect(page.get_by_role("alert")).to_contain_text("so it stays 5")
    choice(page, "Task").select_option("hidden_student")
    press(page, "Teach")
    expect(shown(page, ".tile .value").first).to_have_text(re.compile("/1$"))
    expect(page.get_by_role("spinbutton", name="Seed")).to_have_value("5")


def test_with_storage_full_the_page_works_and_asks_before_it_is_left(visit):
    page = visit("teach")
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    teach(page, meeting(page, 5))
    with page.expect_event("dialog") as asked:
        page.close(run_before_unload=True)
    assert asked.value.type == "beforeunload"
    asked.value.accept()
