"""Train SmolLM2-135M-Instruct on the explanation reward, and see what it learned.

Needs the `trl` extra:
    python -m benchmarks.rl_evidence train FOLDER --cpu-minutes 100
    python -m benchmarks.rl_evidence report FOLDER

`train` runs GRPO on the bundled train split. It leaves every completion in `training.jsonl`, the
latest weights in `model/` and its cost in `run.json`. `report` has the model explain the test
split before and after, and grades that with the default grader. It keeps the answers in
`before.jsonl` and `after.jsonl`, so a later grader can be run on the same ones.

It also shuffles both into `blind.jsonl`. Have each sentence there labelled true, false, muddled or
empty, as rows of `name` and `labels` in `labels.jsonl`, and `report` adds the shares with a fault.
"""

import argparse
import json
import random
import time
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, TrainerCallback

from benchmarks.cpu_grpo import OnePromptTrainer, one_prompt_config
from benchmarks.cpu_sampling import sample
from benchmarks.grading import grade_all, remembering, rows_of
from tutorium import Grader
from tutorium.evaluation.intervals import interval
from tutorium.explanation.backends import load_models
from tutorium.explanation.text.markup import read_page
from tutorium.integrations.trl import ExplanationReward, teaching_dataset
from tutorium.support.journal import digest
from tutorium.teaching import Passages, grade_request, messages_for, versions
from tutorium.teaching.figures import figures

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
REVISION = "12fd25f77366fa6b3b4b768ec3050bf629380bac"
SEED = 0
TEMPERATURE = 0.7
MAX_TOKENS = 512
GROUP_SIZE = 8
LEARNING_RATE = 6e-5
# The upper half. Nothing below it needs a gradient, which saves a third of the update's work.
TRAINED_LAYERS = 15
STEPS_BETWEEN_SAVES = 5
ANSWERS_A_PASSAGE = 4
FAULTS = {"false", "muddled"}


def load(name):
    model = AutoModelForCausalLM.from_pretrained(name, revision=REVISION, dtype=torch.float32)
    return model, AutoTokenizer.from_pretrained(MODEL, revision=REVISION)


class Budget(TrainerCallback):
    """Stops training when the processor time is spent, and records what the steps cost."""

    def __init__(self, folder, cpu_minutes):
        self.folder, self.seconds = folder, 60 * cpu_minutes
        self.wall_start, self.cpu_start = time.monotonic(), time.process_time()

    def on_step_end(self, args, state, control, model, **_):
        wall, cpu = time.monotonic() - self.wall_start, time.process_time() - self.cpu_start
        control.should_training_stop = cpu >= self.seconds
        if control.should_training_stop or state.global_step % STEPS_BETWEEN_SAVES == 0:
            model.save_pretrained(self.folder / "model")
            run = {"steps": state.global_step, "wall_seconds": wall, "cpu_seconds": cpu}
            run["versions"] = versions(Grader())
            (self.folder / "run.json").write_text(json.dumps(run), "utf-8")


def recorded(reward, log):
    def explanation_reward(completions, trainer_state, **columns):
        rewards = reward(completions, **columns)
        for [message], passage, value in zip(completions, columns["id"], rewards, strict=True):
            row = {"step": trainer_state.global_step, "id": passage, "reward": value}
            print(json.dumps(row | {"response": message["content"]}), file=log, flush=True)
        return rewards

    return explanation_reward


def train(folder, cpu_minutes):
    folder.mkdir(parents=True)  # an earlier run's answers must not pass for this one's
    model, tokenizer = load(MODEL)
    model.requires_grad_(False)
    model.base_model.layers[-TRAINED_LAYERS:].requires_grad_(True)
    config = one_prompt_config(
        folder,
        GROUP_SIZE,
        seed=SEED,
        num_train_epochs=1000,
        max_completion_length=MAX_TOKENS,
        temperature=TEMPERATURE,
        learning_rate=LEARNING_RATE,
        logging_steps=1,
    )
    with (folder / "training.jsonl").open("w", encoding="utf-8") as log:
        OnePromptTrainer(
            model=model,
            processing_class=tokenizer,
            reward_funcs=recorded(ExplanationReward(), log),
            train_dataset=teaching_dataset(split="train"),
            args=config,
            callbacks=[Budget(folder, cpu_minutes)],
        ).train()


