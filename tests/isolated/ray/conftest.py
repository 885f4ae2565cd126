import pytest
from ray.cluster_utils import Cluster

from tutorium.integrations.ray import kept_on_this_machine


class LoopbackCluster(Cluster):
    def add_node(self, **options):
        with kept_on_this_machine():
            return super().add_node(
                num_cpus=1, memory=3_000_000_000, include_dashboard=False, **options
            )


@pytest.fixture(scope="module")
def cluster():
    """Two real nodes with one CPU each."""
    nodes = LoopbackCluster()
    try:
        nodes.add_node(resources={"TPU": 0})
        nodes.add_node(resources={"TPU": 0})
        yield nodes
    finally:
        nodes.shutdown()
