"""Where one graph writer saturates, however many machines analyse: `writer.py DATASET...`.

The pages are analysed beforehand. What is timed is the rest of the pipeline, with workers that answer at once:
archiving, writing, reasoning and site decisions. Fetching and link scoring are left out.
"""

import asyncio
import json
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from common import read_pages

from ontocrawl.ontology.load import load_domain
from ontocrawl.pipeline.analysis import Analyser
from ontocrawl.pipeline.batches import Analysis, Batch
from ontocrawl.pipeline.pipeline import open_pipeline
from ontocrawl.pipeline.progress import Progress
from ontocrawl.pipeline.replay import OntologyChoice, open_store
from ontocrawl.settings import Settings
from ontocrawl.web import urls
from ontocrawl.web.messages import Response


class Prepared:
    """A worker that has every answer ready."""

    def __init__(self, responses: Sequence[Response]) -> None:
        analyser = Analyser(load_domain("books"))
        self._answers = {response.url: analyser.analyse(Batch([response])) for response in responses}

    async def analyse(self, batch: Batch) -> Analysis:
        answers = [self._answers[response.url] for response in batch.responses]
        return Analysis(b"".join(each.ntriples for each in answers), [each.outcomes[0] for each in answers])

    async def start(self) -> None: ...

    async def stop(self) -> None: ...


async def pages_per_second(responses: Sequence[Response], folder: Path) -> float:
    worker, settings, progress = Prepared(responses), Settings(), Progress()
    async with open_store(folder, OntologyChoice("books"), settings, progress) as store:
        started = time.perf_counter()
        async with open_pipeline(store, settings, progress, [worker]) as pipeline:
            for response in responses:
                await pipeline.submit(response)
        return len(responses) / (time.perf_counter() - started)


def main() -> None:
    pages = {urls.resolve(url): page for name in sys.argv[1:] for url, *page in read_pages(Path(name))}
    responses = [Response(url, 200, (("Content-Type", kind),), body) for url, (kind, body) in pages.items() if url]
    with tempfile.TemporaryDirectory() as scratch:
        rate = asyncio.run(pages_per_second(responses, Path(scratch, "store")))
    print(json.dumps({"pages": len(responses), "pages_per_s": round(rate)}))


if __name__ == "__main__":
    main()
