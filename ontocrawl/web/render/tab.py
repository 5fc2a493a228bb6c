"""One page that is open in the browser."""

import asyncio
import html
from collections import Counter
from dataclasses import replace

from playwright.async_api import Page

from ontocrawl.web.messages import Request, Response
from ontocrawl.web.render.relay import Relay
from ontocrawl.web.secrets import Redactor

SNAPSHOT_SECONDS = 10.0
# The validators are the shell's, which stays the same while the content changes.
_OF_THE_SHELL = frozenset({"content-type", "etag", "last-modified"})


class Tab:
    """A Playwright page behind its relay. It never leaves its document: a navigation is handed to the caller."""

    def __init__(self, page: Page, relay: Relay, source: Response, redactor: Redactor, max_bytes: int) -> None:
        self.page = page
        self._relay = relay
        self._source = source
        self._redactor = redactor
        self._max_bytes = max_bytes

    @property
    def requests(self) -> int:
        """How many requests the page's scripts have had answered by a server."""
        return self._relay.requests

    @property
    def refused(self) -> Counter[str]:
        """Why others were not. `not-get` counts the POSTs."""
        return self._relay.refused

    async def outcome(self) -> Request | Response:
        """What came of the last keys and clicks: the request that the page wants to go on with, or else its DOM.

        That request has not been sent.
        """
        await self.settle()
        outcome = self._relay.navigation or await self.snapshot()
        self.start_afresh()
        return outcome

    def start_afresh(self) -> None:
        """Forget what the page has asked for so far, and give it a new budget of requests."""
        self._relay.renew()

    async def settle(self) -> None:
        # Not the load event, which never comes if a script tries to leave while the page is being parsed.
        complete = self.page.wait_for_function("document.readyState == 'complete'", polling=50, timeout=0)
        loading = asyncio.create_task(complete)
        try:
            await self._relay.settled(loading)
        finally:
            loading.cancel()
            await asyncio.gather(loading, return_exceptions=True)

    async def snapshot(self) -> Response:
        """The document as it is now. Raises TimeoutError if a script hangs."""
        document = await asyncio.wait_for(self.page.content(), SNAPSHOT_SECONDS)
        if navigation := self._relay.navigation:  # As a link, it gets its own turn, and passes the crawl's filters.
            document += f'<meta http-equiv="refresh" content="0; url={html.escape(navigation.url)}">'
        body = document.encode(errors="replace")
        if len(body) > self._max_bytes:
            return replace(self._source, detail="not rendered: its scripts built a document past the size limit")
        headers = [(name, value) for name, value in self._source.headers if name.lower() not in _OF_THE_SHELL]
        refused = ", ".join(f"{count} {reason}" for reason, count in sorted(self.refused.items()))
        rendered = replace(
            self._source,
            headers=(("Content-Type", "text/html; charset=utf-8"), *headers),
            body=body,
            rendered=True,
            detail=refused and f"rendered without some requests: {refused}",
        )
        return self._redactor.redact(rendered)
