"""Browsers differ most in what they restore, so the keeping of work is also tried in Firefox."""

import pytest

from tests.browser.conftest import installed
from tests.browser.firefox import Tab, launched
from tests.server.harness import url_of


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with launched(installed("firefox-esr"), tmp_path_factory.mktemp("profile")) as send:
        yield send


@pytest.fixture
def tab(firefox):
    return Tab(firefox)


@pytest.fixture
def page(http):
    return f"{url_of(http)}/web"


def test_an_episode_outlasts_a_reload_and_back_in_its_own_tab(firefox, tab, page):
    tab.go(f"{page}#teach?seed=5")
    tab.click("button", "Teach")
    tab.sees(".outcome", "1 of")
    tab.reload()
    tab.click("button", "Teach")
    tab.sees(".outcome", "2 of")
    tab.go(f"{page}/icon.svg")
    tab.back()
    tab.click("button", "Teach")
    tab.sees(".outcome", "3 of")
    tab.sees(".legend", "You")

    other = Tab(firefox)
    other.go(f"{page}#teach?seed=5")
    other.sees(".outcome b", "0 of")


def test_a_lessons_draft_outlasts_a_reload_and_another_student(tab, page):
    tab.go(f"{page}#lesson?seed=1")
    tab.click("button", "Get the passage")
    tab.type("textarea", "Half a thought")
    tab.reload()
    tab.sees("textarea", "Half a thought")
    tab.click("button", "New student")
    tab.sees("button", "Get the passage")
    tab.back()
    tab.sees("textarea", "Half a thought")
    tab.click("button", "Explain")
    tab.sees(".annotated", "Half a thought")


def test_a_grade_and_its_later_edit_outlast_a_reload(tab, page):
    tab.go(f"{page}#grade")
    tab.click("button", "A flawed example")
    tab.sees(".ring")
    tab.type("[name=response]", "More")
    tab.reload()
    tab.sees("[name=response]", "More")
    tab.sees("select", "physics")
    tab.sees(".outdated .ring")


def test_a_dialogue_and_its_draft_outlast_a_reload(tab, page):
    tab.go(f"{page}#dialogue?seed=3")
    tab.type("textarea", "Why?")
    tab.click("button", "Send")
    tab.sees(".outcome", "1 of")
    tab.type("textarea", "And then")
    tab.reload()
    tab.sees(".speech", "Why?")
    tab.sees("textarea", "And then")
