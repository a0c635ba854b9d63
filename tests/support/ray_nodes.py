"""A Ray cluster of two nodes on loopback. Run as a script; it prints its address and the second node's process id."""

import logging
import sys

from iris_wot.wot.runtime.cluster import quieten


def main():
    from ray.cluster_utils import Cluster

    quieten()
    node = {"num_cpus": 1, "num_gpus": 0, "object_store_memory": 2**27, "node_ip_address": "127.0.0.1"}
    logging.disable(logging.WARNING)
    cluster = Cluster(initialize_head=True, head_node_args={**node, "include_dashboard": False})
    second = cluster.add_node(**node)
    print(cluster.address, second.all_processes["raylet"][0].process.pid, flush=True)
    sys.stdin.read()
    cluster.shutdown()


main()
