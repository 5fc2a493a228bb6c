"""`--dry-run`: the requests that would be made, worked out from the archive. Nothing is sent and nothing is stored."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ontocrawl.deepweb.attempts import plan
from ontocrawl.deepweb.entries import Entry, by_site, chosen_entries
from ontocrawl.deepweb.forms.controls import Values
from ontocrawl.deepweb.forms.live_form import FormLoader, LiveForm
from ontocrawl.deepweb.forms.submission import urlencode
from ontocrawl.deepweb.limits import Limits
from ontocrawl.deepweb.question import parse_question
from ontocrawl.deepweb.refusal import REQUIRED, RefusalError
from ontocrawl.deepweb.search import able_entries
from ontocrawl.deepweb.surfacing.harvester import MOST_ENTRIES, richest_first
from ontocrawl.deepweb.surfacing.site_state import read_site_state
from ontocrawl.deepweb.verification import read_verdicts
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
    """Each site's first attempt that can be made. Others follow only if its answer is doubtful."""
    with open_reader(folder) as reader:
        question, verdicts = parse_question(terms, reader.domain), read_verdicts(reader.graph, reader.domain)
        entries = able_entries(question, chosen_entries(reader.graph, limits))
        archived, planned = _ArchivedForms(reader, entries, limits), []
        for _, own in sorted(by_site(entries).items()):
            refused = []
            for attempt in plan(question, own, verdicts, can_render=False):
                try:
                    form = archived.form(attempt.entry)
                    planned += [
                        *_fetching(form),
                        archived.submitting(form, attempt.checked_filling(question, form).values),
                    ]
                    break
                except RefusalError as refusal:
                    refused.append(_refused(attempt.entry, refusal))
            else:
                planned.append(refused[0])
        return planned


def preview_surface(folder: Path, limits: Limits) -> list[Planned]:
    """Each site's first queries. Later ones depend on what those find."""
    with open_reader(folder) as reader:
        entries = richest_first(chosen_entries(reader.graph, limits))
        archived = _ArchivedForms(reader, entries, limits)
        sites = sorted(by_site(entries).items())
        return [each for _, own in sites for each in [*_first_probes(reader, archived, own)][: limits.budget]]


class _ArchivedForms:
    """Entries' forms as they were last fetched."""

    def __init__(self, reader: StoreReader, entries: Sequence[Entry], limits: Limits) -> None:
        self._loader = FormLoader(reader.domain, allow_post=limits.allow_post)
        wanted = {entry.pages[0] for entry in entries if entry.pages}
        archive = Archive(reader.layout.archive)
        self._pages = {each.url: each for each in archive if each.url in wanted and 200 <= each.status < 300}

    def form(self, entry: Entry) -> LiveForm:
        self._loader.safety.check_entry(entry)
        if not entry.pages:
            return LiveForm(entry=entry)
        if entry.pages[0] not in self._pages:
            raise RefusalError("form-gone", "the archive lacks the page of its form")
        form = self._loader.read(entry, self._pages[entry.pages[0]])
        return replace(form, renewed=(_FRESH,) * len(form.tokens))

    def submitting(self, form: LiveForm, values: Values) -> Planned:
        submission = form.fill(values)
        self._loader.safety.check_request(submission.request())
        body = urlencode(submission.pairs, submission.encoding) if submission.method == "POST" else ""
        return Planned(site=form.entry.site_name, method=submission.method, url=submission.request().url, body=body)


def _first_probes(reader: StoreReader, archived: _ArchivedForms, entries: Sequence[Entry]) -> Iterator[Planned]:
    forms = dict[str, LiveForm]()
    for entry in entries:
        try:
            if len(forms) < MOST_ENTRIES:
                forms[entry.iri] = archived.form(entry)
                yield from _fetching(forms[entry.iri])
        except RefusalError as refusal:
            yield _refused(entry, refusal)
    if not forms:
        return
    found = read_site_state(reader.graph, reader.domain, [*forms.values()])
    yield from (Planned(site=entries[0].site_name, method="GET", url=url) for _, url, _ in found.unread)
    for _ in range(_PROBES_SHOWN):
        if choice := found.selector.choose():
            form = forms[choice.probe.entry]
            try:
                yield archived.submitting(form, dict(choice.probe.values))
            except RefusalError as refusal:
                if refusal.reason != REQUIRED:
                    yield _refused(form.entry, refusal)
                    return


def _fetching(form: LiveForm) -> list[Planned]:
    return [Planned(site=form.entry.site_name, method="GET", url=url) for url in form.entry.pages[:1]]


def _refused(entry: Entry, refusal: RefusalError) -> Planned:
    return Planned(site=entry.site_name, url=entry.address, reason=refusal.reason, detail=str(refusal))
