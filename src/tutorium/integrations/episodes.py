"""Episodes as the rows of a file, for trainers whose workers are handed one row at a time.

A row names its episode and holds only what the policy may read. The worker starts the episode
again, so an answer key is never in a trainer's data or in its dumps of rollouts.
"""

import hashlib
import json
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import Any, cast

from pydantic import BaseModel, ValidationError

from tutorium.core import Chat, Setup, find_environment
from tutorium.core.seeds import Purpose
from tutorium.core.spec import GradeLater
from tutorium.core.wire import Json
from tutorium.errors import InputError
from tutorium.explanation import Grader
from tutorium.integrations.grading import TrainerGrading
from tutorium.teaching.batching import GradeQueue


class EpisodeName(BaseModel):
    """A row's `ground_truth`."""

    format: int = 1
    environment: str
    purpose: Purpose
    choices: Json
    seed: int
    opening: str  # a digest, which shows that a worker has the same material


def episode_rows(
    environment: str, purpose: Purpose, episodes: int | None, choices: Json
) -> Iterator[Json]:
    """In the columns that verl and SkyRL read. Without `episodes`, one for each usual seed."""
    setup = _setup(environment, purpose, json.dumps(choices))
    asked = getattr(setup.reset, "split", None)
    if purpose == "test" and setup.environment.settings(setup.reset).get("split", asked) != asked:
        raise InputError("there is too little material to hold some out; add --test-episodes 0")
    seeds = setup.seeds(purpose)
    for index in range(len(seeds) if episodes is None else episodes):
        seed = seeds.start + index
        chat = Chat(setup.environment, setup.start(seed), grade_with({}))
        name = EpisodeName(
            environment=environment,
            purpose=purpose,
            choices=choices,
            seed=seed,
            opening=_digest(chat),
        )
        yield {
            "data_source": environment,
            "env_class": environment,
            "prompt": chat.opening(),
            "reward_model": {"style": "rule", "ground_truth": name.model_dump_json()},
            "extra_info": {"index": index, "split": purpose},
        }


def chat_of(ground_truth: Any, grade: GradeLater) -> Chat:
    """The episode that a row names, at its start."""
    try:
        name = EpisodeName.model_validate_json(ground_truth)
    except ValidationError:
        raise InputError("this row names no episode; write it with `tutorium export`") from None
    if name.format != 1:
        raise InputError(f"this row has format {name.format}, which needs a newer Tutorium")
    setup = _setup(name.environment, name.purpose, json.dumps(name.choices))
    chat = Chat(setup.environment, setup.start(name.seed), grade)
    if _digest(chat) != name.opening:
        raise InputError(
            f"seed {name.seed} of {name.environment} no longer gives this row's prompt: its "
            "material or Tutorium has changed, so run `tutorium export` again"
        )
    return chat


def grade_with(options: Mapping[str, Any]) -> GradeLater:
    """`options` are those of `TrainerGrading`. A process's rollouts are graded in batches."""
    return _queue(json.dumps(dict(options), default=list)).grade  # a config's lists are not lists


@cache
def _queue(options: str) -> GradeQueue:
    return GradeQueue(cast(Grader, TrainerGrading(**json.loads(options))))


@lru_cache(maxsize=64)
def _setup(environment: str, purpose: Purpose, choices: str) -> Setup:
    return Setup(find_environment(environment), purpose, **json.loads(choices))


def _digest(chat: Chat) -> str:
    return hashlib.sha256(json.dumps(chat.opening()).encode()).hexdigest()[:16]
