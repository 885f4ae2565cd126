import tracemalloc
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.lesson.playing import FixedGrader, action_on, teach
from tests.mocks.commands import TIDES, YEAST, write_course
from tutorium.core import Setup
from tutorium.course import ingest, load_course
from tutorium.errors import InputError
from tutorium.lesson import LessonEpisode, Lessons
from tutorium.lesson.environment import LessonEnvironment
from tutorium.student import Curriculum, Population, TopicParameters

LESSONS = Lessons()
KITCHEN = Curriculum(
    subjects={"Cooking": ["Knife Skills", "Stocks", "Sauces"]}, prerequisites={"Sauces": ["Stocks"]}
)


def row(name, **fields):
    return {"id": name, "text": f"This passage is about {name}.", **fields}


def passage_ids(lessons, place, levels):
    episode, ids = LessonEpisode(lessons, 0), []
    for level in levels:
        ids.append(episode.choose(action_on(episode, place, difficulty=level)).observation)
        episode.step({"explanation": "Stir it."}, FixedGrader())
    return [observation["passage_id"] for observation in ids]


@given(st.integers(0, 2**64 - 1))
def test_every_seed_draws_five_topics_joined_by_the_curriculums_prerequisites(seed):
    plan, curriculum = LESSONS.plan(seed), LESSONS.curriculum
    numbers = [curriculum.number(*topic) for topic in plan.topics]
    assert len(set(numbers)) == 5
    joined = {0}
    for earlier, later in plan.prerequisites * 5:
        assert earlier < later
        assert numbers[earlier] in curriculum.earlier_topics[numbers[later]]
        if joined & {earlier, later}:
            joined |= {earlier, later}
    assert len(joined) == 5


def test_seeds_reach_every_topic_and_keep_their_lessons():
    drawn = Counter(frozenset(LESSONS.plan(seed).topics) for seed in range(200))
    assert len(drawn) > 30
    assert set().union(*drawn) == set(LESSONS.curriculum.topics)
    assert LessonEpisode(seed=1).state() == LessonEpisode(LESSONS, 1).state()
    assert [topic for _, topic in LESSONS.plan(1).topics] == [
        "atomic_structure",
        "bonding",
        "stoichiometry",
        "acids_and_bases",
        "organic_chemistry",
    ]


def test_a_topic_is_learned_better_after_its_prerequisite():
    def gain_after(place):
        episode = LessonEpisode(LESSONS, 1)
        teach(episode, place=place)
        return teach(episode, place=1).info["gain"]

    assert gain_after(0) > 1.2 * gain_after(2)


def test_the_train_split_keeps_the_test_passages_out():
    lessons = Lessons(split="train")
    assert {excerpt.split for excerpt in lessons.excerpts} == {"train"}
    assert passage_ids(LESSONS, 0, [0]) == passage_ids(lessons, 0, [0])
    assert len({excerpt.topic for excerpt in lessons.excerpts}) == 25


def test_rows_find_their_topic_however_it_is_named(tmp_path, caplog):
    course = write_course(
        tmp_path,
        row("a", topic="knife-skills"),
        row("b", topic="cooking.stocks"),
        row("c", title="Sauces"),
        row("d", title="Part 2", origin={"file": "notes/sauces.pdf"}),
        row("e", title="Desserts"),
    )
    lessons = Lessons(course, "all", curriculum=KITCHEN)
    assert [excerpt.id for excerpt in lessons.excerpts] == list("abcd")
    assert "rows that fit no topic (e)" in caplog.text
    plan = lessons.plan(0)
    assert [topic for _, topic in plan.topics] == ["Knife Skills", "Stocks", "Sauces"]
    assert plan.prerequisites == ((1, 2),)
    assert sorted(passage_ids(lessons, 2, [0, 2])) == ["c", "d"]  # in turn, at any difficulty


def test_an_accent_matches_in_either_encoding(tmp_path):
    curriculum = Curriculum(subjects={"Cooking": ["Cr\u00e8me"]})
    course = write_course(tmp_path, row("a", title="Cre\u0300me"))
    assert passage_ids(Lessons(course, "all", curriculum=curriculum), 0, [0]) == ["a"]


def test_a_missing_difficulty_falls_to_an_unlabelled_row_and_then_to_the_nearest(tmp_path):
    rows = [row("e", topic="x", difficulty="easy"), row("m", topic="x", difficulty="medium")]
    assert passage_ids(Lessons(write_course(tmp_path, *rows), "all"), 0, [0, 1, 2]) == list("emm")
    rows.append(row("u", topic="x"))
    assert passage_ids(Lessons(write_course(tmp_path, *rows), "all"), 0, [0, 1, 2]) == list("emu")


