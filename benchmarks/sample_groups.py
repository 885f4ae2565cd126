"""Sample groups of eight answers from a small chat model, for `benchmarks.reward_spread`.

Needs the `trl` extra:  python -m benchmarks.sample_groups --out groups.jsonl
"""

import argparse
import json
import random
from pathlib import Path

import torch

from benchmarks.cpu_sampling import sample
from benchmarks.rl_evidence import GROUP_SIZE, MODEL, TEMPERATURE, load
from tutorium.course import load_course
from tutorium.teaching.prompt import messages_for


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--groups", type=int, default=20)
    parser.add_argument("--max-tokens", type=int, default=160)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    excerpts = random.Random(options.seed).sample(list(load_course(split="train")), options.groups)
    model, tokenizer = load(MODEL)
    torch.manual_seed(options.seed)
    settings = {"max_tokens": options.max_tokens, "temperature": TEMPERATURE}
    with options.out.open("w", encoding="utf-8") as out, torch.inference_mode():
        for excerpt in excerpts:
            prompt = tokenizer.apply_chat_template(
                messages_for(excerpt.text), add_generation_prompt=True, return_dict=True
            )["input_ids"]
            completions = sample(model, tokenizer, [prompt], GROUP_SIZE, **settings)
            answers = tokenizer.batch_decode(completions, skip_special_tokens=True)
            group = {"source": excerpt.text, "subject": excerpt.subject, "answers": answers}
            print(json.dumps(group), file=out, flush=True)


if __name__ == "__main__":
    main()
