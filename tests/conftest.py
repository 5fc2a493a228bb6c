import fcntl
import os
import shutil

import pytest
from hypothesis import settings

from tests.commands import succeed

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

for name in [name for name in os.environ if name.lower() in ("http_proxy", "https_proxy", "all_proxy")]:
    del os.environ[name]  # Every server in these tests is on loopback.


@pytest.fixture(scope="session")
def demo_store(tmp_path_factory):
    """The demo's store, made once for all test processes. Only read it."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with (shared / "demo.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (shared / "demo").exists():
            succeed("run", "--demo", "--store", shared / "demo")
    return shared / "demo"


@pytest.fixture
def demo_copy(demo_store, tmp_path):
    """A copy of the demo's store that a test may change."""
    return shutil.copytree(demo_store, tmp_path / "demo", ignore=shutil.ignore_patterns("snapshot*"))
