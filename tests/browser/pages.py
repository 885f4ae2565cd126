"""What a visitor does on the page, and what they read there."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.server.harness import ACTION, eventually
from tutorium.tutoring import Episode

MARKUP = '<img src=x onerror="alert(1)"><b>bold</b>'
PHONE, LAPTOP = {"width": 390, "height": 844}, {"width": 1280, "height": 800}


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, name):
    button(page, name).click()


def field(page, name):
    return page.get_by_role("textbox", name=name)


def choice(page, name):
    return page.get_by_role("combobox", name=name)


def shown(page, selector):
    """In the view that is on show."""
    return page.locator(f"section:not([hidden]) {selector}")


def set_seed(page, seed):
    field = page.get_by_role("spinbutton", name="Seed")
    field.fill(str(seed))
    field.blur()


def expect_used(page, count):
    """So many steps, turns or messages."""
    expect(shown(page, ".outcome b")).to_have_text(re.compile(f"^{count} of "))


@contextmanager
def held(page, pattern):
    """Holds the next such request until the block ends. Gives a function that waits for it."""
    routes = []
    page.route(pattern, lambda route: routes.append(route), times=1)

    def arrival():
        eventually(lambda: page.wait_for_timeout(1) or routes)

    yield arrival
    arrival()
    routes[0].continue_()


def expect_map(page, episode):
    """The map shows the masteries of a local `episode`."""
    observation = episode.observation()
    topics = [(each["subject"], each["topic"]) for each in observation.get("topics", [])]
    masteries = observation["masteries"]
    topics = topics or [(subject, topic) for subject in masteries for topic in masteries[subject]]
    percents = [f"{masteries[subject][topic]:.0%}" for subject, topic in topics]
    expect(shown(page, ".tile .value")).to_have_text(percents)


def expect_to_fit(page):
    assert page.evaluate("document.documentElement.scrollWidth <= window.innerWidth")


def meeting(page, seed):
    """The local twin of the student whom the page then shows."""
    set_seed(page, seed)
    episode = Episode(seed=seed)
    expect_map(page, episode)
    return episode


def teach(page, episode):
    press(page, "Teach")
    episode.step(ACTION)
    expect_map(page, episode)
