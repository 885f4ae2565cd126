"""verl's own configuration, dataset, rollout worker and reward manager, with a scripted policy."""

import asyncio
import os
import subprocess
import warnings
from types import SimpleNamespace

import pytest

with warnings.catch_warnings(action="ignore"):  # of deprecations and of missing GPU packages
    from hydra import compose, initialize_config_module
    from transformers import LlamaConfig
    from verl import DataProto
    from verl.experimental.agent_loop import AgentLoopWorker
    from verl.trainer.ppo.reward import load_reward_manager
    from verl.utils.config import validate_config
    from verl.utils.dataset.rl_dataset import RLHFDataset, collate_fn
    from verl.workers.rollout.replica import TokenOutput

from tests.core.playing import SPECS, quiz_registered
from tests.mocks.commands import EXAMPLES
from tests.mocks.trainers import GRADER, exported, save_tokenizer, scripted
from tests.server.harness import TEXT, running, url_of
from tutorium.core import find_environment
from tutorium.errors import InputError, ModelError
from tutorium.integrations import remote

pytestmark = pytest.mark.filterwarnings("ignore")
TEACHING, TUTORING = map(find_environment, ("teaching-env", "adaptive-tutor-env"))
END = "<|im_end|>"
THINKS = "+data.apply_chat_template_kwargs.thinks=true"


def reward_function():
    """The manual's settings."""
    page = (EXAMPLES.parent / "docs" / "trainers.md").read_text()
    block = page.partition("### The reward function")[2].split("```")[1]
    return [line.strip(" \\'") for line in block.splitlines() if "=" in line]


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """The arguments that examples/verl_grpo.sh gives verl, with a tiny model and our server."""
    folder = tmp_path_factory.mktemp("example")
    (folder / "python").write_text('#!/bin/sh\nshift 2\nprintf "%s\\n" "$@"\n')
    (folder / "python").chmod(0o755)
    LlamaConfig(architectures=["LlamaForCausalLM"]).save_pretrained(folder / "model")
    with quiz_registered(), running(GRADER) as http:
        variables = {
            "PATH": f"{folder}{os.pathsep}{os.environ['PATH']}",
            "DATA": str(folder),
            "MODEL": save_tokenizer(folder / "model"),
            "GRADER_URL": url_of(http),
        }
        yield subprocess.check_output(EXAMPLES / "verl_grpo.sh", env=variables, text=True).split(
            "\n"
        )[:-1]


def configured(arguments):
    with initialize_config_module("verl.trainer.config", version_base=None):
        return compose("ppo_trainer", arguments)


class Policy:
    """In place of vLLM."""

    def __init__(self, replies):
        self.replies, self.prompts = iter(replies), []

    async def generate(self, request_id, prompt_ids, sampling_params, **_):
        self.prompts.append(self.tokenizer.decode(prompt_ids))
        ids = self.tokenizer.encode(next(self.replies))[: sampling_params.get("max_tokens")]
        weights = dict.fromkeys(("min_global_steps", "max_global_steps"), len(self.prompts))
        return TokenOutput(token_ids=ids, log_probs=[-1.0] * len(ids), extra_fields=weights)


@pytest.fixture
def roll_out(example, tmp_path, monkeypatch):
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.setattr("datasets.config.HF_UPDATE_DOWNLOAD_COUNTS", False)

    async def rolled_out(spec, replies, overrides):
        config, policy = configured([*example, *overrides]), Policy(replies)
        worker = AgentLoopWorker(config, policy)
        policy.tokenizer = worker.tokenizer
        if config.reward.custom_reward_function.path:  # in place of a Ray actor around the manager
            manager = load_reward_manager(config, worker.tokenizer)
            handle = SimpleNamespace(compute_score=SimpleNamespace(remote=manager.run_single))
            worker.reward_loop_worker_handles = [handle]
        [row] = RLHFDataset(str(exported(spec, tmp_path)), worker.tokenizer, config.data)
        batch = await worker.generate_sequences(DataProto.from_single_dict(collate_fn([row])))
        return SimpleNamespace(
            reward=batch.batch["rm_scores"].sum().item(),
            trained=worker.tokenizer.decode(
                batch.batch["responses"][batch.batch["response_mask"] > 0]
            ),
            tensors=batch.batch,
            info={name: values[0] for name, values in batch.non_tensor_batch.items()},
            prompts=policy.prompts,
        )

    def roll_out(spec, replies, *overrides):
        lengths = ["data.max_prompt_length=8000", "data.max_response_length=100000"]
        return asyncio.run(rolled_out(spec, replies, [*lengths, *overrides]))

    return roll_out


