import asyncio
import threading

from tutorium.errors import InputError, ModelError
from tutorium.teaching.batching import MAX_BATCH, GradeQueue


class Shouter:
    """A grader whose requests are words and whose grades are those words in capitals."""

    def __init__(self):
        self.batches = []
        self.started, self.allowed = threading.Event(), threading.Event()
        self.allowed.set()

    def grade_many(self, requests):
        self.batches.append(requests)
        self.started.set()
        assert self.allowed.wait(60)
        if "refused" in requests:
            raise InputError("refused")
        if "broken" in requests:
            raise ModelError("broken")
        return [request.upper() for request in requests]


def grade_together(queue, requests):
    async def gather():
        return await asyncio.gather(*map(queue.grade, requests), return_exceptions=True)

    return asyncio.run(gather())


def test_requests_that_come_together_are_graded_together_on_any_loop():
    queue = GradeQueue(Shouter())
    many = [f"w{number}" for number in range(MAX_BATCH + 3)]
    assert grade_together(queue, many) == [word.upper() for word in many]
    assert [len(batch) for batch in queue.grader.batches] == [MAX_BATCH, 3]
    assert grade_together(queue, ["again"]) == ["AGAIN"]


def test_the_loop_runs_while_a_batch_is_graded_and_a_cancelled_request_costs_nothing():
    grader = Shouter()
    grader.allowed.clear()
    queue = GradeQueue(grader)

    async def play():
        first = asyncio.create_task(queue.grade("a"))
        await asyncio.to_thread(grader.started.wait)
        second, dropped, third = (asyncio.create_task(queue.grade(word)) for word in "bcd")
        await asyncio.sleep(0)
        dropped.cancel()
        await asyncio.wait([dropped])
        grader.allowed.set()
        return await asyncio.gather(first, second, third)

    assert asyncio.run(play()) == ["A", "B", "D"]
    assert grader.batches == [["a"], ["b", "d"]]


def test_a_refused_request_fails_alone():
    first, refused, last = grade_together(GradeQueue(Shouter()), ["a", "refused", "b"])
    assert (first, type(refused), last) == ("A", InputError, "B")


def test_a_request_that_trips_the_grader_fails_alone():
    first, tripped, last = grade_together(GradeQueue(Shouter()), ["a", None, "b"])
    assert (first, type(tripped), last) == ("A", AttributeError, "B")


def test_a_failure_of_the_grader_reaches_the_whole_batch_and_no_later_one():
    queue = GradeQueue(Shouter())
    assert [type(result) for result in grade_together(queue, ["a", "broken"])] == [ModelError] * 2
    assert grade_together(queue, ["a"]) == ["A"]
