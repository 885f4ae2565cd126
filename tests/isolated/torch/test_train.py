import json

import numpy as np
import pytest
import torch

from tutorium.cli import main
from tutorium.training.episodes import TrainingEpisodes
from tutorium.training.policy import TopicPolicy
from tutorium.tutoring import Batch, Scenario
from tutorium.tutors.features import FEATURES
from tutorium.tutors.weights import load_weights

COURSE = "subjects: {spanish: [present, past], history: [rome]}\nprerequisites: {past: [present]}"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "course.yaml").write_text(COURSE)
    return tmp_path


def run(capsys, *flags):
    assert main([*flags, "--curriculum", "course.yaml", "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_training_beats_random_teaching_and_eval_plays_the_file(capsys):
    task = ("--task", "multi_subject_balance")
    report = run(capsys, "train", *task, "--out", "w.safetensors", "--steps", "30000")
    trained, random = (
        run(capsys, "eval", *task, "--policy", name, "--episodes", "200")["score"]
        for name in ("w.safetensors", "random")
    )
    assert trained == report["score"]
    assert trained["low"] > random["high"] + 0.1
    assert main(["eval", *task, "--policy", "w.safetensors"]) == 2
    assert "curriculum: trained on" in capsys.readouterr().err


def test_a_seed_repeats_and_the_file_says_how_it_was_made(capsys, folder):
    flags = ["train", "--task", "hidden_student", "--students", "restless", "--max-steps", "130"]
    for name, seed in (("a", "1"), ("b", "1"), ("c", "2")):
        run(capsys, *flags, "--steps", "1", "--reward", "composite", "--seed", seed, "--out", name)
    assert (folder / "a").read_bytes() == (folder / "b").read_bytes()
    first, other = load_weights("a"), load_weights("c")
    assert not np.array_equal(first.layers["topic_weight"], other.layers["topic_weight"])
    header = first.header
    assert (header.students, header.max_steps, header.reward) == ("restless", 130, "composite")


def test_a_hidden_students_rewards_in_training_sum_to_the_usual_one():
    scenario = Scenario("hidden_student", max_steps=10)
    training = TrainingEpisodes(scenario, 3, seed=0)
    training.reset()
    total = sum(training.step(np.full((3, 2), [step, 10]))[1] for step in range(10))
    batch = Batch(scenario, 3)
    batch.reset(np.random.default_rng(0).integers(2**63, 2**64, 3, np.uint64))
    usual = sum(batch.step(np.full(3, 36 * step + 10)).rewards for step in range(10))
    assert total == pytest.approx(usual, abs=1e-6)


def test_only_the_critic_reads_the_true_state():
    training = TrainingEpisodes(Scenario("hidden_student"), 4, seed=0)
    policy = TopicPolicy(training.observation_space, training.action_space, lambda _: 0.0)
    seen = torch.as_tensor(training.reset())
    assert torch.equal(seen[0, :, :FEATURES], seen[1, :, :FEATURES])
    values, log_chances, _ = policy.evaluate_actions(seen, torch.zeros(4, 2))
    assert (len(values.unique()), len(log_chances.unique())) == (4, 1)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--steps", "0"], "steps must be"),
        (["--seed", "-1"], "seed must be"),
        (["--out", "."], "folder"),
    ],
)
def test_bad_input_exits_2_and_keeps_the_last_weights(capsys, folder, flags, message):
    (folder / "w").write_text("the last ones")
    assert main(["train", "--out", "w", "--force", *flags]) == 2
    assert message in capsys.readouterr().err
    assert (folder / "w").read_text() == "the last ones"
