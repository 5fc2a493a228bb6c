"""The ways from one page of results to the next."""

import re
from collections.abc import Iterator, Set
from typing import NamedTuple
from urllib.parse import unquote_plus

from turbohtml import Element

from ontocrawl.deepweb.forms.controls import Values
from ontocrawl.deepweb.forms.live_form import FormLoader
from ontocrawl.deepweb.forms.submission import Submission, submit
from ontocrawl.deepweb.refusal import RefusalError
from ontocrawl.extraction.forms import Form, find_forms
from ontocrawl.extraction.markup.budget import Budget
from ontocrawl.extraction.markup.feeds import read_feed
from ontocrawl.extraction.page import Page
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.weights import any_pattern
from ontocrawl.rdf import OC
from ontocrawl.web import urls

_ORNAMENT = re.compile(r"^\W+|\W+$")
_NUMBER = re.compile(r"\d+")
_DELIMITER = re.compile(r"[/=&?#_.-]")
_PAGE_NUMBER = re.compile(r"(?i)page[a-z]{0,3}[=/](\d+)\b")
_LONGEST = 60


class Click(NamedTuple):
    """A link or a button that only a script can follow."""

    element: Element


Step = Submission | Click


class Pager:
    """Finds the next page of results by the words in `ontologies/weights/searching.ttl`."""

    def __init__(self, domain: Domain, loader: FormLoader) -> None:
        self._loader = loader
        self._next = any_pattern(domain, OC.nextPageWord)
        self._sign = any_pattern(domain, OC.nextPageSign)
        self._previous = any_pattern(domain, OC.previousPageWord)

    def steps(self, page: Page, number: int, search: str, values: Values, visited: Set[str]) -> list[Step]:
        """What may lead on from page `number` of the results of the search at the address `search`, likeliest first."""
        if feed := read_feed(page.response, Budget(len(page.response.body))):
            targets = (self._target(page, link.href) for link in feed.links if link.rel == "next")
            return [Submission("GET", url, ()) for url in targets if url and url not in visited]
        ranked = [(rank, link) for link in self._links(page) if (rank := self._rank(link, number)) is not None]
        here, near, far, clicks = page.url.partition("?")[0], list[Step](), list[Step](), list[Step]()
        typed = [value.lower() for value in values.values() if len(value) > 2]
        for _, link in sorted(ranked, key=lambda each: each[0]):
            href = (link.attr("href") or "").strip()
            if href.lower().startswith("javascript:") or (href[:1] in ("", "#") and page.response.rendered):
                clicks.append(Click(link))
            elif (url := self._target(page, href)) and url not in visited:
                # A slider or a filter has such links too, but they leave the search.
                stays = url.partition("?")[0] == here or any(each in unquote_plus(url).lower() for each in typed)
                (near if stays else far).append(Submission("GET", url, (), referrer=page.url))
        on_course = near or [*self._buttons(page, search, typed)] or clicks
        holds_query = any(each in unquote_plus(page.url).lower() for each in typed)
        return [*dict.fromkeys(on_course or ([] if number > 1 and holds_query else far))]

    def _links(self, page: Page) -> list[Element]:
        buttons = ", button[type=button i], button:not(form *)" if page.response.rendered else ""
        found = page.document.select(f'a[href], link[rel~="next" i][href]{buttons}')
        return [each for each in found if not each.closest("[disabled], [aria-disabled=true], .disabled")]

    def _target(self, page: Page, href: str) -> str | None:
        url = urls.resolve(href, page.base) if href[:1] != "#" else None
        is_fit = url and urls.is_web(url) and urls.site(url) == urls.site(page.url)
        return url if url and is_fit and not self._loader.safety.acts(url.partition("?")[0]) else None

    def _rank(self, link: Element, number: int) -> int | None:
        """The surest sign is 0. A double arrow comes after a number, since it may lead to the last page."""
        text = " ".join(link.text[: 5 * _LONGEST].split())
        if self._previous.search(text):  # Whatever its attributes say.
            return None
        image, href, following = link.select_one("img[alt]"), link.attr("href") or "", str(number + 1)
        names = [link.attr("aria-label"), link.attr("title"), image and image.attr("alt")]
        signs = (
            "next" in (link.attr("rel") or "").lower().split(),
            self._says_next(text),
            text.strip("[]() ") == following,
            any(self._says_next(name) for name in names if name),
            self._sign.fullmatch(text),
            # "Page 2" in any language. A filter's "Poetry (2)" does not have that number in its address too.
            _NUMBER.findall(text) == [following] and following in _DELIMITER.split(href),
            following in _PAGE_NUMBER.findall(href),
            link.matches('[class~="next" i]' if text else '[class*="next" i], [class*="next" i] > *'),
        )
        return next((rank for rank, holds in enumerate(signs) if holds), None)

    def _says_next(self, text: str) -> bool:
        return len(text) <= _LONGEST and bool(self._next.fullmatch(_ORNAMENT.sub("", text)))

    def _buttons(self, page: Page, search: str, typed: list[str]) -> Iterator[Step]:
        """A form that pages is part of the search only if it goes where the search went."""
        for form in find_forms(page):
            for button in form.buttons:
                is_worded = self._says_next(button.caption)
                if (
                    (is_worded or self._sign.fullmatch(button.caption))
                    and button.type in ("submit", "image")
                    and "disabled" not in button.element.attrs
                ):
                    submission = submit(page, form, {}, button)
                    if not submission or submission.action.partition("?")[0] != search:
                        continue
                    # Any menu may have a bare arrow for its button, so that must carry the question along.
                    carries = any(value.lower() in typed for _, value in submission.pairs)
                    if (is_worded or carries) and self._is_safe(page, form):
                        yield submission

    def _is_safe(self, page: Page, form: Form) -> bool:
        try:
            self._loader.check(page, form)
        except RefusalError:
            return False
        return True
