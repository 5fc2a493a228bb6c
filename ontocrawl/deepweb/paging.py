"""The way from one page of results to the next."""

import re
from collections.abc import Iterator, Set

from turbohtml import Element

from ontocrawl.deepweb.forms.live_form import FormLoader
from ontocrawl.deepweb.forms.submission import Submission, submit
from ontocrawl.deepweb.refusal import RefusalError
from ontocrawl.extraction.forms import find_forms
from ontocrawl.extraction.page import Page
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.weights import any_pattern
from ontocrawl.rdf import OC
from ontocrawl.web import urls

_ORNAMENT = re.compile(r"^\W+|\W+$")
_LONGEST = 60


class Pager:
    def __init__(self, domain: Domain, clerk: FormLoader) -> None:
        self._clerk = clerk
        self._word = any_pattern(domain, OC.nextPageWord)
        self._sign = any_pattern(domain, OC.nextPageSign)

    def following(self, page: Page, number: int, search: str, visited: Set[str]) -> Submission | None:
        """How to ask for the page after page `number` of the results of the search at the address `search`."""
        links = [(rank, at, url) for at, (rank, url) in enumerate(self._links(page, number)) if url not in visited]
        return Submission("GET", min(links)[2], (), referrer=page.url) if links else self._button(page, search)

    def _links(self, page: Page, number: int) -> Iterator[tuple[int, str]]:
        site = urls.site(page.url)
        for link in page.document.select('a[href], link[rel~="next" i][href]'):
            if (rank := self._rank(link, number)) is not None:
                url = urls.resolve(link.attr("href") or "", page.base)
                if url and urls.site(url) == site and not self._clerk.safety.acts(url.partition("?")[0]):
                    # A filter or a carousel may have such a link too, but seldom one to the same path.
                    yield 2 * rank + (url.partition("?")[0] != page.url.partition("?")[0]), url

    def _rank(self, link: Element, number: int) -> int | None:
        """The surest sign is 0. A double arrow comes after a number, since it may lead to the last page."""
        text = " ".join(link.text[: 5 * _LONGEST].split())
        image = link.select_one("img[alt]")
        names = [text, link.attr("aria-label"), link.attr("title"), image and image.attr("alt")]
        signs = (
            "next" in (link.attr("rel") or "").lower().split(),
            any(self._says_next(name) for name in names if name),
            text.strip("[]() ") == str(number + 1),
            self._sign.fullmatch(text),
            not text and link.matches('[class*="next" i], [class*="next" i] > *'),
        )
        return next((rank for rank, holds in enumerate(signs) if holds), None)

    def _says_next(self, text: str) -> bool:
        return len(text) <= _LONGEST and bool(self._word.fullmatch(_ORNAMENT.sub("", text)))

    def _button(self, page: Page, search: str) -> Submission | None:
        """A form that pages is part of the search only if it goes where the search went."""
        for form in find_forms(page):
            for button in form.buttons:
                says_next = self._says_next(button.caption) or self._sign.fullmatch(button.caption)
                if says_next and button.type in ("submit", "image") and "disabled" not in button.element.attrs:
                    submission = submit(page, form, {}, button)
                    if submission and submission.action.partition("?")[0] == search:
                        try:
                            self._clerk.check(page, form)
                        except RefusalError:
                            break
                        return submission
        return None
