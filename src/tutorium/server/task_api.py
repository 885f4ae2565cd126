"""OpenEnv's task API: fixed lists of episodes, each given as the arguments of its reset."""

from collections.abc import Sequence
from contextlib import suppress

from fastapi import FastAPI, Request, Response
from pydantic import Field, StrictInt

from tutorium.core.seeds import SEEDS
from tutorium.core.spec import AnyEnvironment
from tutorium.core.wire import Arguments, Json
from tutorium.errors import InputError
from tutorium.server.wire import answer, documented_body, read
from tutorium.support.checks import unknown, whole_number


class SplitRequest(Arguments):
    split: str = Field(json_schema_extra={"enum": ["train", "test"]})


class TaskRequest(SplitRequest):
    index: StrictInt


class RangeRequest(SplitRequest):
    start: StrictInt | None = None
    stop: StrictInt | None = None


def add_task_api(app: FastAPI, environment: AnyEnvironment) -> None:
    name = environment.id
    splits: dict[str, Sequence[Json]] = {}
    for purpose in SEEDS:
        with suppress(InputError):  # a course may put all its rows in the other split
            splits[purpose] = environment.resets(purpose)

    def tasks_in(split: str) -> Sequence[Json]:
        if split not in splits:
            raise unknown("split", split, splits)
        return splits[split]

    def takes(model: type[Arguments]) -> Json:
        return {"tags": ["task API"], "openapi_extra": documented_body(model.model_json_schema())}

    @app.get("/list_environments", tags=["task API"])
    async def list_environments() -> list[str]:
        return [name]

    @app.get(f"/{name}/splits", tags=["task API"])
    async def list_splits() -> list[Json]:
        return [{"name": split, "type": split} for split in splits]

    @app.post(f"/{name}/tasks", **takes(SplitRequest))
    async def list_tasks(request: Request) -> Response:
        body = await read(request, SplitRequest)
        return answer({"tasks": tasks_in(body.split), "env_name": name})

    @app.post(f"/{name}/num_tasks", **takes(SplitRequest))
    async def count_tasks(request: Request) -> Response:
        body = await read(request, SplitRequest)
        return answer({"num_tasks": len(tasks_in(body.split))})

    @app.post(f"/{name}/task", **takes(TaskRequest))
    async def get_task(request: Request) -> Response:
        body = await read(request, TaskRequest)
        tasks = tasks_in(body.split)
        return answer({"task": tasks[whole_number("index", body.index, 0, len(tasks) - 1)]})

    @app.post(f"/{name}/task_range", **takes(RangeRequest))
    async def get_task_range(request: Request) -> Response:
        body = await read(request, RangeRequest)
        return answer({"tasks": tasks_in(body.split)[body.start : body.stop]})
