"""A real Ray cluster of two nodes, on loopback only."""

from contextlib import contextmanager

import pytest


@contextmanager
def ray_cluster():
    """Gives the cluster. Processes that are started meanwhile inherit its settings."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # on any system, this means loopback
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_worker_niceness", "0")  # or a busy machine starves the workers
        patch.delenv("RAY_ADDRESS", raising=False)
        ray = pytest.importorskip("ray", reason="needs the ray extra")
        from ray.cluster_utils import Cluster

        patch.setattr("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False)
        # With the dashboard and statistics off, this server would still ask cloud metadata addresses.
        patch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)
        node = {
            "num_cpus": 1,
            "num_gpus": 0,
            "object_store_memory": 80 * 2**20,
            "node_ip_address": "127.0.0.1",
        }
        cluster = Cluster()
        try:
            cluster.add_node(**node, include_dashboard=False, no_monitor=True)
            cluster.add_node(**node)
            yield cluster
        finally:
            ray.shutdown()
            cluster.shutdown()
