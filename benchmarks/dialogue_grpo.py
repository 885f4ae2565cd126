"""Train SmolLM2-135M-Instruct on dialogues of one short message, and see what it learned.

Needs the `trl` extra:
    python -m benchmarks.dialogue_grpo FOLDER --steps 50

It leaves every message, with the student's answer and its gain, in `before.jsonl`,
`training.jsonl` and `after.jsonl`. The first and the last are on the held-out problems.
"""

import argparse
import json
import time
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from datasets import Dataset

from benchmarks.cpu_grpo import OnePromptTrainer, one_prompt_config
from benchmarks.cpu_sampling import sample
from benchmarks.rl_evidence import MODEL, load
from tutorium.dialogue import DialogueEpisode, Problems, Reader
from tutorium.evaluation.intervals import interval

# The environment's own rules would double the prompt, and a model this small cannot follow them.
SYSTEM = "You are a maths tutor. Reply to the student in one short sentence."
SAMPLING = {"max_tokens": 20, "temperature": 1.0}
GROUP_SIZE = 8
LEARNING_RATE = 1e-4
TRAINED_LAYERS = 10
FIRST_TRAINING_SEED = 1_000_000
MESSAGES_A_PROBLEM = 3


class Dialogues:
    def __init__(self, split):
        self.problems, self.reader = Problems(split=split), Reader(threads=1)

    def start(self, seed):
        return DialogueEpisode(self.problems, seed, turns=1, reader=self.reader)

    def prompt(self, seed):
        seen = self.start(seed).observation()
        opening = f"Problem: {seen['problem']}\n\nStudent: {seen['student']}"
        return [{"role": "system", "content": SYSTEM}, {"role": "user", "content": opening}]

    def play(self, seed, message, log):
        result = self.start(seed).step({"message": message})
        [move] = result.info["moves"]
        row = {"seed": seed, "message": message, "student": result.observation["student"]}
        row |= move | {"gain": result.reward}
        print(json.dumps(row), file=log, flush=True)
        return row


def held_out(model, tokenizer, path):
    """The mean gain on each test problem."""
    dialogues, rows = Dialogues("test"), []
    seeds = range(len(dialogues.problems))
    torch.manual_seed(0)
    with path.open("w", encoding="utf-8") as log:
        for seed in seeds:
            chats = [dialogues.prompt(seed)]
            prompts = tokenizer.apply_chat_template(chats, add_generation_prompt=True)["input_ids"]
            tokens = sample(model.eval(), tokenizer, prompts, MESSAGES_A_PROBLEM, **SAMPLING)
            for text in tokenizer.batch_decode(tokens, skip_special_tokens=True):
                rows.append(dialogues.play(seed, text, log))
    kinds = Counter("wrong step" if row["at_mistake"] else row["kind"] for row in rows)
    gains = np.reshape([row["gain"] for row in rows], (len(seeds), -1)).mean(axis=1)
    print(f"{path.stem}: gain {gains.mean():+.3f}, of {dict(kinds.most_common())}", flush=True)
    return gains


def train(model, tokenizer, folder, steps):
    dialogues = Dialogues("train")
    seeds = range(FIRST_TRAINING_SEED, FIRST_TRAINING_SEED + steps)
    model.requires_grad_(False)
    model.base_model.layers[-TRAINED_LAYERS:].requires_grad_(True)
    config = one_prompt_config(
        folder,
        GROUP_SIZE,
        seed=0,
        max_steps=steps,
        max_completion_length=SAMPLING["max_tokens"],
        temperature=SAMPLING["temperature"],
        learning_rate=LEARNING_RATE,
    )
    with (folder / "training.jsonl").open("w", encoding="utf-8") as log:

        def gain(completions, seed, **_):
            played = zip(seed, completions, strict=True)
            return [dialogues.play(at, said["content"], log)["gain"] for at, [said] in played]

        trainer = OnePromptTrainer(
            model=model,
            processing_class=tokenizer,
            reward_funcs=gain,
            train_dataset=Dataset.from_list(
                [{"prompt": dialogues.prompt(seed), "seed": seed} for seed in seeds]
            ),
            args=config,
        )
        trainer.train()
    model.save_pretrained(folder / "model")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--steps", type=int, default=50)
    options = parser.parse_args()
    options.folder.mkdir(parents=True)
    model, tokenizer = load(MODEL)
    train(model, tokenizer, options.folder, options.steps)
    print(f"Trained in {time.process_time() / 60:.1f} CPU-minutes", flush=True)
    after, before = (
        held_out(*load(name), options.folder / f"{stage}.jsonl")
        for stage, name in (("after", options.folder / "model"), ("before", MODEL))
    )
    print(f"Change, paired by problem [95%]: {interval(after - before, bounds=(-1, 1))}")


if __name__ == "__main__":
    main()
