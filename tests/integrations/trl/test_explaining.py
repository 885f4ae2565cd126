"""The reward as TRL calls it. tests/isolated/torch has the real trainer."""

import pickle
import socket

import pytest

from tests.mocks.commands import (
    ABOUT_TIDES,
    BREAKS_THE_GRADER,
    TIDES,
    YEAST,
    breakable_models,
    expected_figures,
    write_course,
)
from tutorium.errors import InputError, ModelError
from tutorium.explanation import AnswerKey, Grader
from tutorium.integrations import grading, remote
from tutorium.integrations.trl import ExplanationReward, teaching_dataset
from tutorium.server import Settings, create_app, grade_batch, serving
from tutorium.teaching.batching import GradeQueue

GRADER = Grader(breakable_models())
GRAPH = {name: TIDES[name] for name in ("concepts", "prerequisites")}
ABOUT_YEAST = "Bread swells because yeast eats sugar and breathes out a gas."
STEP = {
    "prompts": [None] * 3,
    "completions": [ABOUT_TIDES, ABOUT_YEAST, ""],
    "source": [TIDES["text"], YEAST["text"], YEAST["text"]],
    "subject": ["physics", None, None],
    **{name: [value, None, None] for name, value in GRAPH.items()},
}
GRADES = [
    GRADER.grade(TIDES["text"], ABOUT_TIDES, "physics", **GRAPH),
    GRADER.grade(YEAST["text"], ABOUT_YEAST),
    GRADER.grade(YEAST["text"], ""),
]
REWARDS = [grade.reward for grade in GRADES]


@pytest.fixture(autouse=True)
def fakes_and_no_waiting(monkeypatch):
    monkeypatch.setattr(grading, "shared_queue", lambda _: GradeQueue(GRADER))
    monkeypatch.setattr(remote, "_PAUSES", (0, 0))
    monkeypatch.delenv("TUTORIUM_TOKEN", raising=False)


@pytest.fixture(scope="module")
def url():
    with serving(create_app(Settings(token="secret"), grader=GRADER)) as address:
        yield address


@pytest.fixture(params=["here", "on a server"])
def reward(request, url):
    options = {} if request.param == "here" else {"url": url, "token": "secret"}
    return pickle.loads(pickle.dumps(ExplanationReward(**options)))


def test_a_step_gets_the_graders_rewards_and_logs_every_metric(reward):
    metrics, extras = {}, {}
    assert reward(**STEP, log_metric=metrics.__setitem__, log_extra=extras.__setitem__) == REWARDS
    assert reward.__name__ == "explanation_reward"
    each = [expected_figures(grade) for grade in GRADES]
    means = {f"explanation/{name}": sum(row[name] for row in each) / 3 for name in each[0]}
    assert metrics == pytest.approx(means)
    assert extras["findings"][2] == GRADES[2].findings[0].message


def test_a_grader_failure_raises(reward):
    with pytest.raises(ModelError):
        reward([ABOUT_TIDES, BREAKS_THE_GRADER], source=[TIDES["text"]] * 2)


def test_an_unknown_subject_is_bad_input(reward):
    with pytest.raises(InputError, match="astrology"):
        reward([ABOUT_TIDES], source=[TIDES["text"]], subject=["astrology"])


def test_half_a_surrogate_pair_is_graded_and_fails_no_other_reply(reward):
    replies = [f"{ABOUT_YEAST} \ud83d", ABOUT_YEAST]
    expected = [GRADER.grade(YEAST["text"], reply).reward for reply in replies]
    assert reward(replies, source=[YEAST["text"]] * 2) == expected


def test_reasoning_that_the_prompt_opened_earns_nothing(reward):
    replies = [ABOUT_YEAST, f"Hm.</think>{ABOUT_YEAST}", ABOUT_YEAST]
    prompts = ["Explain.\n<think>\n", "Explain.\n<think>\n", "<think>\n\n</think>\n\n"]
    rewards = reward(replies, prompts=prompts, source=[YEAST["text"]] * 3)
    assert rewards == [0, REWARDS[1], REWARDS[1]]


def test_a_rows_key_reaches_the_grader_and_not_the_prompt(reward, tmp_path, monkeypatch):
    key = {"facts": ["Yeast is a fungus."], "misconceptions": ["Heat makes the gas."]}
    [row] = teaching_dataset(write_course(tmp_path, YEAST | {"key": key}))
    asked, grade_many = [], GRADER.grade_many
    monkeypatch.setattr(GRADER, "grade_many", lambda many: asked.extend(many) or grade_many(many))
    reward([ABOUT_YEAST], **{name: [value] for name, value in row.items()})
    assert AnswerKey.model_validate(asked[0].key) == AnswerKey(**key)
    assert "fungus" not in str(row["prompt"])


