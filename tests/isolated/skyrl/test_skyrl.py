"""The real skyrl-gym, called as SkyRL's generator calls it, and graded on a server."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
import skyrl_gym
from pyarrow import parquet
from skyrl_gym.metrics import aggregate_for_environment

from tests.core.playing import SPECS, quiz_registered
from tests.mocks.trainers import GRADER, exported, save_tokenizer, scripted
from tests.server.harness import TEXT, running, url_of
from tutorium.core import find_environment
from tutorium.errors import InputError, ModelError
from tutorium.integrations import remote
from tutorium.integrations.skyrl import register

TEACHING, TUTORING = map(find_environment, ("teaching-env", "adaptive-tutor-env"))


@pytest.fixture(scope="module")
def url():
    with quiz_registered(), running(GRADER) as http:
        yield url_of(http)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return save_tokenizer(tmp_path_factory.mktemp("model"))


@pytest.fixture
def make(url, tmp_path):
    def make(spec, max_turns=1000, **settings):
        register(url=url, **settings)
        [row] = parquet.read_table(exported(spec, tmp_path)).to_pylist()
        prompt, name = row.pop("prompt"), row.pop("env_class")
        env = skyrl_gym.make(name, env_config={}, extras=row | {"max_turns": max_turns})
        assert env.init(prompt) == (prompt, {})
        return env

    return make


@pytest.mark.parametrize("spec", SPECS, ids=lambda spec: spec.id)
def test_the_last_step_pays_the_local_score_and_reasoning_changes_nothing(spec, make):
    env, (replies, episode) = make(spec), scripted(spec, "train")
    *earlier, last = (env.step(f"<think>Ice is {{hot}}.</think>{reply}") for reply in replies)
    assert all((s["reward"], s["done"], len(s["observations"])) == (0, False, 1) for s in earlier)
    assert (last["reward"], last["done"], last["observations"]) == (episode.score, True, [])
    assert aggregate_for_environment(spec.id, [env.get_metrics()]).items() >= (
        episode.metrics().items()
    )


def test_at_the_limit_on_turns_the_rest_pass_untaught(make):
    env, (replies, episode) = make(TUTORING, max_turns=3), scripted(TUTORING, "train", 3)
    last = [env.step(reply) for reply in replies][-1]
    assert (last["done"], last["reward"]) == (True, episode.score)
    with pytest.raises(InputError, match="max_turns"):
        make(TUTORING, max_turns=1)


def test_it_is_paid_before_skyrl_would_drop_a_long_conversation(make, model):
    env, replies = (
        make(TUTORING, model=model, max_input_tokens=5000),
        scripted(TUTORING, "train")[0],
    )
    length = 0
    for reply in replies:
        if (step := env.step(reply))["done"]:
            break
        length += len(reply + step["observations"][0]["content"])
    assert 1 < env.turns < len(replies) and length < 5000
    assert step["reward"] == scripted(TUTORING, "train", env.turns)[1].score


def test_the_tokenizer_shows_open_reasoning_and_a_cut_off_sentence(make, model):
    def metrics(text, **settings):
        env = make(TEACHING, model=model, **settings)
        env.step(text)
        return env.get_metrics()

    thinks, cut = {"template_options": {"thinks": True}}, f"{TEXT} So a heavy load is never"
    assert metrics(TEXT, **thinks) == metrics("") != metrics(TEXT)
    assert metrics(f"Hmm.</think>{TEXT}", **thinks) == metrics(TEXT)
    assert metrics(cut, max_tokens=len(cut)) == metrics(TEXT) != metrics(cut)


def test_a_model_whose_reasoning_cannot_be_seen_is_refused(make, tmp_path):
    env = make(TEACHING, model=save_tokenizer(tmp_path / "model", "[THINK]", "[/THINK]"))
    with pytest.raises(InputError, match="special token"):
        env.step(TEXT)


def test_it_steps_on_many_threads_and_on_a_running_loop(make):
    async def on_a_loop(env):
        return env.step(TEXT)

    envs = [make(TEACHING) for _ in range(4)]
    with ThreadPoolExecutor() as pool:
        steps = list(pool.map(lambda env: asyncio.run(on_a_loop(env)), envs))
    assert [step["reward"] for step in steps] == [scripted(TEACHING, "train")[1].score] * 4


def test_a_failure_is_never_a_score(make, monkeypatch):
    monkeypatch.setattr(remote, "_PAUSES", ())
    monkeypatch.setattr(GRADER, "broken", True)
    with pytest.raises(ModelError, match="could not load"):
        make(TEACHING).step(TEXT)