@pytest.fixture(params=["agent loop", "reward function"])
def explain(request, roll_out):
    route = reward_function() if request.param == "reward function" else []
    return lambda reply, *overrides: roll_out(TEACHING, [reply], *route, *overrides).info


def test_verl_accepts_the_example_s_configuration(example):
    config = configured(example)
    validate_config(config, use_reference_policy=True, use_critic=False)
    assert config.algorithm.adv_estimator == "grpo"


@pytest.mark.parametrize("spec", SPECS, ids=lambda spec: spec.id)
def test_the_loop_pays_the_local_score_and_trains_only_on_the_policy_s_tokens(spec, roll_out):
    answers, episode = scripted(spec, "train")
    replies = [f"<think>Ice is {{hot}}.</think>{answer}{END}" for answer in answers]
    result = roll_out(spec, replies)
    assert result.reward == pytest.approx(episode.score) and result.info["score"] == episode.score
    assert {name: result.info[name] for name in episode.metrics()} == episode.metrics()
    assert result.trained == "".join(replies)
    assert result.tensors["rollout_log_probs"].equal(-result.tensors["response_mask"].float())
    assert (result.info["min_global_steps"], result.info["max_global_steps"]) == (1, len(replies))
    assert result.prompts[-1].count("<|im_start|>user") == len(replies)


def test_turns_that_do_not_fit_pass_untaught(roll_out):
    replies = [answer + END for answer in scripted(TUTORING, "train")[0]]
    result = roll_out(TUTORING, replies, "data.max_response_length=3000")
    turns = result.trained.count(END)
    assert 0 < turns < len(replies) and result.tensors["responses"].shape == (1, 3000)
    assert result.info["score"] == scripted(TUTORING, "train", turns)[1].score


def figures(info):
    return {name: info[name] for name in ("score", *scripted(TEACHING, "train")[1].metrics())}


def test_open_reasoning_and_a_cut_off_sentence_earn_nothing(explain):
    episode, cut = scripted(TEACHING, "train")[1], f"{TEXT} So a heavy load is never"
    whole = {"score": episode.score, **episode.metrics()}
    assert figures(explain(f"Hmm.</think>{TEXT}{END}", THINKS)) == whole
    assert figures(explain(cut, f"data.max_response_length={len(cut)}")) == whole
    assert figures(explain(TEXT + END, THINKS)) == figures(explain(END)) != whole


def test_a_failure_is_never_a_score(explain, monkeypatch):
    monkeypatch.setattr(remote, "_PAUSES", ())
    monkeypatch.setattr(GRADER, "broken", True)
    with pytest.raises(ModelError, match="could not load"):
        explain(TEXT + END)


def test_what_would_give_a_wrong_reward_is_refused(roll_out):
    with pytest.raises(ModelError, match="no whole reply"):
        roll_out(TEACHING, [""])
    with pytest.raises(InputError, match="max_prompt_length"):
        roll_out(TEACHING, [TEXT], "data.max_prompt_length=100")
    with pytest.raises(InputError, match="agent loop"):
        roll_out(TUTORING, [TEXT], *reward_function())
    with pytest.raises(InputError, match=r"reward_kwargs\.model"):
        roll_out(TEACHING, [TEXT], *(each for each in reward_function() if ".model=" not in each))
