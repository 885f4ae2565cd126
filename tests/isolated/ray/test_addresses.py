import socket

import pytest
import ray

from tutorium.errors import InputError
from tutorium.integrations.ray import cluster_map


def test_local_starts_a_cluster_that_stays_on_this_machine_and_ends_it():
    with cluster_map("local") as spread:
        assert list(spread(abs, [-1, -2])) == [1, 2]
        assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
        # This is the process that would ask the clouds' metadata services.
        started = ray._private.worker.global_worker.node.all_processes
        assert ray._private.ray_constants.PROCESS_TYPE_RAYLET in started
        assert ray._private.ray_constants.PROCESS_TYPE_DASHBOARD not in started
    assert not ray.is_initialized()


def test_a_machine_too_small_for_one_task_is_refused_rather_than_waited_for():
    with pytest.raises(InputError, match="no node has"), cluster_map("local", memory=10**15):
        pass
    assert not ray.is_initialized()


@pytest.mark.parametrize("address", ["", "head", "head:port", ":6379"])
def test_a_malformed_address_is_explained(address):
    with pytest.raises(InputError, match="HOST:PORT"), cluster_map(address):
        pass


def test_an_address_where_nothing_listens_is_refused():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(InputError, match="no Ray cluster answers"), cluster_map(address):
            pass
