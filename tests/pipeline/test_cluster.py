"""A real Ray cluster of two nodes, one of which is killed mid-crawl.

Ray listens on every interface, and its head asks cloud metadata services where it runs even when usage reporting is
off. So the scenario runs in a network namespace that has only loopback, with a proxy that leads nowhere.
"""

import fcntl
import os
import socket
import struct
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import pytest

from tests.commands import ENVIRONMENT, can_isolate, start, succeed, timeless
from tests.servers import serve

ISOLATED = ["unshare", "--net", "--map-root-user"]
HOSTS = [f"127.0.0.{number}" for number in range(2, 14)]
PAGES = 25
DELAY = 0.2
SMALL = {"object_store_memory": 100 * 2**20}


@pytest.mark.skipif(not find_spec("ray") or not can_isolate("--net"), reason="needs Ray and network namespaces")
def test_a_cluster_that_loses_a_node_stays_polite_and_gives_the_same_graph():
    command = [*ISOLATED, sys.executable, "-m", "tests.pipeline.test_cluster"]
    done = subprocess.run(command, env=os.environ | ENVIRONMENT, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr


def scenario(folder):
    from ray.cluster_utils import Cluster

    with ExitStack() as stack:
        cluster = Cluster(initialize_head=True, head_node_args={"num_cpus": 1, **SMALL, "include_dashboard": False})
        stack.callback(cluster.shutdown)
        doomed = cluster.add_node(num_cpus=1, **SMALL)
        del os.environ["http_proxy"]
        sites = [stack.enter_context(serve(chain(host), host=host)) for host in HOSTS]
        seeds = [site.url("/0") for site in sites]
        crawl = start("run", *seeds, "--ray", cluster.address, "--delay", DELAY, "--store", folder / "many")
        stack.callback(crawl.kill)
        while min(len(site.requests) for site in sites) < 4 and crawl.poll() is None:
            time.sleep(0.05)
        cluster.remove_node(doomed, allow_graceful=False)
        _, errors = crawl.communicate(timeout=200)
        assert crawl.returncode == 0, errors

        assert any(site.paths.count("/robots.txt") == 2 for site in sites), "no host moved"
        for site in sites:
            assert site.paths.count("/robots.txt") <= 2
            assert len(site.paths) <= PAGES + 3  # robots.txt at each owner, and the one request in flight
            assert all(later.at - earlier.at > DELAY / 2 for earlier, later in pairwise(site.requests))
        succeed("run", *seeds, "--delay", 0, "--store", folder / "one")
        assert timeless(folder / "many") == timeless(folder / "one")


def chain(host):
    text = "<title>Book {0} of {1}</title><p>A novel by its author, with an ISBN. <a href=/{2}>Next book</a>"
    return {f"/{number}": text.format(number, host, (number + 1) % PAGES) for number in range(PAGES)}


def bring_loopback_up():
    set_flags, up = 0x8914, 0x1
    with socket.socket() as handle:
        fcntl.ioctl(handle, set_flags, struct.pack("16sH22x", b"lo", up))


if __name__ == "__main__":
    bring_loopback_up()
    os.environ |= {
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # Makes Ray use 127.0.0.1 instead of looking for a route out.
        "http_proxy": "http://127.0.0.1:9",
        "no_proxy": ",".join(["localhost", "127.0.0.1", *HOSTS]),
    }
    with tempfile.TemporaryDirectory() as scratch:
        scenario(Path(scratch))