def explain(name, excerpts):
    """`ANSWERS_A_PASSAGE` rows for each excerpt, sampled as in training."""
    model, tokenizer = load(name)
    torch.manual_seed(SEED)
    for excerpt in excerpts:
        prompts = tokenizer.apply_chat_template(
            [messages_for(excerpt.text)], add_generation_prompt=True
        )["input_ids"]
        sampling = {"max_tokens": MAX_TOKENS, "temperature": TEMPERATURE}
        for tokens in sample(model, tokenizer, prompts, ANSWERS_A_PASSAGE, **sampling):
            text = tokenizer.decode(tokens, skip_special_tokens=True)
            yield {"id": excerpt.id, "response": text, "ends": tokens[-1] == tokenizer.eos_token_id}


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")


def held_out(name, path, passages):
    """The answers are sampled unless `path` has them."""
    if not path.exists():
        write(path, list(explain(name, passages.excerpts)))
    return rows_of(path)


def for_a_labeller(row, passages):
    return {
        "name": digest([row["id"], row["response"]])[:8],
        "passage": passages.find(row["id"]).text,
        "sentences": [part.statement for part in read_page(row["response"]).sentences],
    }


def figures_of(row, grade, labels):
    found = {"reward": grade.reward, "passed": grade.passed, "ends": row["ends"]}
    found |= figures(grade.to_dict())
    if labels is not None:
        faults = [label in FAULTS for label in labels]
        found["labelled: has a false or muddled sentence"] = any(faults)
        found["labelled: has a false sentence"] = "false" in labels
        found["count: false or muddled sentences"] = sum(faults)
        found["count: true sentences"] = labels.count("true")
        found["labelled: share of false or muddled sentences"] = sum(faults) / max(len(faults), 1)
    return found


def report(folder, grader):
    passages, path = Passages(split="test"), folder / "labels.jsonl"
    before = held_out(MODEL, folder / "before.jsonl", passages)
    rows = before + held_out(folder / "model", folder / "after.jsonl", passages)
    blind = [for_a_labeller(row, passages) for row in rows]
    write(folder / "blind.jsonl", random.Random(SEED).sample(blind, len(blind)))
    labelled = {row["name"]: row["labels"] for row in rows_of(path)} if path.exists() else None
    labels = [labelled and labelled[row["name"]] for row in blind]
    requests = [grade_request(passages.find(row["id"]), row["response"]) for row in rows]
    found = [*map(figures_of, rows, grade_all(grader, requests, "held out"), labels)]
    print(f"Training: {(folder / 'run.json').read_text('utf-8')}")
    print(f"Held-out grading: {json.dumps(versions(grader))}\n")
    print("| | Before | After | Change, paired by passage [95%] |\n|---|---|---|---|")
    for name in found[0]:
        first, last = np.reshape([x[name] for x in found], (2, len(passages), -1)).mean(axis=2)
        change = interval(
            last - first, bounds=(-np.inf, np.inf) if name.startswith("count") else (-1, 1)
        )
        print(f"| {name} | {first.mean():.3f} | {last.mean():.3f} | {change} |")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("stage", choices=["train", "report"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cpu-minutes", type=float, default=100, help="the budget of training")
    options = parser.parse_args()
    if options.stage == "train":
        train(options.folder, options.cpu_minutes)
    else:
        report(options.folder, Grader(remembering(load_models(), options.folder / "cache.db")))


if __name__ == "__main__":
    main()
