import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.mocks.commands import TIDES, YEAST, write_course
from tutorium.course import load_course
from tutorium.errors import InputError
from tutorium.explanation import SUBJECTS
from tutorium.teaching import Passages

TEST = Passages(split="test")


@given(st.integers(0, 2**53))
def test_consecutive_seeds_reach_every_passage_once(first):
    chosen = [TEST.choose(first + offset).id for offset in range(len(TEST))]
    assert sorted(chosen) == sorted(excerpt.id for excerpt in load_course(split="test"))


def test_the_first_few_passages_cover_every_subject():
    assert {excerpt.subject for excerpt in TEST.excerpts[: len(SUBJECTS)]} == set(SUBJECTS)


def test_the_order_ignores_the_order_of_the_rows(tmp_path):
    rows = [YEAST | {"id": number} for number in range(8)]
    forward = Passages(write_course(tmp_path, *rows)).excerpts
    assert Passages(write_course(tmp_path, *reversed(rows))).excerpts == forward


def test_a_subject_narrows_the_choice_however_it_is_typed():
    assert {TEST.choose(seed, "Mathematics").subject for seed in range(9)} == {"math"}


def test_what_the_course_lacks_is_named_with_what_it_has(tmp_path):
    passages = Passages(write_course(tmp_path, TIDES, YEAST), "all")
    with pytest.raises(InputError, match="'biology'; choose from physics"):
        passages.choose(0, "biology")
    with pytest.raises(InputError, match=r"unknown passage 'ebb'.*tides"):
        passages.find("ebb")


@pytest.mark.parametrize("seed", [-1, 1.5, "3", True])
def test_a_seed_is_a_whole_number(seed):
    with pytest.raises(InputError, match="seed"):
        TEST.choose(seed)


def test_a_course_without_subjects_says_that_there_is_none_to_choose(tmp_path):
    with pytest.raises(InputError, match="'physics'; there is none to choose from"):
        Passages(write_course(tmp_path, YEAST)).choose(0, "physics")


def test_by_default_no_seed_reaches_a_test_passage():
    passages = Passages()
    assert {passages.choose(seed).split for seed in range(len(Passages(split="all")))} == {"train"}
    held_out = Passages(split="test").excerpts[0]
    assert passages.find(held_out.id) == held_out
