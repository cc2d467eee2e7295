from concurrent.futures import ThreadPoolExecutor

import pytest

from ray_cluster import NODE, ray_cluster
from scripted_server import ScriptedServer
from waiting import eventually
from worldgen.api.play import play
from worldgen.errors import InputError


def queued_cpus(cluster):
    """What Ray's autoscaler reads, to decide on more nodes."""
    from ray.autoscaler.v2.sdk import get_cluster_status

    queued = get_cluster_status(cluster.gcs_address).resource_demands.ray_task_actor_demand
    return sum(shape.bundle.get("CPU", 0) * shape.count for kind in queued for shape in kind.bundles_by_count)


def queue_reaches(cluster, cpus):
    return eventually(lambda: queued_cpus(cluster) >= cpus)


def test_a_cluster_with_no_cpus_is_asked_for_the_workers(games, tmp_path):
    asked = []

    def model(request):
        if not asked:  # holds the only CPU, so the other three tasks have to wait
            asked.append(queue_reaches(cluster, 3))
        return "look"

    with ray_cluster(empty=True) as cluster, ScriptedServer(model) as server, ThreadPoolExecutor() as threads:
        import ray

        ray.init(cluster.address)
        options = {"policy": "llm", "model": server.settings(), "ray": cluster.address, "out": tmp_path}
        with pytest.raises(InputError, match="--workers"):
            play(games, "train", **options)

        playing = threads.submit(play, games, "train", limit=4, workers=4, **options)
        asked_for_one = queue_reaches(cluster, 1)
        cluster.add_node(**NODE)
        assert (playing.result().episodes, asked_for_one, asked) == (4, True, [True])
