"""Threads that share a step of a batch with the thread that asked for it.

A sleeping thread takes about as long to wake as its share takes to step. So, as in OpenMP, a thread
that waits first watches a flag for a moment, outside the GIL, and only then goes to sleep.
"""

import os
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from tutorium.student.compiled import compiled

MAX_THREADS = 256
# In looks at a flag, of which a processor takes two to four thousand a microsecond.
_PATIENCE = 500_000
# Whoever raises a flag holds the GIL a little longer, and to ask for it then is to sleep.
_COURTESY = 25_000

Job = Callable[[], None]
Flag = NDArray[np.int64]


@intrinsic  # type: ignore[untyped-decorator]
def _look(_context: Any, flag: Any) -> Any:
    """`flag[0]`, read anew each time."""

    def load(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        array = context.make_array(flag)(context, builder, arguments[0])
        return builder.load_atomic(array.data, "acquire", 8)

    return types.int64(flag), load


@compiled
def _watch(flag: Flag, awaited: int) -> bool:
    """Whether the flag reaches `awaited` soon."""
    for _ in range(_PATIENCE):
        if _look(flag) >= awaited:
            for _ in range(_COURTESY):
                _look(flag)
            return True
    return False


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool a process: a forked child cannot use its parent's threads."""
    return ThreadPoolExecutor(MAX_THREADS, thread_name_prefix="tutorium-batch")


class StepThreads:
    """The helpers of one batch. The flags only save time: no result depends on them."""

    def __init__(self) -> None:
        self._waiting: deque[tuple[Job, Future[None]]] = deque()
        self._shifts: list[Future[None]] = []
        self._process: int | None = None
        self._posted, self._finished = np.zeros((2, 16), np.int64)

    def __reduce__(self) -> tuple[type["StepThreads"], tuple[()]]:
        return StepThreads, ()

    def run(self, jobs: Sequence[Job]) -> None:
        """Do the first job on this thread, and also any other for which no core is free."""
        mine, *others = jobs
        results: list[Future[None]] = [Future() for _ in others]
        self._finished[0] = 0
        self._waiting.extend(zip(others, results, strict=True))
        try:
            self._call_helpers(len(others))
            self._posted[0] += 1
            mine()
            self._do_waiting(helping=False)
            if self._finished[0] < len(others):
                _watch(self._finished, len(others))
            for result in results:
                result.result()
        except BaseException:
            # A job that outlived this step would write to the arrays during the next.
            self._waiting.clear()
            wait([result for result in results if not result.cancel()])
            raise

    def _call_helpers(self, count: int) -> None:
        process = os.getpid()
        if process != self._process:  # the parent's shifts never end in a forked child
            self._process, self._shifts = process, []
            # Left to a helper, compiling could outlast the step, and a fork would copy its lock.
            _watch(self._posted, 0)
        self._shifts = [shift for shift in self._shifts if not shift.done()]
        with suppress(RuntimeError):  # no thread can be had, as once the main one has ended
            while len(self._shifts) < count:
                self._shifts.append(_pool(process).submit(self._help))

    def _help(self) -> None:
        while True:
            seen = int(self._posted[0])
            self._do_waiting(helping=True)
            if not _watch(self._posted, seen + 1):
                return

    def _do_waiting(self, *, helping: bool) -> None:
        while True:
            try:
                job, result = self._waiting.popleft()
            except IndexError:
                return
            # The caller's jobs stay pending, so that after an interrupt it never waits for itself.
            if helping and not result.set_running_or_notify_cancel():
                continue
            try:
                result.set_result(job())
            except Exception as error:
                result.set_exception(error)
            self._finished[0] += 1
