"""A small web on loopback to try ontocrawl on. What its sites hold and how they look is all in `sites/`."""

from ontocrawl.demo.server import demo_sites, demo_web

__all__ = ["demo_sites", "demo_web"]
