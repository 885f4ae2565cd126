"""Play both environments with OpenEnv's own client.

pip install openenv
tutorium serve &
python examples/openenv_client.py http://127.0.0.1:7860
"""

import sys

from openenv.core import GenericEnvClient

url = sys.argv[1]

# Always practise the weakest mathematics topic, at a difficulty that suits its mastery.
with GenericEnvClient(base_url=url).sync() as env:
    result = env.reset(task_id="single_subject_mastery", seed=42)
    while not result.done:
        masteries = result.observation["masteries"]["mathematics"]
        topic = min(masteries, key=masteries.get)
        result = env.step(
            {
                "subject": "mathematics",
                "topic": topic,
                "activity_type": 1,
                "difficulty": 0 if masteries[topic] < 0.4 else 1,
                "strategy": 0 if masteries[topic] < 0.3 else 1,
            }
        )
    print(f"tutoring score: {result.observation['score']:.2f}")

# The first explanation may have to wait for the grader's models to download.
with GenericEnvClient(base_url=f"{url}/explain", message_timeout_s=1800).sync() as env:
    passage = env.reset(seed=0, subject="physics").observation["passage"]
    # A model would write the explanation. Handing back the first sentence earns very little.
    result = env.step({"explanation": passage.partition(". ")[0]})
    print(f"explanation reward: {result.reward:.2f}")
    for finding in result.metadata["findings"][:3]:
        print("-", finding["message"])
