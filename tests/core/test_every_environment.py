"""The rules that every environment keeps, played in this process."""

import asyncio
import json
import pickle
from copy import deepcopy

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.core.playing import as_reply, next_call, played
from tests.server.harness import ScriptedGrader
from tutorium.core import Chat, Setup, SplitReset
from tutorium.core.chat import OVER
from tutorium.core.wire import EpisodeState, Score
from tutorium.errors import EpisodeStateError, InputError

GRADER = ScriptedGrader()


@pytest.fixture
def setup(spec):
    return Setup(spec, "train")


def chat_in(setup, seed=1):
    async def grade(request):
        return GRADER.grade_many([request])[0]

    return Chat(setup.environment, setup.start(seed), grade)


def test_a_seed_repeats_its_episode_and_others_differ(spec, setup):
    first, again, *others = (played(spec, setup.start(seed), GRADER) for seed in (5, 5, 6, 7))
    assert first == again
    assert any(other != first for other in others)


def test_the_seed_of_an_unseeded_episode_replays_it(spec, setup):
    episode = setup.environment.start(setup.reset)
    assert setup.start(episode.state()["seed"]).observation() == episode.observation()


def test_every_task_ends_within_its_budget_and_keeps_to_its_schemas(spec):
    for task in spec.tasks:
        episode = Setup(spec, "test", task_id=task.id).start(0)
        names = Setup(spec, "test", task_id=task.id).start(1)
        names.abandon()
        results = [result for _, result in played(spec, episode, GRADER)]
        assert (episode.task_id, episode.max_steps) == (task.id, task.max_steps)
        assert len(results) == episode.steps <= task.max_steps
        assert ["score" in each.observation for each in results] == [e.done for e in results]
        assert sum(each.reward for each in results) == pytest.approx(episode.total_reward)
        for each in results:
            spec.observation.model_validate_json(json.dumps(each.observation, allow_nan=False))
        EpisodeState(**episode.state(), episode_id=None, step_count=episode.steps)
        assert Score(**episode.grade()).score == episode.score == results[-1].info["score"]
        assert episode.metrics().keys() == names.metrics().keys()
        for name, value in (episode.metrics() | {"return": episode.total_reward}).items():
            low, high = episode.bounds().get(name, (0, 1))
            assert low <= value <= high, name
        json.dumps(episode.record(), allow_nan=False)


def test_a_bad_action_changes_nothing_at_any_step(spec, setup):
    episode = setup.start(2)
    for _ in range(min(2, episode.max_steps)):
        before, (_, action) = episode.state(), next_call(spec, episode.observation())
        for junk in (None, "text", [], {}, action | {"other": 1}, dict.fromkeys(action, ())):
            with pytest.raises(InputError):
                episode.step(junk, GRADER)
            assert episode.state() == before
        episode.step(action, GRADER)


def test_nothing_changes_after_the_end(spec, setup):
    episode = setup.start(3)
    (_, action), _ = played(spec, episode, GRADER)[-1]
    before = episode.state()
    for late in (lambda: episode.step(action, GRADER), episode.skip):
        with pytest.raises(EpisodeStateError, match="over"):
            late()
    assert (episode.abandon(), episode.state()) == (before["score"], before)


def test_abandoning_earns_exactly_what_skipping_does(spec, setup):
    for steps in (0, 1):
        quitter, skipper = setup.start(4), setup.start(4)
        for episode in (quitter, skipper) * steps:
            episode.step(next_call(spec, episode.observation())[1], GRADER)
        while not skipper.done:
            skipper.skip()
        assert quitter.abandon() == skipper.score
        assert (quitter.done, quitter.steps) == (True, skipper.steps)
        assert quitter.total_reward == pytest.approx(skipper.total_reward)


def test_a_pickled_episode_goes_on_and_an_observation_shares_no_memory(spec, setup):
    episode = setup.start(5)
    seen = episode.step(next_call(spec, episode.observation())[1], GRADER).observation
    before = deepcopy(seen)
    for value in seen.values():
        if isinstance(value, dict | list):
            value.clear()
    assert episode.observation() == before
    copy = pickle.loads(pickle.dumps(episode))
    assert played(spec, copy, GRADER) == played(spec, episode, GRADER)


def test_only_an_evaluation_gets_held_out_material_unasked(spec, setup):
    train, test = (setup.environment.resets(purpose) for purpose in ("train", "test"))
    assert not set(map(str, train)) & set(map(str, test))
    if issubclass(spec.reset, SplitReset):
        assert spec.reset().split == setup.reset.split == "train"
        assert Setup(spec, "test").reset.split == "test"


def test_no_request_can_name_an_option(spec, setup):
    for name in spec.options.model_fields:
        with pytest.raises(InputError, match="unknown"):
            setup.environment.start(setup.environment.checked_reset({name: __file__}))


def test_an_unknown_choice_is_refused(spec):
    for wrong in ({"colour": "red"}, {"task_id": "nap"}, {"seed": 1}):
        with pytest.raises(InputError, match="unknown"):
            Setup(spec, "train", **wrong)


@pytest.mark.parametrize(
    "dressed",
    [
        lambda reply: reply,
        lambda reply: f'<think>{{"level": 8}} Levers are soft.</think>\n{reply}',
        lambda reply: f"[THINK]Levers are soft.[/THINK]{reply}",
        lambda reply: [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": reply}],
    ],
)
def test_a_chat_scores_its_answers_as_the_episode_does(spec, setup, dressed):
    chat, local = chat_in(setup), setup.start(1)
    for (_, arguments), _ in played(spec, local, GRADER):
        asyncio.run(chat.reply(dressed(as_reply(arguments))))
    assert (chat.message, chat.episode.score, chat.unusable_replies) == (OVER, local.score, 0)


@pytest.mark.parametrize("opened", ["<think>", "[THINK]", "<|channel|>analysis<|message|>", ""])
def test_reasoning_earns_nothing(spec, setup, opened):
    chat, silent = chat_in(setup), chat_in(setup)
    while not chat.episode.done:
        reply = opened + as_reply(next_call(spec, chat.episode.observation())[1])
        asyncio.run(chat.reply(reply, in_reasoning=not opened, cut_off=True))
        asyncio.run(silent.reply(""))
    assert chat.episode.state() == silent.episode.state()


@settings(max_examples=5, suppress_health_check=list(HealthCheck))
@given(st.lists(st.text(max_size=20) | st.sampled_from(["{", "{}", '{"level": "9"}']), min_size=1))
def test_whatever_is_said_a_chat_ends(setup, replies):
    chat = chat_in(setup)
    for turn in range(2 * chat.episode.max_steps):
        if not chat.episode.done:
            asyncio.run(chat.reply(replies[turn % len(replies)]))
    assert chat.message == OVER
