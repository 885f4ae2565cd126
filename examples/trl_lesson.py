"""Train a model to choose and to explain, with GRPO.  Needs: pip install ".[trl]"

    python examples/trl_lesson.py --steps 100

The model teaches by calling tools, so its chat template must support them.
"""

import argparse
from functools import partial

import torch
from trl import GRPOConfig, GRPOTrainer

from tutorium.integrations.trl import LessonEnv, lesson_dataset

parser = argparse.ArgumentParser()
parser.add_argument("--model", default="Qwen/Qwen2.5-1.5B-Instruct")
parser.add_argument("--steps", type=int, default=100)
parser.add_argument("--group", type=int, default=8, help="episodes of each lesson")
parser.add_argument("--max-tokens", type=int, default=10240, help="for a whole lesson")
options = parser.parse_args()

gpu = torch.cuda.is_available()
trainer = GRPOTrainer(
    model=options.model,
    environment_factory=partial(LessonEnv, device="cuda" if gpu else None),
    train_dataset=lesson_dataset(),
    args=GRPOConfig(
        output_dir="outputs/lesson",
        max_steps=options.steps,
        num_generations=options.group,
        per_device_train_batch_size=1,
        gradient_accumulation_steps=options.group,
        max_completion_length=options.max_tokens,
        logging_steps=1,
        report_to="none",
        use_cpu=not gpu,
        bf16=gpu,
    ),
)
trainer.train()
trainer.save_model()
