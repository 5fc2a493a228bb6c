"""An ontology-driven crawler that keeps what it finds as RDF.

import ontocrawl

summary = ontocrawl.run(demo=True)
with ontocrawl.Store(summary.store) as store:
    print(store.query("sites"))
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ontocrawl.api.deepweb import rule_entry, search, surface
    from ontocrawl.api.extract import extract
    from ontocrawl.api.jobs import ingest, reload, run
    from ontocrawl.api.store import Store
    from ontocrawl.api.teaching import evaluate, examples, teach, unteach
    from ontocrawl.deepweb.search import Findings
    from ontocrawl.deepweb.surfacing.harvester import Harvest
    from ontocrawl.errors import OntocrawlError
    from ontocrawl.pipeline.progress import Progress
    from ontocrawl.pipeline.runs import Summary
    from ontocrawl.settings import Settings
    from ontocrawl.store.status import Status
    from ontocrawl.teaching.lesson import Lesson

__all__ = [
    "Findings",
    "Harvest",
    "Lesson",
    "OntocrawlError",
    "Progress",
    "Settings",
    "Status",
    "Store",
    "Summary",
    "evaluate",
    "examples",
    "extract",
    "ingest",
    "reload",
    "rule_entry",
    "run",
    "search",
    "surface",
    "teach",
    "unteach",
]

# Each is imported when first used, since every command and every worker process passes through here.
_HOMES = {
    "Findings": "deepweb.search",
    "Harvest": "deepweb.surfacing.harvester",
    "Lesson": "teaching.lesson",
    "OntocrawlError": "errors",
    "Progress": "pipeline.progress",
    "Settings": "settings",
    "Status": "store.status",
    "Store": "api.store",
    "Summary": "pipeline.runs",
    "evaluate": "api.teaching",
    "examples": "api.teaching",
    "extract": "api.extract",
    "ingest": "api.jobs",
    "reload": "api.jobs",
    "rule_entry": "api.deepweb",
    "run": "api.jobs",
    "search": "api.deepweb",
    "surface": "api.deepweb",
    "teach": "api.teaching",
    "unteach": "api.teaching",
}

if not TYPE_CHECKING:  # Or a type checker would accept any name.

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"ontocrawl has no attribute {name!r}. It offers: {', '.join(__all__)}.")
        return getattr(import_module(f"ontocrawl.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
