import re

from playwright.sync_api import expect

from tests.browser.pages import MARKUP, expect_to_fit, field, held, press, shown
from tests.explanation.fakes import fake_models
from tests.server.harness import SOURCE, TEXT, ScriptedGrader, running
from tutorium.explanation import METRICS, Grader
from tutorium.teaching import Passages

FALSE = "For example, a lever arm of 2 m with a force of 3 N gives 2 * 3 = 7."


def grade(page, source, response):
    field(page, "Passage").fill(source)
    field(page, "Explanation").fill(response)
    page.keyboard.press("Control+Enter")


def test_the_scores_are_the_graders_and_a_finding_lights_its_sentence_after_emoji(visit):
    response = f"{TEXT} 🎉🎉 𝑥 is fun. {FALSE} That is all."
    local = Grader(fake_models()).grade(SOURCE, response, "physics")
    page = visit("grade")
    page.get_by_role("combobox", name="Subject").select_option("physics")
    grade(page, SOURCE, response)
    expect(shown(page, ".ring b")).to_have_text(f"{local.reward:.2f}")
    expect(shown(page, ".meter b")).to_have_text([f"{local[name]:.2f}" for name in METRICS])
    expect(page.get_by_role("region", name="Grade", exact=True)).to_be_focused()
    expect(shown(page, ".verdict-card")).to_contain_text("against the passage alone")
    expect(shown(page, ".metrics-card")).to_contain_text("Agrees with the passage")
    wrong = next(finding for finding in local.findings if finding.kind == "wrong_quantity")
    page.get_by_role("button", name=wrong.message).focus()
    assert shown(page, "mark.lit").all_text_contents() == [FALSE]
    field(page, "Explanation").press("x")
    expect(shown(page, ".stale")).to_be_visible()
    field(page, "Explanation").press("Backspace")
    expect(shown(page, ".stale")).to_be_hidden()


def test_a_grade_that_arrives_during_typing_is_marked_and_leaves_the_focus(visit):
    page = visit("grade")
    with held(page, "**/review") as arrival:
        grade(page, SOURCE, TEXT)
        arrival()
        page.keyboard.insert_text(FALSE)
    expect(shown(page, ".stale")).to_contain_text("the earlier text")
    expect(shown(page, ".outdated .ring")).to_be_visible()
    expect(field(page, "Explanation")).to_be_focused()


def test_an_example_asks_before_it_replaces_the_visitors_words(visit):
    page = visit("grade")
    field(page, "Explanation").fill(TEXT)
    for name in ("A careful example", "A passage from the course"):
        press(page, name)
        press(page, "Keep my work")
        expect(field(page, "Explanation")).to_have_value(TEXT)
    press(page, "A careful example")
    press(page, "Replace your text")
    expect(shown(page, ".annotated")).to_contain_text("Start with two things")


def test_pasted_markup_stays_text(visit):
    response = f"{FALSE[:-1]} {MARKUP}.\n\n<script>alert(2)</script> &amp; " + "x" * 300
    page = visit("grade", viewport={"width": 320, "height": 640})
    grade(page, f"{SOURCE} `{MARKUP}` is a tag.", response)
    expect(shown(page, "mark").first).to_be_visible()
    assert shown(page, ":is(img, script, .annotated b)").count() == 0
    shown(page, ".annotated sup").evaluate_all("marks => marks.forEach(mark => mark.remove())")
    assert shown(page, ".annotated").text_content() == response
    expect_to_fit(page)


def test_the_graph_shows_which_concepts_the_flawed_example_leaves_out(visit):
    page = visit("grade")
    press(page, "A flawed example")
    graph = page.get_by_role("img", name="volume (not named)")
    expect(graph.locator(".unnamed text")).to_have_text(["volume"])
    assert "mass before density" in graph.get_attribute("aria-label")
    expect(shown(page, "mark.bad").first).to_be_visible()

    press(page, "A passage from the course")
    expect(field(page, "Explanation")).to_be_focused()
    assert field(page, "Passage").input_value() in {excerpt.text for excerpt in Passages()}


def test_a_failure_is_shown_in_place_of_a_score_and_loses_no_text(visit):
    grader = ScriptedGrader()
    with running(grader) as http:
        page = visit("grade", http)
        grade(page, "...", TEXT)
        expect(page.get_by_role("alert")).to_contain_text("The passage has no words yet.")
        grade(
            page,
            "La palanca es una barra que gira sobre un punto de apoyo y levanta la carga.",
            TEXT,
        )
        expect(page.get_by_role("alert")).to_have_text(re.compile("^the passage does not seem"))
        grade(page, SOURCE, "<think>Levers.</think>")
        expect(shown(page, ".ring b")).to_have_text("0.00")
        expect(shown(page, ".metrics-card")).to_be_hidden()
        grader.broken = True
        grade(page, SOURCE, TEXT)
        expect(page.get_by_role("alert")).to_contain_text("could not load")
        expect(shown(page, ".ring")).to_be_hidden()
        grader.broken = False
        press(page, "Try again")
        expect(shown(page, ".annotated")).to_contain_text("Think of a seesaw")
