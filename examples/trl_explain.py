"""Train a model to explain passages, with GRPO.  Needs: pip install ".[trl]"

python examples/trl_explain.py --steps 100
"""

import argparse

import torch
from trl import GRPOConfig, GRPOTrainer

from tutorium.integrations.trl import ExplanationReward, teaching_dataset

parser = argparse.ArgumentParser()
parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
parser.add_argument("--course", help="a file from `tutorium ingest`; default: the bundled course")
parser.add_argument("--url", help="grade on this `tutorium serve` and not in this process")
parser.add_argument("--device", help="grade on torch, such as cuda; default: the CPU")
parser.add_argument("--nli", help="the grader's NLI model: large (default), or the quicker base")
parser.add_argument("--steps", type=int, default=100)
parser.add_argument("--group", type=int, default=8, help="explanations of each passage")
parser.add_argument("--max-tokens", type=int, default=320)
options = parser.parse_args()

gpu = torch.cuda.is_available()
trainer = GRPOTrainer(
    model=options.model,
    reward_funcs=ExplanationReward(url=options.url, device=options.device, nli=options.nli),
    train_dataset=teaching_dataset(options.course),
    args=GRPOConfig(
        output_dir="outputs/explainer",
        max_steps=options.steps,
        num_generations=options.group,
        per_device_train_batch_size=options.group,
        max_completion_length=options.max_tokens,
        learning_rate=1e-5,
        logging_steps=1,
        save_strategy="no",
        report_to="none",
        use_cpu=not gpu,
        bf16=gpu,
    ),
)
trainer.train()
trainer.save_model()
