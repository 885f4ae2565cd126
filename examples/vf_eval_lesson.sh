#!/bin/sh
# Evaluate a hosted model on lesson-env with verifiers 0.4:  pip install ".[verifiers]"
# Set API_BASE_URL, MODEL_NAME and OPENAI_API_KEY. The results go to outputs/*/traces.jsonl.
# Further flags are passed on, such as --env.taskset.course course.jsonl
exec vf-eval lesson-env \
    --model "$MODEL_NAME" --client.base-url "$API_BASE_URL" --client.api-key-var OPENAI_API_KEY \
    -n 3 -r 1 --sampling.max-tokens 1024 "$@"
