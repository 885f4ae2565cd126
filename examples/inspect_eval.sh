#!/bin/sh
# Evaluate a model on the four environments with Inspect:  pip install ".[inspect]"
# Flags are passed on, such as --model openai/gpt-4o-mini. Read the logs with `inspect view`.
exec inspect eval tutorium/teaching tutorium/tutoring tutorium/lesson tutorium/dialogue \
    --model mockllm/model "$@"
