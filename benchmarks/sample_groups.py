"""Sample groups of eight answers from a small chat model, for `benchmarks.reward_spread`.

Needs the `torch` extra:  python -m benchmarks.sample_groups DATA --out groups.jsonl
"""

import argparse
import json
import random
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
REVISION = "12fd25f77366fa6b3b4b768ec3050bf629380bac"
GROUP_SIZE = 8
SYSTEM_PROMPT = (
    "Teach the passage to a reader who is new to its topic. Begin with what they need to know "
    "first, give a concrete example, and say how each idea leads to the next."
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--groups", type=int, default=20)
    parser.add_argument("--max-tokens", type=int, default=160)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    lines = (options.data / "explanations/passages.jsonl").read_text("utf-8").splitlines()
    passages = random.Random(options.seed).sample([*map(json.loads, lines)], options.groups)
    tokenizer = AutoTokenizer.from_pretrained(MODEL, revision=REVISION)
    model = AutoModelForCausalLM.from_pretrained(MODEL, revision=REVISION, dtype=torch.float32)
    torch.manual_seed(options.seed)
    with options.out.open("w", encoding="utf-8") as out, torch.inference_mode():
        for passage in passages:
            messages = [
                {"role": "system", "content": SYSTEM_PROMPT},
                {"role": "user", "content": passage["text"]},
            ]
            prompt = tokenizer.apply_chat_template(
                messages, add_generation_prompt=True, return_tensors="pt", return_dict=True
            )["input_ids"]
            # The group shares its prompt, so the model reads it once.
            cache = model(prompt[:, :-1], logits_to_keep=1).past_key_values
            cache.batch_repeat_interleave(GROUP_SIZE)
            prompts = prompt.repeat(GROUP_SIZE, 1)
            sampled = model.generate(
                prompts,
                attention_mask=torch.ones_like(prompts),
                past_key_values=cache,
                do_sample=True,
                temperature=0.7,
                max_new_tokens=options.max_tokens,
            )
            answers = tokenizer.batch_decode(
                sampled[:, prompt.shape[1] :], skip_special_tokens=True
            )
            group = {"source": passage["text"], "subject": passage["subject"], "answers": answers}
            print(json.dumps(group), file=out, flush=True)


if __name__ == "__main__":
    main()
