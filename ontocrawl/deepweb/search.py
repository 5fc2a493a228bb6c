"""`search`: one question to every site that can answer it, and one merged answer."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ontocrawl.deepweb.answer import Answer
from ontocrawl.deepweb.attempts import plan
from ontocrawl.deepweb.entries import Entry, by_site, chosen_entries
from ontocrawl.deepweb.inquiry import Inquiry
from ontocrawl.deepweb.limits import Limits
from ontocrawl.deepweb.question import Question, parse_question, record_fields
from ontocrawl.deepweb.session import open_session
from ontocrawl.errors import InputError
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.names import local_name
from ontocrawl.ontology.shape import Field
from ontocrawl.pipeline.progress import INTERRUPTED, Progress
from ontocrawl.pipeline.replay import OntologyChoice, open_store
from ontocrawl.settings import Settings
from ontocrawl.store.graph import Row


@dataclass(frozen=True)
class Findings:
    """What a search found, and how each site answered."""

    fields: tuple[Field, ...]
    """The items' properties, the name first."""
    records: tuple[Row, ...]
    """One item for each thing on each site, with its `site` and `entry`, and the terms left `unchecked`.

    They are ordered by name, so that the offers of one thing stand together.
    """
    answers: tuple[Answer, ...]
    interrupted: bool = False
    run: str = ""
    """The IRI of the run that stored the pages."""
    unasked: tuple[str, ...] = ()
    """The sites that have entries, but none that can take the question."""


async def search(
    terms: Iterable[str], folder: Path, limits: Limits, settings: Settings, progress: Progress
) -> Findings:
    """Ask, and store the pages that come of it. A site that fails has an `Answer` with a reason, and raises nothing."""
    async with open_store(folder, OntologyChoice(), settings, progress, create=False) as store:
        question = parse_question(terms, store.domain)
        entries = able_entries(question, chosen := chosen_entries(store.graph, limits))
        async with open_session(store, "search", entries, limits, settings, progress) as session:
            progress.activity = "Searching"
            inquiries = (Inquiry(session, own, question) for own in by_site(entries).values())
            answers = await asyncio.gather(*(inquiry.answer() for inquiry in inquiries))
        progress.dropped.update(answer.reason for answer in answers if answer.reason)
        session.run.finish(INTERRUPTED if progress.stop_requested else "every site was asked", progress)
        unasked = tuple(sorted(by_site(chosen).keys() - by_site(entries).keys()))
        return Findings(*_merged(answers, store.domain), progress.stop_requested, session.run.iri, unasked)


def able_entries(question: Question, entries: Sequence[Entry]) -> list[Entry]:
    """Those that can take the question. Finding none is an error."""
    if able := [entry for entry in entries if plan(question, [entry], {}, can_render=False)]:
        return able
    offered = sorted({local_name(each.concept) for entry in entries for each in entry.parameters if each.concept})
    asked = " and ".join(term.name or "keywords" for term in question)
    advice = f"They search by {', '.join(offered)}." if offered else "`ontocrawl query fields` shows what they take."
    raise InputError(f"No entry can search by {asked}. {advice}")


def _merged(answers: Sequence[Answer], domain: Domain) -> tuple[tuple[Field, ...], tuple[Row, ...], tuple[Answer, ...]]:
    fields = tuple({field.key: field for field in record_fields(domain).values()}.values())
    rows = [row for answer in answers for row in answer.records]
    rows.sort(key=lambda row: (str(row.get(fields[0].key) or "").casefold(), row["site"], row["item"]))
    return fields, tuple(rows), tuple(sorted(answers, key=lambda answer: answer.site))