def test_a_topic_of_two_subjects_goes_by_the_rows_subject(tmp_path):
    curriculum = Curriculum(subjects={"mathematics": ["basics"], "physics": ["basics"]})
    rows = [row(subject, topic="basics", subject=subject) for subject in ("physics", "math")]
    lessons = Lessons(write_course(tmp_path, *rows), "all", curriculum=curriculum)
    assert [passage_ids(lessons, place, [0, 0]) for place in (0, 1)] == [
        ["math"] * 2,
        ["physics"] * 2,
    ]


def test_plainly_ingested_notes_are_their_own_curriculum(tmp_path):
    names = ["Bread", "Cheese", "Jam", "Pickles", "Tea", "Yoghurt"]
    for name in names:
        text = f"{name} keeps best in a cool place. Warm air lets microbes grow in {name}. " * 6
        (tmp_path / f"{name}.md").write_text(f"# {name}\n\n{text}")
    ingest(sorted(tmp_path.glob("*.md")), tmp_path / "course.jsonl")
    episode = LessonEpisode(Lessons(tmp_path / "course.jsonl"), 3)
    assert len(episode.plan.topics) == 5
    assert {topic for _, topic in episode.plan.topics} < {name.lower() for name in names}
    assert teach(episode).reward > 0


def test_a_course_on_bundled_topics_keeps_their_prerequisites(tmp_path):
    course = write_course(tmp_path, row("a", topic="Optics"), row("b", topic="waves"))
    plan = Lessons(course, "all").plan(0)
    assert (plan.topics, plan.prerequisites) == (
        (("physics", "waves"), ("physics", "optics")),
        ((0, 1),),
    )


def test_topics_without_a_passage_are_named(tmp_path, caplog):
    lessons = Lessons(write_course(tmp_path, row("a", topic="stocks")), curriculum=KITCHEN)
    assert lessons.plan(0).topics == (("Cooking", "Stocks"),)
    assert "2 of the 3 topics" in caplog.text
    assert "Knife Skills, Sauces" in caplog.text
    with pytest.raises(InputError, match=r"bundled course has no passage.*Stocks.*--topic"):
        Lessons(curriculum=KITCHEN)


def test_a_populations_own_curriculum_and_topics_carry_over(tmp_path):
    topics = {"Sauces": TopicParameters(initial_ability=3), "Stocks": TopicParameters()}
    students = Population(curriculum=KITCHEN, topics=topics, topic_spread=0)
    course = write_course(tmp_path, row("sauces"), row("knife_skills"))
    known = LessonEpisode(Lessons(course, "all", students=students), 0).observation()["masteries"]
    assert known["Cooking"]["Sauces"] > 0.9 > 0.2 > known["Cooking"]["Knife Skills"]


@pytest.mark.parametrize("turns", [0, 501, 2.5, "3", True])
def test_a_wrong_number_of_turns_is_refused(turns):
    with pytest.raises(InputError, match="turns"):
        Lessons(turns=turns)


def test_by_default_no_lesson_has_a_test_passage_and_a_topic_that_this_costs_is_named(
    tmp_path, caplog
):
    bundled = Lessons()
    assert {excerpt.split for excerpt in bundled.excerpts} == {"train"}
    assert not caplog.text
    assert [each.id for each in Lessons(write_course(tmp_path, TIDES, YEAST)).excerpts] == ["yeast"]
    assert "the train split has no passage for tides" in caplog.text


@pytest.mark.parametrize(
    ("topics", "tested", "split"), [(8, 5, "test"), (8, 4, "all"), (2, 2, "test"), (2, 0, "all")]
)
def test_an_evaluation_plays_the_test_passages_if_they_fill_a_lesson(
    tmp_path, topics, tested, split
):
    rows = [row(f"seen {n}", topic=f"t{n}", split="train") for n in range(topics)]
    rows += [row(f"unseen {n}", topic=f"t{n}", split="test") for n in range(tested)]
    setup = Setup(LessonEnvironment, "test", course=write_course(tmp_path, *rows))
    assert setup.reset.split == split
    assert len(setup.start(0).plan.topics) == min(topics, 5)


def test_an_evaluation_on_the_bundled_course_meets_no_training_passage(caplog):
    setup, held_out = Setup(LessonEnvironment, "test"), load_course(split="test")
    for seed in range(20):
        episode = setup.start(seed)
        seen = episode.choose(action_on(episode, seed % 5)).observation
        assert seen["passage_id"] in {excerpt.id for excerpt in held_out}
    assert not caplog.text


def test_the_texts_of_a_large_course_stay_on_disk(tmp_path):
    text = "Stir the stock slowly. " * 800
    rows = [{"id": f"p{n}", "topic": f"t{n % 5}", "text": f"{text}{n}."} for n in range(600)]
    course = write_course(tmp_path, *rows)
    tracemalloc.start()
    lessons = Lessons(course, "all")
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < len(rows) * len(text) / 3
    assert sorted(each.text for each in lessons.excerpts) == sorted(each["text"] for each in rows)
