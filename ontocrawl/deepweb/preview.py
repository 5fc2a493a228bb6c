"""`--dry-run`: the requests that would be made, worked out from the archive. Nothing is sent and nothing is stored."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ontocrawl.deepweb.entries import Entry, by_site, chosen_entries
from ontocrawl.deepweb.forms.controls import Values
from ontocrawl.deepweb.forms.filling import Filler
from ontocrawl.deepweb.forms.live_form import FormLoader, LiveForm
from ontocrawl.deepweb.forms.submission import urlencode
from ontocrawl.deepweb.limits import Limits
from ontocrawl.deepweb.question import parse_question
from ontocrawl.deepweb.refusal import REQUIRED, RefusalError
from ontocrawl.deepweb.search import able_entries, doors, filled
from ontocrawl.deepweb.surfacing.harvester import MOST_ENTRIES, richest_first
from ontocrawl.deepweb.surfacing.site_state import prospects
from ontocrawl.pipeline.upgrade import open_reader
from ontocrawl.store.reader import StoreReader
from ontocrawl.web.archive.archive import Archive

_PROBES_SHOWN = 10
_FRESH = "FRESH-TOKEN"


@dataclass(frozen=True, kw_only=True)
class Planned:
    """A request, or with a `reason`, an entry that would be passed over."""

    site: str
    method: str = ""
    url: str = ""
    body: str = ""
    """What a POST would send, as a query string."""
    reason: str = ""
    detail: str = ""


def preview_search(terms: Iterable[str], folder: Path, limits: Limits) -> list[Planned]:
    with open_reader(folder) as reader:
        question, filler = parse_question(terms, reader.domain), Filler(reader.domain)
        entries = able_entries(question, chosen_entries(reader.graph, limits.sites), filler)
        shelf, planned = _Shelf(reader, entries, limits), []
        for group in (group for site in by_site(entries).values() for group in doors(site)):
            refused = []
            for entry in group:
                try:
                    sheet = shelf.sheet(entry)
                    planned += [*_fetching(sheet), shelf.submitting(sheet, filled(question, sheet, filler).values)]
                    break
                except RefusalError as refusal:
                    refused.append(_refused(entry, refusal))
            else:
                planned.append(refused[0])
        return sorted(planned, key=lambda each: each.site)


def preview_surface(folder: Path, limits: Limits) -> list[Planned]:
    """Each site's first queries. Later ones depend on what those find."""
    with open_reader(folder) as reader:
        entries = richest_first(chosen_entries(reader.graph, limits.sites))
        shelf = _Shelf(reader, entries, limits)
        sites = sorted(by_site(entries).items())
        return [each for _, own in sites for each in [*_first_probes(reader, shelf, own)][: limits.budget]]


class _Shelf:
    """Entries' forms as they were last fetched."""

    def __init__(self, reader: StoreReader, entries: Sequence[Entry], limits: Limits) -> None:
        self._clerk = FormLoader(reader.domain, allow_post=limits.allow_post)
        wanted = {entry.pages[0] for entry in entries if entry.pages}
        archive = Archive(reader.layout.archive)
        self._pages = {each.url: each for each in archive if each.url in wanted and 200 <= each.status < 300}

    def sheet(self, entry: Entry) -> LiveForm:
        self._clerk.safety.check_entry(entry)
        if not entry.pages:
            return LiveForm(entry=entry)
        if entry.pages[0] not in self._pages:
            raise RefusalError("form-gone", "the archive lacks the page of its form")
        sheet = self._clerk.read(entry, self._pages[entry.pages[0]])
        return replace(sheet, renewed=(_FRESH,) * len(sheet.tokens))

    def submitting(self, sheet: LiveForm, values: Values) -> Planned:
        submission = sheet.fill(values)
        self._clerk.safety.check_submission(submission)
        body = urlencode(submission.pairs, submission.encoding) if submission.method == "POST" else ""
        return Planned(site=sheet.entry.site_name, method=submission.method, url=submission.request().url, body=body)


def _first_probes(reader: StoreReader, shelf: _Shelf, entries: Sequence[Entry]) -> Iterator[Planned]:
    sheets = dict[str, LiveForm]()
    for entry in entries:
        try:
            if len(sheets) < MOST_ENTRIES:
                sheets[entry.iri] = shelf.sheet(entry)
                yield from _fetching(sheets[entry.iri])
        except RefusalError as refusal:
            yield _refused(entry, refusal)
    if not sheets:
        return
    found = prospects(reader.graph, reader.domain, [*sheets.values()])
    yield from (Planned(site=entries[0].site_name, method="GET", url=url) for _, url, _ in found.unread)
    for _ in range(_PROBES_SHOWN):
        if choice := found.prospector.choose():
            sheet = sheets[choice.probe.entry]
            try:
                yield shelf.submitting(sheet, dict(choice.probe.values))
            except RefusalError as refusal:
                if refusal.reason != REQUIRED:
                    yield _refused(sheet.entry, refusal)
                    return


def _fetching(sheet: LiveForm) -> list[Planned]:
    return [Planned(site=sheet.entry.site_name, method="GET", url=url) for url in sheet.entry.pages[:1]]


def _refused(entry: Entry, refusal: RefusalError) -> Planned:
    return Planned(site=entry.site_name, url=entry.address, reason=refusal.reason, detail=str(refusal))
