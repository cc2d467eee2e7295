"""A real Ray cluster, on loopback only."""

from contextlib import contextmanager

import pytest

NODE = {"num_cpus": 1, "num_gpus": 0, "object_store_memory": 80 * 2**20, "node_ip_address": "127.0.0.1"}


@contextmanager
def ray_cluster(empty=False):
    """Gives two nodes of one CPU, or a head with none. Processes started meanwhile inherit the settings."""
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
        cluster = Cluster()
        try:
            cluster.add_node(**NODE | {"num_cpus": int(not empty)}, include_dashboard=False, no_monitor=True)
            if not empty:
                cluster.add_node(**NODE)
            yield cluster
        finally:
            ray.shutdown()
            cluster.shutdown()
