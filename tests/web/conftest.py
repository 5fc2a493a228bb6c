import os

import pytest

from ontocrawl.web import fetcher
from tests.servers import serve


@pytest.fixture(autouse=True)
def _quick_and_direct(monkeypatch):
    monkeypatch.setattr(fetcher, "BACK_OFF", 0.001)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def site():
    with serve({"/": "home"}) as site:
        yield site


@pytest.fixture
def other():
    with serve({"/": "other home"}) as site:
        yield site
