"""adaptive-tutor-env against its specified formulas, as `tests/tutoring/reference.py` has them."""

import random
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tutoring import reference
from tests.tutoring.reference import ACTION, flat
from tutorium.errors import EpisodeStateError, InputError
from tutorium.student import Population
from tutorium.tutoring import Action, Episode, Scenario
from tutorium.tutors import make_tutor

SPECIFIED = {"single_subject_mastery": 20, "multi_subject_balance": 50, "long_term_retention": 80}
tasks, seeds = st.sampled_from(list(SPECIFIED)), st.integers(0, 2**64 - 1)


def exactly(value):
    return pytest.approx(value, abs=1e-12)


def played(scenario, seed, sensibly=False):
    """The observations, actions and results of a whole episode."""
    episode, choices, tutor = Episode(scenario, seed), random.Random(seed), make_tutor("heuristic")
    tutor.reset(scenario.task.id, scenario.curriculum, 0)
    observations, actions, results = [episode.observation()], [], []
    while not episode.done:
        action = Action.from_code(choices.randrange(900), scenario.curriculum)
        actions.append(Action(**tutor.act(observations[-1])) if sensibly else action)
        results.append(episode.step(actions[-1]))
        observations.append(results[-1].observation)
    return observations, actions, results


@pytest.mark.parametrize(("task", "budget"), SPECIFIED.items())
def test_an_episode_starts_with_a_rested_beginner_and_lasts_its_budget(task, budget):
    observations, _, results = played(Scenario(task), 3)
    first = observations[0]
    assert (first["step"], first["max_steps"], first["task_id"]) == (0, budget, task)
    assert first["overall_mastery"] < 0.25 < 0.8 < first["engagement"]
    assert (first["fatigue"], first["last_action"]) == (0, None)
    assert list(flat(first["time_since_last_visit"]).values()) == [0] * 25
    assert [result.done for result in results] == [False] * (budget - 1) + [True]


@given(tasks, seeds, st.booleans())
def test_rewards_and_scores_follow_the_formulas(task, seed, sensibly):
    observations, actions, results = played(Scenario(task), seed, sensibly)
    for before, action, result in zip(observations, actions, results, strict=False):
        after = result.observation
        parts = reference.composite_parts(before, after, (action.subject, action.topic))
        assert result.info["reward_components"] == exactly(parts)
        assert result.reward == exactly(reference.composite(parts))
        assert list(after["subject_masteries"].values()) == exactly(reference.subject_means(after))
        assert after["overall_mastery"] == exactly(fmean(flat(after["masteries"]).values()))
    assert observations[-1]["score"] == exactly(reference.score(task, observations))


@given(seeds, st.sampled_from([100.0, 5.0]))
def test_forgetting_runs_from_the_last_visit_down_to_the_floor(seed, tau):
    scenario = Scenario("long_term_retention", students=Population(memory=tau))
    observations, actions, _ = played(scenario, seed)
    visits = {topic: (0, mastery) for topic, mastery in flat(observations[0]["masteries"]).items()}
    for step, (action, observation) in enumerate(zip(actions, observations[1:], strict=True), 1):
        now, taught = flat(observation["masteries"]), (action.subject, action.topic)
        visits[taught] = (step, now[taught])
        assert now == exactly(
            {k: reference.decayed(m, step - at, tau) for k, (at, m) in visits.items()}
        )
        since = {topic: step - at for topic, (at, _) in visits.items()}
        assert flat(observation["time_since_last_visit"]) == since


@given(tasks, seeds)
def test_engagement_and_fatigue_follow_the_answers_and_the_work(task, seed):
    observations, actions, _ = played(Scenario(task), seed)
    for before, action, after in zip(observations, actions, observations[1:], strict=False):
        change = 0.04 * after["last_correct"] - 0.009 - 0.03 * before["fatigue"]
        assert after["engagement"] == exactly(reference.clip(before["engagement"] + change, 0, 1))
        work = (0.02, 0.05, 0.04, 0.03)[action.activity_type] * (0.6 if action.strategy == 0 else 1)
        assert after["fatigue"] == exactly(0.9 * before["fatigue"] + work)