def test_an_endless_reply_earns_nothing_and_does_not_stop_the_run(reward):
    assert reward(["tide " * 300_000], source=[TIDES["text"]]) == [0]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"text": "Tide. " * 20_000}, "limit"),
        ({"text": "La lune attire les océans et elle est la cause des marées."}, "English"),
        ({"prerequisites": [["gravity", "moon"]]}, "moon"),
        ({"concepts": None, "prerequisites": [["pull", "bulge"], ["bulge", "pull"]]}, "cycle"),
    ],
)
def test_a_passage_that_would_stop_training_is_named_before_it_starts(tmp_path, fault, cause):
    with pytest.raises(InputError, match=f"'tides' cannot be graded.*{cause}"):
        teaching_dataset(write_course(tmp_path, YEAST, TIDES | fault), None)


def test_a_step_is_one_batch(monkeypatch):
    sizes, grade_many = [], GRADER.grade_many
    monkeypatch.setattr(
        GRADER, "grade_many", lambda many: sizes.append(len(many)) or grade_many(many)
    )
    ExplanationReward()(**STEP)
    assert sizes == [3]


def test_every_form_of_completion_is_read_alike():
    completions = [
        ABOUT_YEAST,
        f"<think>Yeast is not alive.</think>{ABOUT_YEAST}",
        [{"role": "assistant", "content": ABOUT_YEAST, "reasoning_content": "Hmm."}],
        [{"role": "assistant", "content": [{"type": "text", "text": ABOUT_YEAST}]}],
        [{"role": "assistant", "content": None}, {"role": "tool", "content": ABOUT_YEAST}],
    ]
    assert ExplanationReward()(completions, source=[YEAST["text"]] * 5) == [REWARDS[1]] * 4 + [0]


def test_the_subject_may_come_as_metadata():
    columns = {"source": [YEAST["text"]], "metadata": [{"subject": "biology"}]}
    expected = GRADER.grade(YEAST["text"], ABOUT_YEAST, "biology").reward
    assert ExplanationReward()([ABOUT_YEAST], **columns) == [expected] != [REWARDS[1]]


@pytest.mark.parametrize("columns", [{}, {"source": YEAST["text"]}])
def test_a_missing_source_is_named(columns):
    with pytest.raises(InputError, match="source"):
        ExplanationReward()([ABOUT_YEAST], **columns)


@pytest.mark.parametrize(
    "options",
    [
        {"url": "localhost:7860"},
        {"url": "http://127.0.0.1:PORT"},
        {"url": "http://"},
        {"url": "http://127.0.0.1", "device": "cpu"},
        {"token": "t"},
    ],
)
def test_options_that_cannot_work_are_refused_at_once(options):
    with pytest.raises(InputError, match="url"):
        ExplanationReward(**options)


@pytest.mark.parametrize("ending", ["/", "/explain", "/explain/grade_batch"])
def test_the_url_may_be_copied_from_any_level_and_the_token_from_the_environment(
    url, ending, monkeypatch
):
    monkeypatch.setenv("TUTORIUM_TOKEN", "secret\n")
    assert ExplanationReward(url=url + ending)(**STEP) == REWARDS


def test_a_wrong_token_is_named(url):
    with pytest.raises(ModelError, match="refused the token"):
        ExplanationReward(url=url, token="guess")(**STEP)


@pytest.mark.parametrize("limit", ["MAX_ITEMS", "MAX_BYTES"])
def test_a_step_past_the_servers_limits_goes_in_parts(url, monkeypatch, limit):
    assert remote.MAX_ITEMS <= grade_batch.MAX_ITEMS
    assert remote.MAX_BYTES + 2 * remote.MAX_ITEMS < grade_batch.MAX_BATCH_BYTES
    monkeypatch.setattr(remote, limit, 1)
    assert len(list(remote._parts([{"source": "a"}] * 3, remote.MAX_ITEMS))) == 3
    assert ExplanationReward(url=url, token="secret")(**STEP) == REWARDS


def test_a_passing_failure_of_the_server_is_outlasted(url, monkeypatch):
    failures, grade_many = [ModelError("restarting")], GRADER.grade_many

    def fail_once(requests):
        if failures:
            raise failures.pop()
        return grade_many(requests)

    monkeypatch.setattr(GRADER, "grade_many", fail_once)
    assert ExplanationReward(url=url, token="secret")(**STEP) == REWARDS
    assert not failures


def test_a_server_that_stays_down_raises():
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        reward = ExplanationReward(url=f"http://127.0.0.1:{unanswered.getsockname()[1]}")
        with pytest.raises(ModelError, match="no answer"):
            reward(**STEP)


def test_a_server_on_this_machine_is_not_asked_through_a_proxy(url, monkeypatch):
    with socket.socket() as proxy:
        proxy.bind(("127.0.0.1", 0))
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.getsockname()[1]}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        assert ExplanationReward(url=url, token="secret")(**STEP) == REWARDS
