"""Threads that share a step of a batch with the thread that asked for it."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache

MAX_THREADS = 256

Job = Callable[[], None]


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool a process: a forked child cannot use its parent's threads."""
    return ThreadPoolExecutor(MAX_THREADS, thread_name_prefix="tutorium-batch")


def _help(job: Job, result: Future[None]) -> None:
    if result.set_running_or_notify_cancel():
        try:
            job()
            result.set_result(None)
        except BaseException as error:
            result.set_exception(error)


def run_together(jobs: Sequence[Job]) -> None:
    """Do the first job on this thread, and also any other that no thread has begun by then."""
    mine, *others = jobs
    # Not the pool's futures: `submit` can fail after it has queued a job.
    results: list[Future[None]] = [Future() for _ in others]
    try:
        with suppress(RuntimeError):  # no thread can be had, as once the main one has ended
            for job, result in zip(others, results, strict=True):
                _pool(os.getpid()).submit(_help, job, result)
        mine()
        for job, result in zip(others, results, strict=True):
            if result.cancel():
                job()
        for result in results:
            if not result.cancelled():
                result.result()
    except BaseException:
        # A job that outlived this step would write to the arrays during the next.
        wait([result for result in results if not result.cancel()])
        raise