@given(tasks, seeds, st.booleans())
def test_aligned_rewards_sum_to_the_gain_in_score(task, seed, sensibly):
    observations, _, results = played(Scenario(task, reward="aligned"), seed, sensibly)
    gain = reference.score(task, observations) - reference.score(task, observations[:1])
    assert sum(result.reward for result in results) == exactly(gain)


def test_a_seed_fixes_the_episode_and_another_changes_it():
    assert played(Scenario(), 7) == played(Scenario(), 7)
    assert Episode(seed=7).observation() != Episode(seed=8).observation()
    unseeded = Episode()
    assert Episode(seed=unseeded.state()["seed"]).observation() == unseeded.observation()


def test_the_episode_ends_once_the_scored_topics_are_mastered():
    observations, _, _ = played(Scenario(max_steps=200), 1, sensibly=True)
    means = [observation["subject_masteries"]["mathematics"] for observation in observations]
    assert len(observations) < 200
    assert max(means[:-1]) < 0.92 <= means[-1]


def test_grading_early_gives_the_formula_but_quitting_does_not_pay():
    episode = Episode("long_term_retention", 5)
    first, grade = episode.observation(), episode.grade()
    assert grade["score"] == exactly(reference.score("long_term_retention", [first]))
    assert grade["score"] == pytest.approx(0.48, abs=0.02)
    assert not grade["complete"]
    assert episode.observation() == first
    assert episode.abandon() < 0.05
    left = {topic: reference.decayed(m, 80) for topic, m in flat(first["masteries"]).items()}
    assert flat(episode.observation()["masteries"]) == exactly(left)
    assert episode.grade()["complete"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"subject": "art"}, "unknown subject 'art'; choose from mathematics, physics"),
        ({"topic": "knots"}, "choose from algebra, geometry"),
        ({"topic": "optics"}, "optics belongs to physics"),
        ({"activity_type": 4}, r"activity_type: choose from 0 \(video_lesson\)"),
        ({"difficulty": -1}, r"difficulty: choose from 0 \(easy\)"),
        ({"difficulty": 0.5}, "difficulty: choose from"),
        ({"strategy": True}, "strategy: choose from"),
        ({"strategy": None}, "strategy: choose from"),
        ({"mood": 1}, "mood"),
    ],
)
def test_an_invalid_action_is_named_and_changes_nothing(change, message):
    episode = Episode(seed=1)
    with pytest.raises(InputError, match=message):
        episode.step(ACTION | change)
    assert episode.step(ACTION) == Episode(seed=1).step(ACTION)


def test_a_step_after_the_end_is_refused():
    episode = Episode(Scenario(max_steps=1), 1)
    episode.step(ACTION)
    before = episode.state()
    with pytest.raises(EpisodeStateError, match="over"):
        episode.step(ACTION)
    assert episode.state() == before


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Scenario("nap"), "unknown task 'nap'; choose from single_subject_mastery"),
        (lambda: Scenario(reward="dense"), "choose from composite, aligned"),
        (lambda: Scenario(max_steps=0), "max_steps must be a whole number from 1"),
        (lambda: Scenario(students="sleepy"), "choose from standard, mixed"),
        (lambda: Episode(seed=-1), "seed must be"),
        (lambda: Episode(seed=1.5), "seed must be"),
    ],
)
def test_bad_arguments_name_the_valid_choices(make, message):
    with pytest.raises(InputError, match=message):
        make()


def test_an_abandoned_episode_ends_as_one_whose_steps_were_skipped():
    abandoned, skipped = Episode(seed=0), Episode(seed=0)
    for episode in (abandoned, skipped):
        episode.step(Action.from_code(0, episode.scenario.curriculum))
    abandoned.abandon()
    while not skipped.done:
        skipped.skip()
    assert abandoned.observation() == skipped.observation()
