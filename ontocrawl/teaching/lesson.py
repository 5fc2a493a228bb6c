"""Changing a store's examples, and saying what that did to its records."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from itertools import groupby, product
from pathlib import Path

from ontocrawl.errors import CrawlError, InputError
from ontocrawl.extraction.page import Page, parse_page
from ontocrawl.extraction.records.reader import RecordReader
from ontocrawl.extraction.response import site_term
from ontocrawl.extraction.templates.template import Example
from ontocrawl.pipeline.progress import Progress
from ontocrawl.rdf import iri_of
from ontocrawl.store.addresses import find_page
from ontocrawl.store.archived import archived_pages
from ontocrawl.store.decide.samples import is_read, pages_of
from ontocrawl.store.decide.templates import SiteTemplates
from ontocrawl.store.examples import examples_file, read_examples, write_examples
from ontocrawl.store.writable import WritableStore
from ontocrawl.teaching.answers import KnownRecord, RawRow, answers
from ontocrawl.teaching.corrections import Correction, corrections
from ontocrawl.teaching.evaluation import RECORD, credit, rows_by_page, stored_row, stored_value
from ontocrawl.teaching.teacher import SiteTeacher
from ontocrawl.web.messages import now


@dataclass(frozen=True)
class Lesson:
    """What one call of `teach` or `unteach` did."""

    store: Path
    added: Sequence[Example] = ()
    removed: Sequence[Example] = ()
    """With those that a new example replaced."""
    corrections: Sequence[Correction] = field(default=(), repr=False)
    problems: Sequence[str] = ()
    """What could not be learned, and why."""

    def lines(self) -> Iterator[str]:
        """A line for each property that changed, such as "filled price on 212 pages, corrected 9"."""
        pages: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for each in self.corrections:
            pages[each.property][
                "filled" if each.before is None else "removed" if each.after is None else "corrected"
            ].add(each.page)
        records = Counter(each.before is None for each in self.corrections if each.property == RECORD)
        for verb, count in (("added", records[True]), ("removed", records[False])):
            if count:
                yield f"{verb} {count:,} record{'s' * (count > 1)}"
        for name in sorted(pages.keys() - {RECORD}):
            (verb, count), *rest = [
                (verb, len(pages[name][verb])) for verb in ("filled", "corrected", "removed") if pages[name][verb]
            ]
            yield ", ".join(
                [f"{verb} {name} on {count:,} page{'s' * (count > 1)}", *(f"{verb} {count:,}" for verb, count in rest)]
            )

    def __str__(self) -> str:
        return "; ".join(self.lines()) or "no record changed"


class Tutor:
    """Changes the examples of a store that is held for writing."""

    def __init__(self, store: WritableStore, progress: Progress) -> None:
        self._store = store
        self._progress = progress
        self._reader = RecordReader(store.domain)
        self._old = read_examples(examples_file(store.layout))
        self._problems: list[str] = []

    def teach(self, rows: Iterable[RawRow]) -> Lesson:
        found = []
        for answer in answers(rows, self._reader.shapes, self._progress.notify):
            if is_read(self._store.graph, page := find_page(self._store.graph, answer.page)):
                found.append(replace(answer, page=page))
            else:
                self._problems.append(answer.unread())
        return self._learn(self._old, self._edits(found))

    def restore(self, kept: Sequence[Example]) -> Lesson:
        """Take in examples that were written out, perhaps by another store. They need not have their pages here."""
        return self._learn([*self._old, *kept], self._as_answers(each for each in kept if not each.taught_at))

    def unteach(self, doomed: Set[str], back: Sequence[Example] = ()) -> Lesson:
        """Remove the examples of these IRIs, and put `back` others. Those that leaned on a removed one learn anew."""
        gone = {(_site(each.page), each.property) for each in self._old if each.iri in doomed and each.wrapper_json}
        kept = [each for each in self._old if each.iri not in doomed]
        leaning = (each for each in kept if not each.wrapper_json and (_site(each.page), each.property) in gone)
        return self._learn([*kept, *back], self._as_answers(leaning))

    def _as_answers(self, examples: Iterable[Example]) -> Iterator[KnownRecord]:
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
        """In an export that was edited, rows that were left alone and cells that were left empty say nothing."""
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
            self._progress.notify(
                f"Only the edited rows are learned from. {len(untouched):,} are as they were exported."
            )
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
