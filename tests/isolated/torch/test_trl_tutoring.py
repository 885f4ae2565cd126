"""`TutoringEnv` inside the real trainer, whose model's tool calls are scripted."""

import runpy
import sys
from pathlib import Path

import pytest
from transformers.utils import get_json_schema
from trl import GRPOTrainer

from tests.core.playing import SPECS, quiz_registered
from tests.isolated.torch.scripting import call, groups_of_four, say_in_turn
from tutorium.integrations.trl import ToolEnv, TutoringEnv, tutoring_dataset
from tutorium.tutoring import Episode, Scenario

EXAMPLE = Path(__file__).parents[3] / "examples" / "trl_tutoring.py"
LESSON = {
    "subject": "mathematics",
    "topic": "algebra",
    "activity_type": 1,
    "difficulty": 0,
    "strategy": 0,
}


pytestmark = pytest.mark.usefixtures("quiet")


def offline_score(seed, lessons):
    episode = Episode(Scenario(max_steps=2), seed)
    for _ in range(lessons):
        episode.step(LESSON)
    return episode.abandon()


def test_a_group_shares_its_student_and_only_teaching_pays(monkeypatch, tiny_tokenizer, tiny_model):
    good, bad = call("teach", **LESSON), call("teach", **LESSON | {"topic": "astrology"})
    # The four tutors: teaches to the end, quits half way, calls wrongly, quits at once.
    one_step = [[good, good, bad, "No."], [good, "Enough.", "Sorry."], ["Done."]]
    say_in_turn(monkeypatch, tiny_tokenizer, one_step * 2)
    seen = []

    def watch(prompts, completions, environments, seed, **_):
        seen.append((prompts, completions, [env.get_reward() for env in environments], seed))
        return [0.0] * len(prompts)

    trainer = GRPOTrainer(
        model=tiny_model,
        reward_funcs=watch,
        environment_factory=TutoringEnv,
        train_dataset=tutoring_dataset(episodes=2, seed=7, max_steps=2),
        args=groups_of_four(steps=2),
    )
    trainer.train()

    assert [tool.__name__ for tool in trainer.tools] == ["teach"]
    assert sorted(seeds for *_, seeds in seen) == [[7] * 4, [8] * 4]
    for (prompts, completions, rewards, seeds), log in zip(
        seen, trainer.state.log_history, strict=False
    ):
        assert len({prompt[1]["content"] for prompt in prompts}) == 1
        assert "algebra" in prompts[0][1]["content"]
        assert rewards == [offline_score(seeds[0], lessons) for lessons in (2, 1, 0, 0)]
        assert rewards[0] > rewards[1] > rewards[2]
        assert "choose from algebra" in completions[2][1]["content"]
        assert log["rewards/TutoringEnv/mean"] == pytest.approx(sum(rewards) / 4)
        assert log["tools/failure_frequency"] == pytest.approx(1 / 4)
        assert log["grad_norm"] > 0


def test_the_example_scores_a_babbling_model_as_teaching_nothing(monkeypatch, tiny_model):
    flags = ["--model", tiny_model, "--steps", "1", "--group", "2", "--max-tokens", "4"]
    monkeypatch.setattr(sys, "argv", [str(EXAMPLE), *flags])
    trainer = runpy.run_path(str(EXAMPLE))["trainer"]

    seed = trainer.environments[0]._chat.episode.state()["seed"]
    untaught = Episode(seed=seed).abandon()
    assert trainer.state.log_history[0]["reward"] == pytest.approx(untaught)
    assert Path("outputs/tutor/model.safetensors").exists()


def test_a_whole_episode_of_the_first_task_fits_the_examples_length(tokenizer):
    [row] = tutoring_dataset(episodes=1)
    env = TutoringEnv()
    env.reset(**row)
    turns = []
    for _ in range(20):
        turns.append({"role": "assistant", "content": call("teach", **LESSON)})
        turns.append({"role": "tool", "content": env.teach(**LESSON)})
    text = tokenizer.apply_chat_template(turns, tokenize=False)
    assert len(tokenizer(text).input_ids) < 4096


def test_every_environments_tools_have_the_schema_of_its_actions():
    with quiz_registered():
        for spec in SPECS:

            class Env(ToolEnv, environment=spec.id):
                pass

            for name, action in spec.actions.items():
                given = get_json_schema(getattr(Env(), name))["function"]["parameters"]
                wanted = action.model_json_schema()
                assert given["required"] == wanted["required"]
                for field, schema in given["properties"].items():
                    assert schema.items() <= wanted["properties"][field].items()
