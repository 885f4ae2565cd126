import random
from collections import Counter
from concurrent.futures import Future

from tutorium.explanation import GradeRequest
from tutorium.server.line import Job, WaitingLine, cost_of


def job(address, count, length=1000):
    return Job(address, [GradeRequest("", "a" * length)] * count, Future())


def line_of(*jobs):
    line = WaitingLine()
    for one in jobs:
        line.add(one)
    return line


def take(line, budget=0):
    return line.take(budget, lambda _: True)


def test_many_requests_or_long_texts_buy_an_address_no_larger_share():
    line = line_of(*(job("many", 1) for _ in range(500)), job("long", 50, 9000), job("one", 500))
    served = Counter()
    for one, request in take(line, 300_000):
        served[one.address] += cost_of(request)
    assert all(90_000 < served[address] < 110_000 for address in ("many", "long", "one"))


def test_a_stream_of_short_texts_does_not_starve_a_long_one():
    long = job("a", 1, 9000)
    line = line_of(long)
    for _ in range(20):
        line.add(job("a", 1, 500))
        take(line)
    assert long.taken == 1


def test_every_text_that_is_still_wanted_is_taken_once():
    draw = random.Random(0)
    jobs = [job(draw.choice("abc"), draw.randint(1, 9), draw.randrange(5000)) for _ in range(200)]
    line, taken = line_of(*jobs), Counter()
    for one in jobs[:50]:
        line.drop(one)
    while texts := line.take(draw.randrange(20_000), lambda _: draw.random() < 0.8) or take(line):
        taken.update(one for one, _ in texts)
    assert taken == {one: len(one.requests) for one in jobs[50:]}
