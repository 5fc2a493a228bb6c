"""Adding, removing and listing the examples of a store."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace
from itertools import groupby, product

from ontocrawl.errors import CrawlError, InputError
from ontocrawl.extraction.page import Page, parse_page
from ontocrawl.extraction.records.reader import RecordReader
from ontocrawl.extraction.response import site_term
from ontocrawl.extraction.templates.template import Example
from ontocrawl.ontology.shape import compile_shapes
from ontocrawl.pipeline.progress import Progress
from ontocrawl.rdf import iri_of
from ontocrawl.store.addresses import find_page
from ontocrawl.store.archived import archived_pages
from ontocrawl.store.decide.samples import is_read, pages_of
from ontocrawl.store.decide.templates import SiteTemplates
from ontocrawl.store.examples import examples_file, read_examples, write_examples
from ontocrawl.store.graph import Row
from ontocrawl.store.reader import StoreReader
from ontocrawl.store.writable import WritableStore
from ontocrawl.teaching.evaluation import RECORD, credit, rows_by_page, stored_row, stored_value
from ontocrawl.teaching.lesson import Correction, Lesson, corrections
from ontocrawl.teaching.rows import KnownRecord, RawRow, known_records
from ontocrawl.teaching.teacher import SiteTeacher
from ontocrawl.web.messages import now

COLUMNS = ("page", "item", "property", "value", "label", "gives", "unfit", "example")


class StoreTeacher:
    """Changes the examples of a store that is held for writing, and reads the affected pages again."""

    def __init__(self, store: WritableStore, progress: Progress) -> None:
        self._store = store
        self._progress = progress
        self._reader = RecordReader(store.domain)
        self._old = read_examples(examples_file(store.layout))
        self._problems: list[str] = []

    def teach(self, rows: Iterable[RawRow]) -> Lesson:
        """Make an example of each value in the rows."""
        found = []
        for answer in known_records(rows, self._reader.shapes, self._progress.notify):
            if is_read(self._store.graph, page := find_page(self._store.graph, answer.page)):
                found.append(replace(answer, page=page))
            else:
                self._problems.append(answer.unread())
        return self._learn(self._old, self._edits(found))

    def restore(self, kept: Sequence[Example]) -> Lesson:
        """Take in examples that were written out, perhaps by another store. They need not have their pages here."""
        return self._learn([*self._old, *kept], self._as_rows(each for each in kept if not each.taught_at))

    def unteach(self, removed: Set[str], back: Sequence[Example] = ()) -> Lesson:
        """Remove the examples of these IRIs, and put `back` others. Those that used a removed wrapper learn anew."""
        gone = {(_site(each.page), each.property) for each in self._old if each.iri in removed and each.wrapper_json}
        kept = [each for each in self._old if each.iri not in removed]
        dependent = (each for each in kept if not each.wrapper_json and (_site(each.page), each.property) in gone)
        return self._learn([*kept, *back], self._as_rows(dependent))

    def unteach_page(self, typed: str, properties: Sequence[str]) -> Lesson:
        """Remove a page's examples, or those of some properties, or the example of an IRI."""
        page, wanted = find_page(self._store.graph, typed), {name.lower() for name in properties}
        rows = [row for row in example_rows(self._store) if page in (row["page"], row["example"])]
        if not rows or wanted - {row["property"].lower() for row in rows}:
            of = f" of {', '.join(properties)}" if rows else ""
            raise InputError(f"There is no example{of} at {typed}. `ontocrawl examples` lists them.")
        return self.unteach({row["example"] for row in rows if not wanted or row["property"].lower() in wanted})

    def _as_rows(self, examples: Iterable[Example]) -> Iterator[KnownRecord]:
        """What these examples say, to be learned from again. Any without a page or a property here drops out."""
        for each, shape in product(examples, self._reader.shapes):
            values = {field: each.values for field in shape.fields if field.iri == each.property}
            named = {shape.name_field: (each.item,)} if each.item else {}
            if (
                shape.iri == each.record_class
                and (values or not each.property)
                and is_read(self._store.graph, each.page)
            ):
                yield KnownRecord("", each.page, shape, named | values, not each.item, bool(each.property))

    def _edits(self, given: list[KnownRecord]) -> list[KnownRecord]:
        """The rows to learn from. In an export that was edited, unchanged rows and empty cells are left out."""
        rows = rows_by_page(self._store.graph, self._store.domain, {each.page for each in given if each.record})
        edited, untouched = list[KnownRecord](), list[KnownRecord]()
        for answer in given:
            if not (answer.record and (row := stored_row(answer, rows.get(answer.page, ())))):
                edited.append(answer)
                continue
            stored = {field: stored_value(row, field.key) for field in answer.values}
            values = {field: typed for field, typed in answer.values.items() if typed or stored[field] is not None}
            is_same = all(credit(self._reader.readers[field], values[field], stored[field]) == 1 for field in values)
            (untouched if is_same else edited).append(replace(answer, values=values))
        if edited and untouched:
            self._progress.notify(f"Only the edited rows are learned from. {len(untouched):,} are as exported.")
        return edited or untouched

    def _learn(self, examples: Iterable[Example], given: Iterable[KnownRecord]) -> Lesson:
        by_site: dict[str, dict[str, Example]] = defaultdict(dict)
        for example in examples:
            by_site[_site(example.page)][example.iri] = example
        for site, own in groupby(sorted(given, key=lambda each: _site(each.page)), lambda each: _site(each.page)):
            if self._progress.stop_requested:
                raise CrawlError("Interrupted. The store is as it was.")
            self._progress.activity = "Learning"
            pages = pages_of(self._store.graph, site)
            teacher = SiteTeacher(self._reader, pages, self._load, by_site[site].values(), now())
            teacher.learn(list(own))
            by_site[site] = teacher.examples
            self._problems += teacher.problems
        return self._apply([example for own in by_site.values() for example in own.values()])

    def _load(self, url: str) -> Page:
        for response in archived_pages(self._store.layout, self._store.graph, [url]):
            return parse_page(response)
        raise InputError(f"The archive of {self._store.layout.folder} has lost {url}. Fetch it with `run --refresh`.")

    def _apply(self, examples: list[Example]) -> Lesson:
        old, new = set(self._old), set(examples)
        self._progress.activity = "Reading the pages again"
        if old != new:
            write_examples(examples, examples_file(self._store.layout))
        changes: list[Correction] = []
        templates = SiteTemplates(self._store)
        templates.revise({}, lambda before, after: changes.extend(corrections(before, after, self._reader.shapes)))
        for warning in templates.warnings():
            self._progress.notify(warning)
        added, removed = [each for each in examples if each not in old], [each for each in self._old if each not in new]
        return Lesson(self._store.layout.folder, added, removed, changes, self._problems)


def _site(url: str) -> str:
    return iri_of(site_term(url))


def example_rows(store: StoreReader | WritableStore) -> list[Row]:
    """`gives` counts the values that come from an example, and `unfit` the pages that it should fit but does not."""
    keys = {each.iri: each.key for shape in compile_shapes(store.domain) for each in shape.fields} | {"": RECORD}
    uses = {row["example"]: row for row in store.graph.select("teaching/uses")}
    examples = read_examples(examples_file(store.layout))
    return [
        {
            "page": each.page,
            "item": each.item or None,
            "property": keys.get(each.property, f"{each.property} (not in the ontology)"),
            "value": list(each.values) if each.values[1:] else next(iter(each.values), None),
            "label": each.label or None,
            **{count: uses.get(each.iri, {}).get(count, 0) for count in ("gives", "unfit")},
            "example": each.iri,
        }
        for each in sorted(examples, key=lambda each: (each.page, each.item, each.property))
    ]
