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


def test_kills_a_dead_worker_a_second_run_a_torn_archive_and_a_full_disk_lose_nothing():
    faults = ["killed_run", "killed_ingest", "killed_reload", "dead_worker", "second_run", "torn_archive"]
    faults += ["full_disk"] * can_isolate("--mount")
    environment = os.environ | ENVIRONMENT | {"ONTOCRAWL": shlex.join(COMMAND)}
    command = [sys.executable, SCRIPT, "--kills", "6", "--pages", "100", *faults]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.stdout.count("passed") == len(faults), done.stdout + done.stderr
