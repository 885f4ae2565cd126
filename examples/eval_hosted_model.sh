#!/bin/sh
# Score a model behind any OpenAI-compatible endpoint on the test passages.
# Set API_BASE_URL, MODEL_NAME and OPENAI_API_KEY. If the run stops, repeat it and it goes on.
# Further flags are passed on, such as --course course.jsonl
exec tutorium eval --task explain --policy llm \
    --model "$MODEL_NAME" --base-url "$API_BASE_URL" --max-tokens 1024 --out replies.jsonl "$@"
