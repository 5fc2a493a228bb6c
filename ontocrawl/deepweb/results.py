"""Reads the pages that one submission leads to into the store, and keeps a record of what was asked."""

from contextlib import suppress
from dataclasses import replace

from ontocrawl.deepweb.calls import Caller, Reply
from ontocrawl.deepweb.forms.controls import Values
from ontocrawl.deepweb.forms.live_form import LiveForm
from ontocrawl.deepweb.forms.submission import Submission, urldecode, urlencode
from ontocrawl.deepweb.forms.tokens import holds_query, page_name
from ontocrawl.deepweb.hits import Hit, HitFinder
from ontocrawl.deepweb.paging import Click, Step
from ontocrawl.deepweb.refusal import OVER_BUDGET, RefusalError
from ontocrawl.extraction.page import Page, UnfitPageError, parse_page
from ontocrawl.rdf import OC, PROV, RDF, XSD, Facts, iri, literal, mint
from ontocrawl.web import urls
from ontocrawl.web.messages import Response, now

_MOST_TRIES = 3
"""How many ways to the next page are tried, until one brings new hits."""


class ResultPages:
    """The results of one query. Nothing is sent until `read`, and only pages that could be read are stored."""

    def __init__(self, caller: Caller, finder: HitFinder, values: Values) -> None:
        self.values = values
        self.pages: list[str] = []
        self.hits: list[Hit] = []
        self.total: int | None = None
        """How many hits the site says that there are."""
        self.is_jump = False
        """The site went straight to a thing's own page."""
        self.absence: RefusalError | None = None
        """An error such as 404, by which some sites say that nothing was found."""
        self.needs_script = False
        """There is a next page, but only a script can ask for it."""
        self._caller, self._finder, self._site, self._session = caller, finder, caller.site, caller.site.session
        self._form: LiveForm | None = None
        self._steps: list[Step | None] = [None]
        self._shown: Response | None = None
        self._visited: set[str] = set()
        self._keys: set[str] = set()
        self._skipped = 0

    @property
    def has_more(self) -> bool:
        return bool(self._steps)

    @property
    def listed(self) -> list[Hit]:
        """The hits of the list of results itself."""
        return [hit for hit in self.hits if hit.is_listed]

    def skip_to(self, url: str, number: int) -> None:
        """Go on where an earlier call left off, after `number` pages."""
        self._steps, self._skipped = [Submission("GET", url, ())], number

    async def read(self) -> list[Hit]:
        """The new hits of the next page. A failure is journalled and raised."""
        self._form = self._form or await self._caller.form()
        while self._steps:
            step = self._steps[0]
            try:
                reply = await self._take(step)
            except RefusalError as refusal:
                if refusal.reason == OVER_BUDGET:
                    raise
                if not refusal.may_mean_no_hits:
                    self._steps = []
                    self.close(refusal.reason)
                    raise
                self.absence, self._steps = None if self.pages else refusal, self._steps[1:]
                continue
            self._steps = self._steps[1:]
            if hits := await self._read_page(reply, self._form):
                return hits
        return []

    def close(self, failure: str = "", *, resumable: bool = True) -> None:
        """Journal what was asked, so that it survives a reload and `surface` does not ask it again."""
        entry, asked = self._caller.entry.iri, urlencode(self.values.items())
        term, facts = mint("submission", self._session.run.iri, entry, asked), Facts()
        if term in self._site.submitted:
            return
        self._site.submitted.add(term)
        description = {
            RDF.type: OC.Submission,
            OC.submittedTo: iri(entry),
            OC.submittedValues: literal(asked),
            OC.hits: literal(len(self.listed)),
            OC.unreadResults: iri(url) if resumable and (url := self._resumable()) else None,
            OC.reason: literal(failure) if failure else None,
            PROV.wasGeneratedBy: iri(self._session.run.iri),
            PROV.generatedAtTime: literal(now(), XSD.dateTime),
        }
        facts.describe(term, description)
        facts.add_all(term, OC.resultPage, map(iri, self.pages))
        self._session.pipeline.note(facts)

    async def _take(self, step: Step | None) -> Reply:
        if isinstance(step, Submission):
            self._visited.add(step.action)
            return await self._caller.send(step)
        if step and self._shown:
            return await self._caller.click(step, self._shown)
        return await self._caller.submit(self.values)

    async def _read_page(self, reply: Reply, form: LiveForm) -> list[Hit]:
        """Past the end, many sites show the last page again. So a page counts only if it brings new hits."""
        is_first, name = not self._number, await self._keep(reply, form)
        self._visited.add(reply.response.url)
        hits = list[Hit]()
        with suppress(UnfitPageError):
            page = parse_page(reply.response)
            self._caller.take_tokens(page)
            found = await self._find_hits(name, page, form, has_left=is_first and self._has_left(reply, form))
            distinct = {self._finder.key(hit): hit for hit in sorted(found, key=lambda hit: hit.is_listed)}
            hits = [hit for key, hit in distinct.items() if key not in self._keys]
            self._keys.update(distinct)
            if not self.is_jump and any(hit.is_listed for hit in hits):
                self._shown = reply.response
                self._find_steps(page)
            elif not is_first:
                return []
        self.pages.append(name)
        self.hits += hits
        return hits

    def _has_left(self, reply: Reply, form: LiveForm) -> bool:
        """True if the site sent us on to an address that no longer holds the question."""
        shown = {value for _, value in urldecode(reply.response.url.partition("?")[2], form.encoding) if value}
        return reply.was_redirected and shown.isdisjoint(self.values.values())

    async def _find_hits(self, name: str, page: Page, form: LiveForm, *, has_left: bool) -> list[Hit]:
        """The record that a page is about is a hit if the site jumped there, or if the page lists no other."""
        shown, total = self._finder.stated(name), self._session.result_pages.stated_total(page)
        own, others = ([hit for hit in shown if hit.is_main is wanted] for wanted in (True, False))
        is_identified = any(self._finder.has_key(hit.item) for hit in own)
        if has_left and own and (is_identified or not others):
            self.is_jump = True
            return own
        explore = total != 0 and not self._number
        hits = await self._finder.with_links(others, name, page, self.values, form.page, explore=explore)
        for hit in hits:
            hit.is_listed &= total != 0  # What stands under "No results" is only a suggestion.
        listed = sum(hit.is_listed for hit in hits)
        if not self._number and total and total >= listed and not _lists_twice(page, hits, total):
            self.total = total
        return hits + own if has_left or (not listed and total in (None, 1)) else hits

    def _find_steps(self, page: Page) -> None:
        search = self._caller.entry.address
        steps = self._session.pager.steps(page, self._number + 1, search, self.values, self._visited)
        usable = [step for step in steps if self._site.can_render or not isinstance(step, Click)]
        self._steps, self.needs_script = [*usable[:_MOST_TRIES]], bool(steps and not usable)

    @property
    def _number(self) -> int:
        return self._skipped + len(self.pages)

    def _resumable(self) -> str | None:
        """The next page, if its URL alone will get it in another session."""
        step = next(iter(self._steps), None)
        if not isinstance(step, Submission) or step.pairs or not self._form:
            return None
        url = self._session.loader.tokens.lasting(step.action, self._form.token_names)
        return url if url == step.action and holds_query(url, self.values, self._form.encoding) else None

    async def _keep(self, reply: Reply, form: LiveForm) -> str:
        """Store a page of results, and give its name. A jump to a page that the store has is not stored again."""
        tokens, response = self._session.loader.tokens, reply.response
        url = tokens.lasting(response.url, form.token_names)
        if reply.was_redirected and not self._number and self._site.holdings.is_crawled_own_page(url):
            return url
        is_named = reply.is_addressed and holds_query(url, self.values, form.encoding)
        name = url if is_named else page_name(url, self.values, self._number + 1)
        body = tokens.scrub(response.body, form.token_names)
        await self._site.store(replace(response, url=name, body=body, entry=self._caller.entry.iri))
        return name


def _lists_twice(page: Page, hits: list[Hit], total: int) -> bool:
    """True if the total counts each showing of a hit, as where matches in titles and in texts are listed apart."""
    links = {hit.link for hit in hits if hit.is_listed}
    named = (each.attr("href") or "" for each in page.document.select("a[href]") if each.text.strip())
    return len(links) < total == sum(urls.resolve(href, page.base) in links for href in named)
