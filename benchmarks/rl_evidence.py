"""Train SmolLM2-135M-Instruct on the explanation reward, and see what it learned.

Needs the `trl` extra:
    python -m benchmarks.rl_evidence train FOLDER --cpu-minutes 110
    python -m benchmarks.rl_evidence report FOLDER

`train` runs GRPO on the bundled train split. It leaves every completion in `training.jsonl`, the
latest weights in `model/` and its cost in `run.json`. `report` has the model explain the test
split before and after, and grades that with the default grader. It keeps the answers in
`before.jsonl` and `after.jsonl`, so a later grader can be run on the same ones.
"""

import argparse
import json
import time
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, TrainerCallback

from benchmarks.cpu_grpo import ATTENTION, OnePromptTrainer, one_prompt_config, sample
from tutorium import Grader
from tutorium.evaluation.intervals import interval
from tutorium.integrations.trl import ExplanationReward, teaching_dataset
from tutorium.support.progress import progress_bar
from tutorium.teaching import Passages, grade_request, messages_for, versions
from tutorium.teaching.figures import figures

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
REVISION = "12fd25f77366fa6b3b4b768ec3050bf629380bac"
SEED = 0
TEMPERATURE = 0.7
MAX_TOKENS = 128
GROUP_SIZE = 8
LEARNING_RATE = 3e-5
# The upper half. Nothing below it needs a gradient, which saves a third of the update's work.
TRAINED_LAYERS = 15
TRAINING_NLI = "base"
STEPS_BETWEEN_SAVES = 5
ANSWERS_A_PASSAGE = 2
PASSAGES_AT_ONCE = 14


def load(name, precision):
    model = AutoModelForCausalLM.from_pretrained(
        name, revision=REVISION, dtype=precision, attn_implementation=ATTENTION
    )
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
            run["versions"] = versions(Grader(nli=TRAINING_NLI))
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
    model, tokenizer = load(MODEL, torch.float32)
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
        bf16=True,
        logging_steps=1,
    )
    with (folder / "training.jsonl").open("w", encoding="utf-8") as log:
        OnePromptTrainer(
            model=model,
            processing_class=tokenizer,
            reward_funcs=recorded(ExplanationReward(nli=TRAINING_NLI), log),
            train_dataset=teaching_dataset(split="train"),
            args=config,
            callbacks=[Budget(folder, cpu_minutes)],
        ).train()


def explain(name, excerpts):
    """`ANSWERS_A_PASSAGE` rows for each excerpt, sampled as in training."""
    model, tokenizer = load(name, torch.bfloat16)
    torch.manual_seed(SEED)
    for start in range(0, len(excerpts), PASSAGES_AT_ONCE):
        part = excerpts[start : start + PASSAGES_AT_ONCE]
        chats = [messages_for(excerpt.text) for excerpt in part]
        prompts = tokenizer.apply_chat_template(chats, add_generation_prompt=True)["input_ids"]
        sampling = {"max_tokens": MAX_TOKENS, "temperature": TEMPERATURE}
        answers = sample(model, tokenizer, prompts, ANSWERS_A_PASSAGE, **sampling)
        for index, text in enumerate(tokenizer.batch_decode(answers, skip_special_tokens=True)):
            yield {"id": part[index // ANSWERS_A_PASSAGE].id, "response": text}


def held_out_scores(name, path, grader):
    """Each figure's mean for each test passage. The answers are sampled unless `path` has them."""
    passages = Passages(split="test")
    if path.exists():
        rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    else:
        rows = list(explain(name, passages.excerpts))
    scores = []
    with progress_bar(path.stem, len(rows), "answer") as bar:
        for row in rows:
            [grade] = grader.grade_many([grade_request(passages.find(row["id"]), row["response"])])
            row["grade"] = grade.to_dict()
            scores.append({"reward": grade.reward} | figures(row["grade"]))
            bar.update()
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    return {
        name: np.reshape([each[name] for each in scores], (len(passages), -1)).mean(axis=1)
        for name in scores[0]
    }


def report(folder):
    grader = Grader()
    before = held_out_scores(MODEL, folder / "before.jsonl", grader)
    after = held_out_scores(folder / "model", folder / "after.jsonl", grader)
    print(f"Training: {(folder / 'run.json').read_text('utf-8')}")
    print(f"Held-out grading: {json.dumps(versions(grader))}\n")
    print("| | Before | After | Change, paired by passage [95%] |\n|---|---|---|---|")
    for name in before:
        change = interval(after[name] - before[name], bounds=(-1, 1))
        print(f"| {name} | {before[name].mean():.3f} | {after[name].mean():.3f} | {change} |")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("stage", choices=["train", "report"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cpu-minutes", type=float, default=110, help="the budget of training")
    options = parser.parse_args()
    if options.stage == "train":
        train(options.folder, options.cpu_minutes)
    else:
        report(options.folder)


if __name__ == "__main__":
    main()
