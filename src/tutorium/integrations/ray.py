"""A `map` that spreads its work over a Ray cluster."""

import os
import socket
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial
from typing import Any
from unittest import mock
from urllib.parse import urlsplit

from tutorium.errors import InputError, ModelError, TutoriumError
from tutorium.evaluation.mapping import Map
from tutorium.support.checks import require_extra

__all__ = ["cluster_map"]

# Enough to keep the workers busy while a slow item holds up those behind it.
_IN_FLIGHT_PER_CPU = 4
_RETRIES_AFTER_A_CRASH = 5
_CONNECT_SECONDS = 10


@contextmanager
def cluster_map(address: str | None, *, memory: int = 0, gpus: float = 0) -> Iterator[Map]:
    """Give a `map` that runs on the cluster at `address`, or the built-in one for None.

    `address` is `HOST:PORT` of the head, "auto" for the cluster that this process or machine is
    part of, or "local" to start one for the length of the block.
    Each call is given one CPU, `memory` bytes and `gpus`. A call whose worker dies runs again
    elsewhere, so the function must have no effect but its result. Ray prints its notices on
    stdout, so inside the block that goes to stderr.
    """
    if address is None:
        yield map
        return
    require_extra("ray", "ray")
    with redirect_stdout(sys.stderr), _connected(address):
        needs = {"CPU": 1, "memory": memory, "GPU": gpus}
        if not _fits_a_node(needs):
            lack = f"no node has 1 CPU, {memory / 1e9:g} GB of memory and {gpus:g} GPUs to give"
            if address == "local":
                raise InputError(lack)
            print(f"Waiting for the cluster to grow: {lack}.", file=sys.stderr)
        yield partial(_ordered_map, {"num_cpus": 1, "memory": memory, "num_gpus": gpus})


def send_by_value(*definitions: object) -> None:
    """Send the workers the modules that define these, since a user's files may be only here."""
    from ray import cloudpickle

    for definition in definitions:
        if not definition.__module__.startswith("tutorium."):
            cloudpickle.register_pickle_by_value(sys.modules[definition.__module__])


@contextmanager
def kept_on_this_machine() -> Iterator[None]:
    """While this holds, the Ray nodes that this process starts contact no outside address.

    Left alone, a node finds its own address by a route to a public DNS server. And even with the
    dashboard and usage statistics off, a head starts a process that asks the metadata services
    of three clouds where it runs. No option turns that off, and tasks do not need the process.
    """
    settings = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    before = {name: os.environ[name] for name in settings if name in os.environ}
    with (
        mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        mock.patch("ray._private.node.Node.start_api_server"),
    ):
        os.environ.update(settings)
        try:
            yield
        finally:  # only these two: Ray keeps its own authentication mode in the environment
            for name in settings:
                del os.environ[name]
            os.environ.update(before)


@contextmanager
def _connected(address: str) -> Iterator[None]:
    import ray

    if ray.is_initialized():
        if address != "auto":
            raise InputError('this process is connected to Ray already; give the address "auto"')
        yield
        return
    options: dict[str, Any] = {}
    if address == "local":
        # Ray asks a cloud's metadata service about any TPU that it detects.
        options = {"include_dashboard": False, "resources": {"TPU": 0}}
    elif address != "auto":
        _require_an_answer(address)
    try:
        with kept_on_this_machine():
            ray.init(address, logging_level="error", log_to_driver=False, **options)
    except Exception as error:  # a node that fails to start raises the bare class
        ray.shutdown()
        raise InputError(f"cannot use the Ray cluster at {address}: {error}") from error
    try:
        yield
    finally:
        ray.shutdown()


def _require_an_answer(address: str) -> None:
    """Ray itself would try a wrong address for minutes."""
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not host or not port:
        raise InputError(f"a Ray address is HOST:PORT, local or auto, not {address!r}")
    try:
        socket.create_connection((host, port), _CONNECT_SECONDS).close()
    except OSError as error:
        raise InputError(f"no Ray cluster answers at {address}: {error}") from error


def _fits_a_node(needs: dict[str, float]) -> bool:
    import ray

    return any(
        all(node["Resources"].get(name, 0) >= amount for name, amount in needs.items())
        for node in ray.nodes()
        if node["Alive"]
    )


def _ordered_map(
    resources: dict[str, float], function: Callable[[Any], Any], items: Iterable[Any]
) -> Iterator[Any]:
    import ray

    # Without max_calls=0, Ray would end a GPU worker, and unload its models, after each call.
    task = ray.remote(max_retries=_RETRIES_AFTER_A_CRASH, max_calls=0, **resources)(_call)
    shared = ray.put(function)
    pending: deque[Any] = deque()
    room = _room()
    for item in items:
        pending.append(task.remote(shared, item))
        while len(pending) >= room:
            yield _result(pending.popleft())
            room = _room()  # the cluster may have grown
    while pending:
        yield _result(pending.popleft())


def _room() -> int:
    import ray

    return _IN_FLIGHT_PER_CPU * max(1, int(ray.cluster_resources().get("CPU", 0)))


def _call(function: Callable[[Any], Any], item: Any) -> Any:
    return function(item)


def _result(reference: Any) -> Any:
    import ray

    try:
        return ray.get(reference)
    except ray.exceptions.RayError as error:
        if not isinstance(error, ray.exceptions.RayTaskError):
            raise ModelError(f"the Ray cluster could not finish a task: {error}") from error
        if isinstance(error.cause, TutoriumError):  # its message, without Ray's traceback in it
            raise error.cause from error
        raise
