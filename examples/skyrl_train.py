"""SkyRL's trainer, with Tutorium's environments. It takes SkyRL's own arguments.

    tutorium export --task lesson --out data/lesson
    GRADER_URL=http://127.0.0.1:7860 python examples/skyrl_train.py \\
        "data.train_data=['data/lesson/train.parquet']" \\
        "data.val_data=['data/lesson/test.parquet']" \\
        trainer.policy.model.path=Qwen/Qwen2.5-7B-Instruct \\
        generator.max_turns=100 generator.max_input_length=16384

It follows the entry point of SkyRL 0.3.0, and has not been run: it needs GPUs.
"""

import os
import sys

import ray
from skyrl.train.config import SkyRLTrainConfig
from skyrl.train.entrypoints.main_base import BasePPOExp
from skyrl.train.utils import validate_cfg
from skyrl.train.utils.utils import initialize_ray


@ray.remote(num_cpus=1)
def train(config, url):
    from tutorium.integrations.skyrl import register

    register(
        url=url,
        model=config.trainer.policy.model.path,
        max_tokens=config.generator.sampling_params.max_generate_length,
        max_input_tokens=config.generator.max_input_length,
        template_options=config.generator.chat_template_kwargs,
    )
    BasePPOExp(config).run()


if __name__ == "__main__":
    config = SkyRLTrainConfig.from_cli_overrides(sys.argv[1:])
    validate_cfg(config)
    initialize_ray(config)
    ray.get(train.remote(config, os.getenv("GRADER_URL")))
