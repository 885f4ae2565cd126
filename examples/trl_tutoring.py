"""Train a model to choose what to teach next, with GRPO.  Needs: pip install ".[trl]"

    python examples/trl_tutoring.py --steps 100

The model teaches by calling a tool, so its chat template must support tools.
"""

import argparse

import torch
from trl import GRPOConfig, GRPOTrainer

from tutorium.integrations.trl import TutoringEnv, tutoring_dataset

parser = argparse.ArgumentParser()
parser.add_argument("--model", default="Qwen/Qwen2.5-0.5B-Instruct")
parser.add_argument("--task", default="single_subject_mastery")
parser.add_argument("--steps", type=int, default=100)
parser.add_argument("--group", type=int, default=8, help="episodes with each student")
parser.add_argument("--max-tokens", type=int, default=4096, help="for a whole episode")
options = parser.parse_args()

gpu = torch.cuda.is_available()
trainer = GRPOTrainer(
    model=options.model,
    environment_factory=TutoringEnv,
    train_dataset=tutoring_dataset(options.task),
    args=GRPOConfig(
        output_dir="outputs/tutor",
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
