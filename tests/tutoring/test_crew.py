import copy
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
