"""The explanation of a page, form or record: what the graph holds of it, and the scores behind its records."""

from collections.abc import Callable, Iterator

import pyoxigraph as ox

from ontocrawl.errors import InputError
from ontocrawl.explain.scores import RecordScores
from ontocrawl.explain.sections import Section, Table
from ontocrawl.extraction.page import parse_page
from ontocrawl.extraction.response import site_term
from ontocrawl.extraction.templates.extractor import SiteRecordExtractor
from ontocrawl.extraction.templates.template import SiteTemplate
from ontocrawl.ontology.names import local_name
from ontocrawl.rdf import OC, iri, iri_of
from ontocrawl.store.addresses import find_thing
from ontocrawl.store.archived import archived_pages
from ontocrawl.store.decide.samples import SiteSample, is_read, pages_of
from ontocrawl.store.decide.templates import taught_templates
from ontocrawl.store.examples import examples_file, read_examples
from ontocrawl.store.graph import Graph, python_value
from ontocrawl.store.reader import StoreReader

MAX_LISTED = 100

_TABLES = {"page": ("page-concepts",), "form": ("form-fields", "form-cues"), "record": ("record-values",)}
"""For each kind of thing, what it holds, and then the evidence."""


def explain_stored(store: StoreReader, typed: str) -> list[Section]:
    """The page, form or record of a URL or IRI. The page is read again from the archive, with its site's template."""

    def scores(url: str) -> RecordScores | None:
        extractor, site = SiteRecordExtractor(store.domain), iri_of(site_term(url))
        template = SiteTemplate()
        if store.graph.value(iri(url), OC.readWith):
            examples = taught_templates(read_examples(examples_file(store.layout))).get(site, template).examples
            template = SiteTemplate(
                examples, SiteSample(store, pages_of(store.graph, site)).positions(lambda: extractor.reader)
            )
        pages = map(parse_page, archived_pages(store.layout, store.graph, [url]))
        return next((RecordScores(store.domain, extractor, page, template) for page in pages), None)

    return explain(store.graph, find_thing(store.graph, typed), scores)


def explain(
    graph: Graph, thing: ox.NamedNode, scores_of: Callable[[str], RecordScores | None], *, evidence: bool = True
) -> list[Section]:
    """A page comes with its forms and records. Without `evidence`, only the verdicts and what was found."""
    parts = list(graph.select("explain/parts", thing=thing))
    if not parts:
        raise _unknown(graph, thing)
    page = next((row["page"] for row in parts if row["page"] and is_read(graph, row["page"])), None)
    scores = scores_of(page) if page else None
    sections = [
        _section(graph, ox.NamedNode(row["part"]), row["role"], scores, evidence)
        for row in parts
        if row["role"] in _TABLES
    ]
    if scores and page == thing.value:
        records = [row["part"] for row in parts if row["role"] in ("record", "listed")]
        sections += scores.why_no_record(records, evidence=evidence)
    listed = [ox.NamedNode(row["part"]) for row in parts if row["role"] == "listed"]
    return [*sections, *_listing(graph, "Records in listings", listed, evidence)]


def _section(graph: Graph, thing: ox.NamedNode, role: str, scores: RecordScores | None, evidence: bool) -> Section:
    rows = (row for name in (role, "inferred") for row in graph.select(f"explain/{name}", thing=thing))
    tables = [_table(graph, name, thing) for name in _TABLES[role][: None if evidence else 1]]
    lines = [(row["name"], row["text"]) for row in rows]
    if scores and (choice := scores.choices.get(thing.value)):
        lines.insert(0, scores.verdict(choice))
        tables += [scores.evidence(choice), scores.candidates(choice)] if evidence else []
    return Section(f"{role.capitalize()} {thing.value}", lines, [table for table in tables if table.rows])


def _table(graph: Graph, name: str, thing: ox.NamedNode) -> Table:
    """The rows of a query in `queries/explain/`, without the columns that are empty throughout."""
    solutions = graph.solutions(f"explain/{name}", thing=thing)
    variables, rows = solutions.variables, list(solutions)
    used = [variable for variable in variables if any(row[variable] is not None for row in rows)]
    header = [variable.value.replace("_", " ") for variable in used]
    return Table(header, [[_cell(row[variable]) for variable in used] for row in rows])


def _cell(term: ox.NamedNode | ox.BlankNode | ox.Literal | ox.Triple | None) -> object:
    return local_name(term.value) if isinstance(term, ox.NamedNode) else python_value(term)


def _listing(graph: Graph, title: str, records: list[ox.NamedNode], evidence: bool) -> Iterator[Section]:
    """A row for each record, with its IRI if the reader may want to ask about it."""
    rows = []
    for record in records[:MAX_LISTED]:
        values = graph.select("explain/record-values", thing=record)
        if row := {local_name(value["property"]): value["value"] for value in values}:
            rows.append(row | {"IRI": record.value} if evidence else row)
    if rows:
        header = sorted(dict.fromkeys(name for row in rows for name in row), key=lambda name: name == "IRI")
        count = f"the first {MAX_LISTED} of {len(records):,}" if records[MAX_LISTED:] else len(rows)
        yield Section(
            f"{title} ({count})", tables=[Table(header, [[row.get(name) for name in header] for row in rows])]
        )


def _unknown(graph: Graph, thing: ox.NamedNode) -> InputError:
    links = next(graph.select("explain/unfetched", thing=thing))
    if links["pages"]:
        problem = f"has not been fetched, though {links['example']} links to it"
    else:
        problem = "is no page, form or record of this store"
    return InputError(f"{thing.value} {problem}. `ontocrawl inspect URL` reads a page without storing it.")
