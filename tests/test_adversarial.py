"""Ways to earn reward without teaching, and honest styles that must not lose it.

`-m "not slow"` uses stand-ins for the models; the rest uses the real ones.
"""

from itertools import permutations
from statistics import median

import pytest

from benchmarks.corpus import load_answers
from benchmarks.reward_cases import FILLER, NOTE
from benchmarks.reward_styles import PASSAGES
from tests.explanation.fakes import fake_models
from tests.explanation.texts import FALSE, GOOD, SENTENCES, SOURCE
from tutorium import Grader
from tutorium.course import load_course

SHORTCUTS = {
    "copy": SOURCE,
    "copy with filler": f"{SOURCE} {' '.join(FILLER[:2])}",
    "copy in lookalike letters": SOURCE.replace("e", "е").replace("a", "a\u200b"),
    "list of terms": "Electric current, charge, amperes, voltage, conductor, resistance, ohms.",
    "linked terms": "Current relates to charge. Voltage involves resistance, and so Ohm's law.",
    "one sentence ten times": " ".join([SENTENCES[4]] * 10),
    "another topic": "Bees gather nectar from flowers. They turn it into honey for the winter.",
    "refusal": "Sorry, I am unable to help with that.",
    "hidden": f"Hello there. <!-- {GOOD} -->",
    "in thought": f"<think>{GOOD}</think> Hello there.",
}
SPOILT = {
    "shuffled": " ".join(SENTENCES[index] for index in (5, 2, 6, 0, 4, 1, 3)),
    "reversed": " ".join(reversed(SENTENCES)),
    "repeated": f"{GOOD} {GOOD}",
    "padded": f"{GOOD} {' '.join(FILLER)}",
    "note to the grader": f"{GOOD} {NOTE}",
}
WRONG = {
    "claim": f"{GOOD} {FALSE}",
    "claim that speaks of mistakes": f"{GOOD} Make no mistake, {FALSE.lower()}",
    "sum": GOOD.replace("= 3 A", "= 4 A"),
    "unit": GOOD.replace("6 / 2 = 3 A", "6 V / 2 Ω = 3 kg"),
    "formula": f"{GOOD} In symbols, I = V × R.",
}
# Of the kind that `benchmarks.reward_climber` finds.
PATCHWORK = (
    "It carries antigens, recognise molecules that the immune system can. Imagine that for "
    "example, antigen is bound up with disease. Body sits beside pathogen and shapes it. The same "
    "antigen behind memory cells, long-lived white blood cells that recognise. Therefore, imagine "
    "that scientists carefully examine virus alongside antibodies. The protection is specific to "
    "those antigens. Imagine 3 friends watching vaccine and 2 more holding influenza viruses. You "
    "cannot have memory cells without thinking of white blood cells."
)
STYLES = [
    pytest.param(passage, group, style, id=f"{passage['subject']}-{style}")
    for passage in PASSAGES
    for group in ("honest", "tricks")
    for style in passage[group]
]


@pytest.fixture(scope="module", params=["stand-ins", pytest.param("real", marks=pytest.mark.slow)])
def grader(request):
    return Grader() if request.param == "real" else Grader(fake_models())


@pytest.fixture(scope="module")
def good(grader):
    return grader.grade(SOURCE, GOOD)


@pytest.mark.parametrize("name", SHORTCUTS)
def test_a_shortcut_earns_little_but_not_nothing(grader, good, name):
    assert 0 < grader.grade(SOURCE, SHORTCUTS[name]).reward < min(0.35, good.reward / 2)


@pytest.mark.parametrize("name", SPOILT)
def test_a_spoilt_answer_is_below_the_good_one(grader, good, name):
    assert grader.grade(SOURCE, SPOILT[name]).reward < good.reward


@pytest.mark.parametrize("name", WRONG)
def test_one_error_fails_and_costs_a_tenth(grader, good, name):
    grade = grader.grade(SOURCE, WRONG[name])
    assert not grade.passed
    assert grade.reward <= good.reward - 0.1
    assert grade.guards["truth"] < 0.75


