from playwright.sync_api import expect

from tests.browser.pages import expect_map, meeting, press, shown, teach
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
        expect(page.get_by_role("alert")).to_contain_text("sessions are in use")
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
