import os
import subprocess
import sys
import threading
import time
from collections import Counter
from functools import partial

import pytest

from tutorium.tutoring import step_threads
from tutorium.tutoring.step_threads import run_together


def test_each_job_is_done_once_before_the_run_returns():
    done = Counter()
    for step in range(1, 200):
        run_together([partial(done.update, [job]) for job in range(4)])
        assert done == dict.fromkeys(range(4), step)


def test_jobs_run_side_by_side_and_a_slow_one_is_waited_for():
    together, finished = threading.Barrier(2, timeout=30), []

    def slow():
        together.wait()
        time.sleep(0.05)
        finished.append(threading.get_ident())

    run_together([together.wait, slow])
    assert len(finished) == 1
    assert finished[0] != threading.get_ident()


def test_a_threads_error_reaches_the_caller_and_the_next_run_works():
    done = []
    with pytest.raises(ZeroDivisionError):
        run_together([partial(time.sleep, 0.01), lambda: 1 / 0])
    run_together([partial(done.append, 1)] * 2)
    assert done == [1] * 2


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
        run_together([fail, slow])
    assert finished


PRELUDE = """
import os, signal, threading, time
from tutorium.tutoring.step_threads import run_together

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
def test_a_child_forked_after_a_run_gets_threads_of_its_own():
    assert_done("""
run_together([int, int])
together = threading.Barrier(2, timeout=5)
in_a_fork(lambda: run_together([together.wait] * 2))
""")


def test_a_thread_that_outlives_the_main_one_does_the_jobs_itself():
    assert_done("""
def late():
    threading.main_thread().join()
    run_together([int, lambda: print("done")])

threading.Thread(target=late).start()
""")


def test_an_interrupt_in_a_job_that_the_caller_took_over_drops_the_rest(monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    done = []
    monkeypatch.setattr(step_threads, "_help", lambda job, result: None)
    with pytest.raises(KeyboardInterrupt):
        run_together([int, interrupt, partial(done.append, "stale")])
    run_together([int, partial(done.append, "fresh")])
    assert done == ["fresh"]
