#!/bin/sh
# GRPO on a 7B model with verl 0.9.1, on seven GPUs, with a grading server on the eighth.
# docs/training-run.md has the steps before this one. Further arguments are passed on to verl.
set -e
DATA=$(cd "${DATA:-data/explain}" && pwd)
HERE=$(cd "$(dirname "$0")" && pwd)

exec python -m verl.trainer.main_ppo \
    algorithm.adv_estimator=grpo \
    "data.train_files='$DATA/train.parquet'" \
    "data.val_files='$DATA/test.parquet'" \
    data.train_batch_size=56 \
    data.max_prompt_length=2048 \
    data.max_response_length=1024 \
    "actor_rollout_ref.model.path='${MODEL:-Qwen/Qwen2.5-7B-Instruct}'" \
    actor_rollout_ref.actor.optim.lr=1e-6 \
    actor_rollout_ref.actor.ppo_mini_batch_size=28 \
    actor_rollout_ref.actor.use_dynamic_bsz=true \
    actor_rollout_ref.actor.use_kl_loss=true \
    actor_rollout_ref.rollout.name=vllm \
    actor_rollout_ref.rollout.n=8 \
    actor_rollout_ref.rollout.tensor_model_parallel_size=1 \
    "actor_rollout_ref.rollout.agent.agent_loop_config_path='$HERE/verl_agent_loop.yaml'" \
    actor_rollout_ref.rollout.agent.default_agent_loop=tutorium \
    "+tutorium.url='${GRADER_URL:-http://127.0.0.1:7860}'" \
    trainer.n_gpus_per_node=7 \
    trainer.nnodes=1 \
    trainer.logger=console \
    trainer.project_name=tutorium \
    trainer.experiment_name=grpo \
    trainer.total_epochs=15 \
    trainer.test_freq=10 \
    trainer.save_freq=20 \
    "$@"
