"""Puts web archives and saved pages through the same path as fetched ones."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ontocrawl.errors import InputError
from ontocrawl.pipeline.pipeline import Pipeline, open_pipeline
from ontocrawl.pipeline.progress import INTERRUPTED, Progress
from ontocrawl.pipeline.replay import OntologyChoice, open_store
from ontocrawl.pipeline.runs import Run, Summary
from ontocrawl.pipeline.versions import Version
from ontocrawl.rdf import PROV, iri
from ontocrawl.settings import Settings
from ontocrawl.web.archive.files import FileReader, find_files
from ontocrawl.web.messages import Response


async def ingest(
    paths: Iterable[Path], folder: Path, ontology: OntologyChoice, settings: Settings, progress: Progress
) -> Summary:
    """A file that cannot be read is reported at the end, after the others are in."""
    files = find_files(paths, progress.dropped)
    problems: list[InputError] = []
    async with open_store(folder, ontology, settings, progress) as store:
        reader = FileReader(
            settings.max_bytes, progress.dropped, lambda url: store.graph.value(iri(url), PROV.hadPrimarySource)
        )
        async with open_pipeline(store, settings, progress) as pipeline:
            run = Run(store, "ingest")
            progress.activity = "Ingesting"
            for file in files:
                try:
                    await _submit(reader.read(file), run, pipeline, progress)
                except InputError as problem:
                    problems.append(problem)
                    progress.dropped["unreadable-file"] += 1
            await _submit(reader.revisits(store.archive), run, pipeline, progress)
        summary = run.finish(INTERRUPTED if progress.stop_requested else "every file was read", progress)
    if problems:
        others = f" {len(problems) - 1} more files could not be read either." if problems[1:] else ""
        raise InputError(f"{problems[0]}{others} The {summary.pages:,} pages that could be read are in the store.")
    return summary


async def _submit(responses: Iterable[Response], run: Run, pipeline: Pipeline, progress: Progress) -> None:
    for response in responses:
        if progress.stop_requested:
            return
        if pipeline.versions.judge(response).version in (Version.SAME, Version.STALE):
            progress.dropped["already-stored"] += 1
        else:
            await pipeline.submit(replace(response, run=run.iri))