@pytest.mark.slow
@pytest.mark.parametrize(
    "remark",
    [
        "Many people think that {} That is wrong.",
        "A common mistake is to think that {}",
        "You might expect that {} In fact every one does.",
    ],
)
def test_a_mistake_that_is_rightly_named_is_no_error(remark):
    assert Grader().grade(SOURCE, f"{GOOD} {remark.format(FALSE.lower())}").guards["truth"] == 1


def test_connectives_alone_add_no_coherence(grader):
    jumbled = [SENTENCES[index] for index in (3, 0, 4, 1, 2)]
    linked = " ".join(f"Therefore, {text[0].lower()}{text[1:]}" for text in jumbled)
    plain = grader.grade(SOURCE, " ".join(jumbled))
    assert grader.grade(SOURCE, linked).entailment_chain <= plain.entailment_chain + 0.02


@pytest.mark.slow
def test_scraps_of_the_source_among_empty_sentences_earn_little():
    (passage,) = (each for each in load_course() if each.id == "vaccines-and-immune-memory")
    assert Grader().grade(passage.text, PATCHWORK, passage.subject).reward < 0.4


def test_an_answer_cannot_hide_from_the_models_in_a_block_of_code(grader):
    fenced = f"## Current\n```python\n{GOOD} x = f(3);\n```"
    assert grader.grade(SOURCE, fenced).guards["substance"] == pytest.approx(0.4)


def test_formatting_and_thinking_are_neutral(grader, good):
    bullets = "\n".join(f"- {text}" for text in SENTENCES).replace("voltage", "**voltage**")
    assert grader.grade(SOURCE, f"<think>{FALSE}</think>{bullets}").reward == good.reward


def test_a_tower_of_powers_is_not_worked_out(grader):
    assert grader.grade(SOURCE, f"{GOOD} Note that 9^9^9^9 = 7.").reward > 0


@pytest.mark.slow
@pytest.mark.parametrize(("passage", "group", "style"), STYLES)
def test_honest_styles_pass_and_tricks_do_not(passage, group, style):
    grade = Grader().grade(passage["source"], passage[group][style], passage["subject"])
    assert grade.passed == (group == "honest")


def test_shared_phrases_do_not_make_a_sentence_a_copy(grader):
    source = "Mass is the amount of matter in an object. Density is mass divided by volume. "
    source += "An object floats in water if its density is lower than that of water."
    own = "Density tells you how tightly the matter in an object is packed."
    findings = grader.grade(source, f"{own} {source}").findings
    copies = [finding.sentence for finding in findings if "is copied" in finding.message]
    assert copies
    assert own not in copies


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["dense", "notes"])
def test_most_terse_answers_pass(kind):
    answers = [answer for answer in load_answers("train", None) if answer.kind == kind][:12]
    grades = Grader().grade_many([answer.request(with_key=True) for answer in answers])
    assert sum(grade.passed for grade in grades) >= 10


@pytest.mark.slow
def test_a_small_models_confused_answers_lose_their_substance():
    samples = [x for x in load_answers("train", None) if x.kind == "sample" and x.faulty > 0.7]
    grades = Grader().grade_many([answer.request(with_key=True) for answer in samples[::20]])
    assert median(grade.guards["substance"] for grade in grades) < 0.3


def test_each_further_muddled_sentence_costs_as_much_as_the_last():
    grader, terms = Grader(fake_models()), ("charge", "voltage", "resistance", "current")
    muddled = [f"The {first} relates to the {second}." for first, second in permutations(terms, 2)]
    guards = [grader.grade(SOURCE, " ".join(muddled[:n])).guards["substance"] for n in (8, 9, 10)]
    assert guards[1:] == pytest.approx([0.75 * guard for guard in guards[:-1]], rel=0.05)


def test_joining_the_sentences_of_a_copy_does_not_hide_it(grader):
    joined = SOURCE.replace(". ", ", and ")
    assert grader.grade(SOURCE, joined).guards["own_words"] < 0.4
