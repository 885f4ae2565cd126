import copy
import os
import subprocess
import sys
import threading
import time
from collections import Counter
from functools import partial

import pytest

from tutorium.tutoring.step_threads import StepThreads


@pytest.mark.parametrize("pause", [0, 0.0002, 0.002])
def test_each_job_is_done_once_before_run_returns_whether_helpers_watch_or_sleep(pause):
    step_threads, done = StepThreads(), Counter()
    for step in range(1, 200):
        step_threads.run([partial(done.update, [job]) for job in range(4)])
        assert done == dict.fromkeys(range(4), step)
        time.sleep(pause)


def test_jobs_run_side_by_side_and_a_slow_one_is_waited_for():
    together, finished = threading.Barrier(2, timeout=30), []

    def slow():
        together.wait()
        time.sleep(0.05)
        finished.append(threading.get_ident())

    StepThreads().run([together.wait, slow])
    assert len(finished) == 1
    assert finished[0] != threading.get_ident()


def test_a_helpers_error_reaches_the_caller_and_a_copy_of_the_crew_works():
    step_threads, done = StepThreads(), []
    with pytest.raises(ZeroDivisionError):
        step_threads.run([partial(time.sleep, 0.01), lambda: 1 / 0])
    for each in (step_threads, copy.deepcopy(step_threads)):
        each.run([partial(done.append, 1)] * 2)
    assert done == [1] * 4


@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt])
def test_no_job_outlives_a_run_that_fails(error):
    together, finished = threading.Barrier(2, timeout=30), []

    def fail():
        together.wait()
        raise error

    def slow():
        together.wait()
        time.sleep(0.05)
        finished.append(True)

    with pytest.raises(error):
        StepThreads().run([fail, slow])
    assert finished


PRELUDE = """
import os, signal, threading, time
from tutorium.tutoring.step_threads import StepThreads

step_threads = StepThreads()

def in_a_fork(work):
    if os.fork() == 0:
        signal.alarm(15)
        work()
        print("done", flush=True)
        os._exit(0)
    os.wait()
"""
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


def assert_done(script):
    command = [sys.executable, "-c", PRELUDE + script]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert result.stdout == "done\n", result.stderr


@needs_fork
def test_a_child_forked_just_after_the_first_run_can_compile():
    assert_done("""
import numba
numba.njit(lambda: 0)()
step_threads.run([lambda: time.sleep(0.002), int])
in_a_fork(numba.njit(lambda: 1))
""")


@needs_fork
def test_a_child_forked_while_helpers_watch_gets_helpers_of_its_own():
    assert_done("""
help_once = step_threads._help
step_threads._help = lambda: (help_once(), time.sleep(0.5))
step_threads.run([int, int])
together = threading.Barrier(2, timeout=5)
in_a_fork(lambda: step_threads.run([together.wait] * 2))
""")


def test_a_thread_that_outlives_the_main_one_does_the_jobs_itself():
    assert_done("""
def late():
    threading.main_thread().join()
    step_threads.run([int, lambda: print("done")])

threading.Thread(target=late).start()
""")


def test_an_interrupt_in_a_job_that_the_caller_took_over_drops_the_rest(monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    step_threads, done = StepThreads(), []
    monkeypatch.setattr(step_threads, "_help", int)
    with pytest.raises(KeyboardInterrupt):
        step_threads.run([int, interrupt, partial(done.append, "stale")])
    step_threads.run([int, partial(done.append, "fresh")])
    assert done == ["fresh"]
