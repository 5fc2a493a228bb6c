import os
import shutil

import pytest
from hypothesis import settings

from tests import stores

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

for name in [name for name in os.environ if name.lower() in ("http_proxy", "https_proxy", "all_proxy")]:
    del os.environ[name]  # Every server in these tests is on loopback.


@pytest.fixture(scope="session")
def demo_store(tmp_path_factory):
    """The demo's store. Only read it."""
    return stores.demo_store(tmp_path_factory)


@pytest.fixture
def demo_copy(demo_store, tmp_path):
    """A copy of the demo's store that a test may change."""
    return shutil.copytree(demo_store, tmp_path / "demo", ignore=shutil.ignore_patterns("snapshot*"))


def pytest_make_parametrize_id(val, argname):
    """Bytes are no part of a test's name. Packed ones hold the time, and parallel workers must agree on the names."""
    return argname if isinstance(val, bytes) else None
