"""The quick form of benchmarks/faults.py."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.commands import COMMAND, ENVIRONMENT, can_isolate

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and many loopback addresses")
SCRIPT = Path(__file__).parents[2] / "benchmarks" / "faults.py"


def survives(*faults):
    environment = os.environ | ENVIRONMENT | {"ONTOCRAWL": shlex.join(COMMAND)}
    done = subprocess.run(
        [sys.executable, SCRIPT, "--kills", "6", *faults], env=environment, capture_output=True, text=True
    )
    assert done.stdout.count("passed") == len(faults), done.stdout + done.stderr


def test_kills_at_random_moments_lose_nothing():
    survives("killed_run", "killed_ingest", "killed_reload")


def test_a_dead_worker_a_second_run_a_torn_archive_and_a_full_disk_lose_nothing():
    survives("dead_worker", "second_run", "torn_archive", *["full_disk"] * can_isolate("--mount"))
