import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.lesson.playing import METHOD, FixedGrader, action_on, teach
from tests.server.harness import ScriptedGrader
from tutorium.errors import EpisodeStateError, InputError, ModelError
from tutorium.explanation import Finding
from tutorium.lesson import LessonEpisode, Lessons
from tutorium.lesson.environment import LessonObservation
from tutorium.student import Population
from tutorium.teaching import Explanation, Passages
from tutorium.tutoring import Action

LESSONS = Lessons(split="all")


@pytest.fixture
def episode():
    return LessonEpisode(LESSONS, 1)


def masteries(observation):
    return [value for topics in observation["masteries"].values() for value in topics.values()]


def test_ten_turns_of_two_steps_end_with_the_five_topics_mean_mastery(episode):
    results = []
    for turn in range(10):
        assert "score" not in episode.observation()
        results.append(teach(episode, place=turn % 5))
    last = results[-1].observation
    assert [result.done for result in results] == [False] * 9 + [True]
    assert (last["step"], last["max_steps"], last["expects"]) == (20, 20, None)
    assert last["score"] == results[-1].info["score"] == pytest.approx(sum(masteries(last)) / 5)
    untaught = LessonEpisode(LESSONS, 1).abandon()
    assert sum(result.reward for result in results) == pytest.approx(last["score"] - untaught)
    assert last["score"] > untaught + 0.15
    with pytest.raises(EpisodeStateError, match="over"):
        episode.step(action_on(episode), FixedGrader())


@pytest.mark.parametrize(("level", "name"), list(enumerate(["easy", "medium", "hard"])))
def test_a_choice_brings_the_passage_for_its_topic_and_difficulty(episode, level, name):
    action = action_on(episode, 4, difficulty=level)
    before = episode.observation()
    seen, reward, done, _ = episode.step(Action(**action), None)
    excerpt = Passages().find(seen["passage_id"])
    assert (excerpt.topic, excerpt.difficulty) == (action["topic"], name)
    assert (before["passage"], seen["passage"]) == (None, excerpt.text)
    assert f"new to {action['topic']}" in seen["student"]
    assert "not yet secure in" in seen["student"]
    assert (reward, done, seen["masteries"]) == (0, False, before["masteries"])


def test_a_step_of_the_wrong_kind_says_what_is_expected_and_changes_nothing(episode):
    action, grader = action_on(episode), FixedGrader()
    for wrong, expected, right in [
        ({"explanation": "Hello."}, "expected an action.*activity_type", action),
        (action, "expected an explanation", Explanation(explanation="Hello.")),
        (Explanation(explanation="Hello."), "expected an action", action),
    ]:
        before = episode.state()
        with pytest.raises(EpisodeStateError, match=expected):
            episode.step(wrong, grader)
        assert episode.state() == before
        episode.step(right, grader)


@pytest.mark.parametrize("junk", [None, "text", [], {}, {"explanation": 3}, {"topic": "algebra"}])
def test_junk_is_refused_at_either_step(episode, junk):
    for _ in range(2):
        before = episode.state()
        with pytest.raises(InputError):
            episode.step(junk, FixedGrader())
        assert episode.state() == before
        if episode.expects == "action":
            episode.choose(action_on(episode))


def test_a_topic_outside_the_lesson_is_refused_with_the_five(episode):
    with pytest.raises(InputError) as caught:
        episode.choose({"subject": "biology", "topic": "ecology", **METHOD})
    assert all(topic.topic in str(caught.value) for topic in episode.plan.topics)
    assert episode.steps == 0


def test_a_failure_of_the_grader_leaves_the_explanation_to_be_sent_again(episode):
    grader = ScriptedGrader()
    episode.choose(action_on(episode))
    before, grader.broken = episode.state(), True
    with pytest.raises(ModelError):
        episode.step({"explanation": "Atoms are small."}, grader)
    assert episode.state() == before
    grader.broken = False
    assert episode.step({"explanation": "Atoms are small."}, grader).info["freshness"] == 1


def test_a_grade_cannot_be_spent_on_another_passage_or_twice(episode):
    episode.choose(action_on(episode))
    request, grade = episode.request({"explanation": "Atoms are small."}), FixedGrader().grade
    episode.finish(request, grade)
    with pytest.raises(EpisodeStateError, match="expected an action"):
        episode.finish(request, grade)
    episode.choose(action_on(episode, 1))
    with pytest.raises(EpisodeStateError, match="another turn"):
        episode.finish(request, grade)


@given(seed=st.integers(0, 2**64 - 1), taught=st.integers(0, 9), peeks=st.booleans())
def test_quitting_earns_exactly_what_skipping_does_and_less_than_teaching(seed, taught, peeks):
    episode = LessonEpisode(LESSONS, seed)
    for turn in range(taught):
        teach(episode, place=turn % 5)
    skipper, teacher = (pickle.loads(pickle.dumps(episode)) for _ in range(2))
    if peeks:
        episode.choose(action_on(episode))
    standing = episode.grade()
    assert [skipper.skip().reward for _ in range(10 - taught)] == [0] * (10 - taught)
    assert not standing["complete"]
    assert standing["score"] == episode.abandon() == skipper.observation()["score"]
    assert episode.grade() == skipper.grade()
    assert teach(teacher, place=taught % 5).reward > 0


def test_feedback_gives_the_gravest_findings_briefly(episode):
    findings = [
        Finding("contradiction", "This contradicts the source.", "Protons are negative."),
        Finding("contradiction", "So does this.", "Neutrons are light."),
        *(Finding(kind, "word " * 500, "word " * 500) for kind in "abcd"),
    ]
    feedback = teach(episode, FixedGrader(0.2, 0.4, findings)).observation["feedback"]
    assert "misled" in feedback[0]
    assert feedback[1] == 'On "Protons are negative.": This contradicts the source.'
    assert len(feedback) == 4
    assert len(json.dumps(episode.choose(action_on(episode)).observation)) < 4000


def test_observations_fit_the_schema_and_share_nothing(episode):
    grader = ScriptedGrader()
    seen = [episode.observation(), episode.choose(action_on(episode)).observation]
    seen.append(episode.step({"explanation": seen[-1]["passage"]}, grader).observation)
    for observation in seen:
        assert not LessonObservation(**json.loads(json.dumps(observation))).model_extra
    before = json.dumps(episode.state())
    for name in ("topics", "feedback", "masteries", "prerequisites"):
        seen[-1][name].clear()
    assert json.dumps(episode.state()) == before


def test_a_student_who_has_mastered_the_topics_ends_the_lesson():
    episode = LessonEpisode(Lessons(students=Population(initial_ability=6)), 0)
    result = teach(episode, difficulty=2)
    assert result.done
    assert result.observation["score"] > 0.92
    assert episode.grade()["components"]["explanation_reward"] == 0.9
