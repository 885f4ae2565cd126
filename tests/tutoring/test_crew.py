import copy
import os
import subprocess
import sys
import threading
import time
from collections import Counter
from functools import partial

import pytest

from tutorium.tutoring.crew import Crew


@pytest.mark.parametrize("pause", [0, 0.0002, 0.002])
def test_each_job_is_done_once_before_run_returns_whether_helpers_watch_or_sleep(pause):
    crew, done = Crew(), Counter()
    for step in range(1, 200):
        crew.run([partial(done.update, [job]) for job in range(4)])
        assert done == dict.fromkeys(range(4), step)
        time.sleep(pause)


def test_jobs_run_side_by_side_and_a_slow_one_is_waited_for():
    together, finished = threading.Barrier(2, timeout=30), []

    def slow():
        together.wait()
        time.sleep(0.05)
        finished.append(threading.get_ident())

    Crew().run([together.wait, slow])
    assert len(finished) == 1
    assert finished[0] != threading.get_ident()


def test_a_helpers_error_reaches_the_caller_and_a_copy_of_the_crew_works():
    crew, done = Crew(), []
    with pytest.raises(ZeroDivisionError):
        crew.run([partial(time.sleep, 0.01), lambda: 1 / 0])
    for each in (crew, copy.deepcopy(crew)):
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
        Crew().run([fail, slow])
    assert finished


PRELUDE = """
import os, signal, threading, time
from tutorium.tutoring.crew import Crew

crew = Crew()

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
crew.run([lambda: time.sleep(0.002), int])
in_a_fork(numba.njit(lambda: 1))
""")


@needs_fork
def test_a_child_forked_while_helpers_watch_gets_helpers_of_its_own():
    assert_done("""
help_once = crew._help
crew._help = lambda: (help_once(), time.sleep(0.5))
crew.run([int, int])
together = threading.Barrier(2, timeout=5)
in_a_fork(lambda: crew.run([together.wait] * 2))
""")


def test_a_thread_that_outlives_the_main_one_does_the_jobs_itself():
    assert_done("""
def late():
    threading.main_thread().join()
    crew.run([int, lambda: print("done")])

threading.Thread(target=late).start()
""")


def test_an_interrupt_in_a_job_that_the_caller_took_over_drops_the_rest(monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    crew, done = Crew(), []
    monkeypatch.setattr(crew, "_help", int)
    with pytest.raises(KeyboardInterrupt):
        crew.run([int, interrupt, partial(done.append, "stale")])
    crew.run([int, partial(done.append, "fresh")])
    assert done == ["fresh"]
