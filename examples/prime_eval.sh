#!/bin/sh
# Evaluate a model on teaching-env with prime 0.7.7:  pip install ".[prime]"
# Activate the virtual environment, and run `prime login`. For a server of your own, set
# PRIME_INFERENCE_URL and any PRIME_API_KEY. The results go to outputs/evals/*/*/results.jsonl.
# Further flags are passed on, such as --env-args '{"course": "course.jsonl"}'
#
# Without --env-dir-path, prime would run a namesake from its hub if it found one.
exec prime eval run "${TUTORIUM_ENV:-teaching-env}" --env-dir-path "$(dirname "$0")/environments" \
    --skip-upload --save-results --output-dir outputs \
    --model openai/gpt-4.1-mini --num-examples 20 --rollouts-per-example 3 \
    --max-tokens 1024 --temperature 0.7 "$@"
