#!/bin/sh
# Evaluate a model on teaching-env with prime 0.7.7:  pip install ".[prime]"
# Run `prime login` first. For a server of your own, set PRIME_INFERENCE_URL and any PRIME_API_KEY.
# The results go to outputs/evals/*/*/results.jsonl.
# Further flags are passed on, such as --env-args '{"course": "course.jsonl"}'
exec prime eval run teaching-env \
    --model openai/gpt-4.1-mini --num-examples 20 --rollouts-per-example 3 \
    --max-tokens 1024 --temperature 0.7 "$@"
