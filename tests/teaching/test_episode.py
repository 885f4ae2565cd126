import json

import numpy as np
import pytest

from tests.mocks.commands import (
    ABOUT_TIDES,
    BREAKS_THE_GRADER,
    TIDES,
    YEAST,
    breakable_models,
    write_course,
)
from tutorium.errors import EpisodeStateError, InputError, ModelError
from tutorium.explanation import METRICS, Grader
from tutorium.teaching import Explanation, Passages, TeachingEpisode

GRADER = Grader(breakable_models())


@pytest.fixture
def episode(tmp_path):
    return TeachingEpisode(Passages(write_course(tmp_path, TIDES, YEAST)), passage_id="tides")


def test_the_reward_is_the_graders_with_the_rows_subject_and_graph(episode):
    assert episode.observation()["passage"] == TIDES["text"]
    observation, reward, done, info = episode.step({"explanation": ABOUT_TIDES}, GRADER)

    graph = {name: TIDES[name] for name in ("concepts", "prerequisites")}
    grade = GRADER.grade(TIDES["text"], ABOUT_TIDES, "physics", **graph)
    assert grade != GRADER.grade(TIDES["text"], ABOUT_TIDES, "physics")
    assert done
    assert reward == observation["score"] == info["score"] == grade.reward > 0
    assert json.loads(json.dumps(observation))["grade"] == grade.to_dict()
    assert episode.grade() == {
        "task_id": "explain",
        "score": reward,
        "components": {name: grade[name] for name in METRICS},
        "complete": True,
    }


def test_the_action_is_one_required_string_so_that_verifiers_can_pass_raw_text():
    schema = Explanation.model_json_schema()
    assert schema["required"] == list(schema["properties"]) == ["explanation"]
    assert schema["properties"]["explanation"]["type"] == "string"


def test_a_chosen_seed_replays_the_episode():
    episode = TeachingEpisode()
    assert TeachingEpisode(seed=episode.state()["seed"]).excerpt == episode.excerpt


@pytest.mark.parametrize("action", [{}, {"explanation": 3}, {"explanation": "x", "y": 1}, "text"])
def test_an_invalid_action_changes_nothing(episode, action):
    before = episode.state()
    with pytest.raises(InputError, match="action"):
        episode.step(action, GRADER)
    assert episode.state() == before


def test_a_grader_failure_leaves_the_episode_open_and_unscored(episode):
    with pytest.raises(ModelError):
        episode.step({"explanation": BREAKS_THE_GRADER}, GRADER)
    assert "score" not in episode.observation()
    assert not episode.grade()["complete"]
    assert episode.step(Explanation(explanation=""), GRADER).reward == 0


def test_of_two_steps_graded_together_only_the_first_counts(episode):
    requests = [episode.request({"explanation": text}) for text in ("Water.", ABOUT_TIDES)]
    first, second = GRADER.grade_many(requests)
    episode.finish(first)
    with pytest.raises(EpisodeStateError):
        episode.finish(second)
    assert episode.total_reward == first.reward != second.reward


def test_the_key_goes_to_the_grader_and_never_to_the_tutor(tmp_path):
    course = write_course(tmp_path, TIDES | {"key": {"facts": ["The Sun pulls too."]}})
    episode = TeachingEpisode(Passages(course))
    assert episode.request({"explanation": ""}).key.facts == ("The Sun pulls too.",)
    assert "Sun" not in str([episode.state(), episode.step({"explanation": ""}, GRADER)])


def test_observations_share_no_memory(episode):
    episode.step({"explanation": "Water."}, GRADER).observation["grade"]["findings"].clear()
    assert episode.observation()["grade"]["findings"]


def test_the_state_is_json_when_the_seed_comes_from_numpy():
    assert json.loads(json.dumps(TeachingEpisode(seed=np.int64(3)).state()))["seed"] == 3
