import itertools
import os
import signal
import time

import pytest
import ray

from tutorium.errors import InputError, ModelError
from tutorium.integrations.ray import cluster_map


@pytest.fixture(scope="module")
def spread(cluster):
    with cluster_map(cluster.address) as map_tasks:
        yield map_tasks


def test_results_keep_their_order_and_come_from_both_nodes(spread, tmp_path):
    def meet(number):
        """Return only once two nodes are at work."""
        node = ray.get_runtime_context().get_node_id()
        (tmp_path / node).touch()
        while len(list(tmp_path.iterdir())) < 2:
            time.sleep(0.05)
        time.sleep(0.2 if number % 5 == 0 else 0)
        return number, node

    numbers, nodes = zip(*spread(meet, range(20)), strict=True)
    assert numbers == tuple(range(20))
    assert len(set(nodes)) == 2
    assert {node["NodeManagerAddress"] for node in ray.nodes()} == {"127.0.0.1"}


def test_items_are_drawn_only_as_results_are_taken(spread):
    endless = itertools.count()
    assert list(itertools.islice(spread(abs, endless), 30)) == list(range(30))
    assert next(endless) <= 30 + 8


def test_a_killed_worker_loses_no_item_and_doubles_none(spread, tmp_path):
    def die_once(number):
        if number == 7 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return number

    assert list(spread(die_once, range(20))) == list(range(20))
    assert (tmp_path / "died").exists()


def test_our_errors_arrive_as_they_were_raised(spread):
    def fail(_):
        raise ModelError("the weights are missing")

    with pytest.raises(ModelError, match=r"^the weights are missing$"):
        list(spread(fail, [1]))


def test_a_connected_process_shares_its_cluster_and_keeps_it(spread):
    with cluster_map("auto") as again:
        assert list(again(abs, [-1])) == [1]
    assert list(spread(abs, [-2])) == [2]
    with pytest.raises(InputError, match="already"), cluster_map("local"):
        pass


def test_a_lost_node_loses_no_item_and_doubles_none(spread, cluster, tmp_path):
    (doomed,) = cluster.worker_nodes
    doomed_id = doomed.node_id

    def hang_on_the_doomed_node(number):
        if ray.get_runtime_context().get_node_id() == doomed_id:
            (tmp_path / "hanging").touch()
            time.sleep(600)
        while not (tmp_path / "hanging").exists():
            time.sleep(0.05)
        return number

    def numbers():
        yield from range(5)
        while not (tmp_path / "hanging").exists():
            time.sleep(0.05)
        cluster.remove_node(doomed, allow_graceful=False)
        yield from range(5, 20)

    assert list(spread(hang_on_the_doomed_node, numbers())) == list(range(20))
