import re
from typing import get_args

from playwright.sync_api import expect

from tests.browser.pages import (
    MARKUP,
    PHONE,
    expect_to_fit,
    expect_used,
    field,
    held,
    press,
    shown,
)
from tests.server.harness import private
from tutorium.dialogue.problems import mistakes
from tutorium.dialogue.rules import Kind

UNWORDED = """async ([moves, mistakes]) => {
    const { effectOf, mistakeOf } = await import("./web/scripts/effects.js");
    const told = (mistake) => mistakeOf({ mistake, moves: [] });
    return [
        ...moves.filter((kind) => !effectOf({ kind })),
        ...mistakes.filter((mistake) => told(mistake) === told("unheard of")),
    ];
}"""


def say(page, message):
    field(page, "Your message").fill(message)
    page.keyboard.press("Control+Enter")


def test_a_dialogue_equals_the_served_one_and_ends_with_what_each_message_did(visit, http):
    session = private(http, "/dialogue")
    answer = http.post("/dialogue/reset", json={"seed": 3}, headers=session).json()
    page = visit("dialogue?seed=3", viewport=PHONE)
    expect(shown(page, ".listener")).to_have_text(answer["observation"]["problem"])
    rewards = []
    while not answer["done"]:
        expect(shown(page, ".effect")).to_have_count(0)
        number = re.findall(r"\d+", answer["observation"]["student"]) or ["that"]
        message = f"How did you get {number[-1]}?" if rewards else MARKUP
        say(page, message)
        action = {"action": {"message": message}}
        answer = http.post("/dialogue/step", json=action, headers=session).json()
        rewards.append(answer["reward"])
        expect_used(page, len(rewards))
        expect(shown(page, ".speech").last).to_contain_text(answer["observation"]["student"])
    points = [re.compile(rf"^[+−]?{abs(round(100 * reward))} point") for reward in rewards]
    expect(shown(page, ".effect")).to_have_text(points)
    result = page.get_by_role("region", name="The result")
    expect(result).to_contain_text(f"After it{answer['observation']['score']:.0%}")
    expect(shown(page, ".outcome")).to_be_in_viewport(ratio=1)
    expect(shown(page, "img")).to_have_count(0)
    expect_to_fit(page)
    assert page.evaluate(UNWORDED, [get_args(Kind), get_args(mistakes.Kind)]) == []


def test_no_message_is_wasted_or_lost(visit):
    page = visit("dialogue?seed=3")
    for message, reason in {"?": "no words", "why " * 301: "1,200 or fewer"}.items():
        say(page, message)
        expect(page.get_by_role("alert")).to_contain_text(reason)
    with held(page, "**/step") as arrival:
        say(page, "What does the problem ask?")
        arrival()
        page.keyboard.type(" And then")
    expect_used(page, 1)
    page.reload()
    expect(shown(page, ".speech")).to_have_count(3)
    expect(field(page, "Your message")).to_have_value("And then")
    press(page, "Send")
    expect_used(page, 2)
