import re

import pytest
from playwright.sync_api import expect

from tests.browser.pages import (
    button,
    choice,
    expect_map,
    expect_used,
    meeting,
    press,
    shown,
    teach,
)
from tests.server.harness import ACTION, eventually, private, running, url_of
from tutorium.server import sessions


def test_an_expired_session_comes_back_with_the_same_student(visit, http, monkeypatch):
    page = visit("teach")
    episode = meeting(page, 5)
    teach(page, episode)
    now = sessions.monotonic
    monkeypatch.setattr(sessions, "monotonic", lambda: now() + 10**6)
    with page.expect_response(lambda response: response.status == 404):
        teach(page, episode)


def test_a_step_whose_answer_was_lost_is_taken_once(visit):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page = visit("teach")
    episode = meeting(page, 5)
    page.route("**/step", lose_the_answer, times=1)
    press(page, "Teach")
    expect(page.get_by_role("alert")).to_have_text("The server does not answer.")
    press(page, "Try again")
    episode.step(ACTION)
    expect_map(page, episode)


def test_a_full_server_says_so_and_a_visitor_holds_one_session_until_they_leave(visit):
    with running(max_sessions=1) as http:
        other = private(http)["X-Session-Id"]
        page = visit("teach", http)
        expect(page.get_by_role("alert")).to_contain_text("The server is busy")
        http.delete(f"/sessions/{other}")
        press(page, "Try again")
        teach(page, meeting(page, 5))
        page.goto(f"{url_of(http)}/health")
        eventually(lambda: http.post("/sessions").is_success)


def test_the_page_asks_for_the_token_until_it_is_right(visit):
    with running(token="s3cret") as http:
        page = visit("teach", http)
        field = page.get_by_role("textbox", name="Token")
        field.press("Escape")
        expect(shown(page, "[role=alert]")).to_have_text("This server needs its token.")
        press(page, "Try again")
        field.fill("wrong")
        field.press("Enter")
        expect(page.get_by_text("The server refused that token.")).to_be_visible()
        field.fill(" s3cret ")
        field.press("Enter")
        teach(page, meeting(page, 5))


def test_after_a_failure_the_form_and_the_address_name_the_student_on_the_board(visit):
    page = visit("teach?seed=5")
    expect_used(page, 0)
    first = choice(page, "Task").input_value()
    page.route("**/reset", lambda route: route.abort(), times=1)
    choice(page, "Task").select_option("hidden_student")
    expect(page.get_by_role("alert")).to_be_visible()
    expect(choice(page, "Task")).to_have_value(first)
    expect(page).to_have_url(re.compile(f"task={first}&seed=5$"))
    press(page, "Try again")
    expect(shown(page, ".tile .value").first).to_have_text("?")
    expect(choice(page, "Task")).to_have_value("hidden_student")


def test_trying_again_resumes_a_tutors_play(visit):
    page = visit("teach?seed=5")
    choice(page, "Who teaches").select_option("heuristic")
    page.route("**/tutor_step", lambda route: route.abort(), times=1)
    press(page, "Play")
    press(page, "Try again")
    expect(shown(page, ".steps li").nth(1)).to_be_attached()


def test_a_hung_request_is_announced_and_can_be_given_up(visit):
    page = visit("teach")
    episode = meeting(page, 5)
    page.clock.install()
    page.route("**/step", lambda route: None, times=1)
    with page.expect_request("**/step"):
        press(page, "Teach")
    press(page, "Teach")  # an impatient press must not be spent later
    page.clock.fast_forward(10_000)
    expect(page.get_by_role("alert")).to_contain_text("slow to answer")
    press(page, "Stop waiting")
    expect(button(page, "Try again")).to_be_visible()
    teach(page, episode)
    expect_used(page, 1)


@pytest.mark.parametrize("task", ["single_subject_mastery", "hidden_student"])
def test_a_server_with_other_students_does_not_swap_them_under_the_chart(visit, task):
    page = visit(f"teach?task={task}&seed=5")
    press(page, "Teach")
    expect_used(page, 1)
    with running(students="forgetful") as restarted:

        def forward(route):
            path = route.request.url.split("/", 3)[3]
            route.fulfill(
                response=route.fetch(url=f"{url_of(restarted)}/{path}", headers=own(route))
            )

        def own(route):
            return {"X-Session-Id": route.request.headers.get("x-session-id", "")}

        page.route("**/*", forward)
        for act in (
            lambda: press(page, "Teach"),
            lambda: choice(page, "Who teaches").select_option("heuristic"),
        ):
            act()
            expect(page.get_by_role("alert")).to_contain_text("no longer the one you taught")
            expect(choice(page, "Who teaches")).to_have_value("you")
            expect_used(page, 1)
        press(page, "Meet the new student")
        expect_used(page, 0)
        press(page, "Teach")
        expect_used(page, 1)
        page.unroute_all(behavior="wait")
