import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.lesson.playing import FixedGrader, teach
from tutorium.explanation import Grader
from tutorium.lesson import LessonEpisode, Lessons
from tutorium.lesson.effect import effect_of
from tutorium.lesson.repetition import freshness, wording

LESSONS = Lessons()
TEXTS = tomllib.loads(
    (Path(__file__).parents[2] / "benchmarks/lesson_explanations.toml").read_text("utf-8")
)
ATOMS = TEXTS["inside-the-atom"]
TOLD, TOLD_AFRESH = ATOMS["good"]


def about_atoms():
    episode = LessonEpisode(LESSONS, 1)
    assert episode.plan.topics[0].topic == "atomic_structure"
    return episode


def gain(reward, truth=1.0):
    return teach(about_atoms(), FixedGrader(reward, truth)).info["gain"]


def test_the_reward_scales_the_gain_down_to_nothing_for_a_hollow_explanation():
    assert gain(1.0) > gain(0.8) > gain(0.5) > gain(0.35) > 0
    assert gain(0.65) == pytest.approx(gain(1.0) / 2)
    assert gain(0.3) == gain(0.05) == gain(0) == 0


def test_a_false_explanation_sets_the_student_back_however_well_it_is_written():
    assert gain(0.1, truth=0.2) < gain(0.6, truth=0.6) < 0 < gain(0.8, truth=0.85) < gain(0.8)


@given(st.floats(0, 1), st.floats(0, 1), st.floats(0, 1), st.text(max_size=200))
def test_any_grade_gives_an_effect_that_the_student_accepts(reward, truth, mastery, text):
    effect = effect_of(text, FixedGrader(reward, truth).grade, mastery, [wording(text)])
    assert -1 <= effect.quality <= reward
    assert 0 <= effect.strain <= 1


def test_each_repeat_teaches_less_on_any_topic_and_a_new_telling_does_not():
    episode = about_atoms()
    turns = [(TOLD, 0), (TOLD, 0), (TOLD, 1), (TOLD_AFRESH, 0)]
    results = [teach(episode, text=text, place=place) for text, place in turns]
    assert [result.info["freshness"] for result in results] == [1, 1 / 4, 1 / 16, 1]
    assert results[1].info["gain"] < results[0].info["gain"] / 2
    assert "heard much of it before" in results[1].observation["feedback"][1]


def every_fourth_word_replaced(text):
    return " ".join(f"word{i}" if i % 4 == 0 else word for i, word in enumerate(text.split()))


@pytest.mark.parametrize(
    "disguise",
    [
        every_fourth_word_replaced,
        lambda text: " ".join(reversed(text.replace(". ", ".|").split("|"))),
        lambda text: text.upper().replace(". ", ".\n- "),
        lambda text: text.replace("o", "о").replace("t", "t\u200b"),
        lambda text: text.replace(" the ", " that very ").replace(" and ", " as well as "),
        lambda text: f"<think>{TOLD_AFRESH * 20}</think>{text}<!-- {TOLD_AFRESH * 5} -->",
        lambda text: text + TEXTS["speed-and-velocity"]["good"][0],
        lambda text: text[: len(text) // 2],
    ],
)
def test_a_disguised_repeat_is_still_a_repeat(disguise):
    for texts in TEXTS.values():
        told = texts["good"][0]
        assert freshness(wording(disguise(told)), [wording(told)]) < 0.5


def test_two_independent_tellings_of_a_passage_are_both_fresh():
    pairs = [texts["good"] for texts in TEXTS.values() if len(texts["good"]) == 2]
    assert [freshness(wording(second), [wording(first)]) for first, second in pairs] == [1] * 10


def test_an_explanation_that_misled_can_be_mended():
    episode = about_atoms()
    teach(episode, FixedGrader(0.4, truth=0.5), TOLD.replace("6 protons", "7 protons"))
    assert teach(episode, text=TOLD).info["freshness"] == 1


def test_hard_prose_costs_a_novice_engagement_but_not_an_expert():
    dense = (
        "Atomic nuclei concentrate the constituent nucleons, whose attraction confines the "
        "surrounding electrons within a small region of space."
    )
    plain, hard = (teach(about_atoms(), text=text) for text in (TOLD, dense))
    assert plain.info["strain"] == 0
    cost = plain.observation["engagement"] - hard.observation["engagement"]
    assert cost == pytest.approx(hard.info["strain"])
    assert cost > 0.1
    assert "hard for this student" in hard.observation["feedback"][1]
    assert effect_of(dense, FixedGrader().grade, 0.95, []).strain < cost / 3


@pytest.mark.slow
def test_with_the_real_grader_only_real_teaching_teaches():
    grader = Grader(nli="base")
    passage = next(excerpt.text for excerpt in LESSONS.excerpts if excerpt.id == "inside-the-atom")
    hollow = "Atoms are an important topic. Each of its ideas leads to the next."
    good, copied, empty, false = (
        teach(about_atoms(), grader, text).info["gain"]
        for text in (TOLD, passage, hollow, ATOMS["false"])
    )
    assert good > 0.1
    assert copied < good / 5
    assert false < empty == 0
