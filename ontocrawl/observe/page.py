"""A response, parsed once for all observers."""

import re
from dataclasses import dataclass

import turbohtml

from ontocrawl.observe.response import site_term
from ontocrawl.rdf import Term, iri
from ontocrawl.web import urls
from ontocrawl.web.messages import Response

MAX_DEPTH = 500
MAX_TAGS = 300_000

_HTML_TYPES = frozenset({"text/html", "application/xhtml+xml", ""})
_TOO_DEEP = f"boolean({'/*' * MAX_DEPTH})"
_ROBOT_RULES = frozenset({"noindex", "nofollow", "noarchive"})
_ROBOT_RULES_WITH_VALUES = frozenset({"max-snippet", "max-image-preview", "max-video-preview", "unavailable_after"})
_ROBOT_NAMES = ("robots", "ontocrawl")


class UnfitPageError(Exception):
    """A page past the limits of analysis. Its argument is the named reason."""


@dataclass(frozen=True)
class Page:
    response: Response
    term: Term
    site: Term
    document: turbohtml.Document
    """Shared by all observers, so never changed. Plain text is one text node; anything else but HTML is empty."""
    is_html: bool
    base: str
    """What the page's relative URLs are resolved against."""
    language: str
    """The declared language tag in lower case, such as `pt-br`, or empty."""
    robots: frozenset[str]
    """Which of noindex, nofollow and noarchive the page asks of us."""

    @property
    def url(self) -> str:
        return self.response.url


def parse_page(response: Response) -> Page:
    is_html = response.media_type in _HTML_TYPES
    if is_html:
        document = _parse_html(response)
    elif response.media_type.startswith("text/"):
        document = turbohtml.parse(b"<plaintext>" + response.body, encoding=response.charset)
    else:
        document = turbohtml.parse("")
    base = document.select_one("base[href]")
    language = (document.root and document.root.attr("lang")) or response.header("content-language").split(",")[0]
    return Page(
        response=response,
        term=iri(response.url),
        site=site_term(response.url),
        document=document,
        is_html=is_html,
        base=(base and urls.resolve(base.attr("href") or "", response.url)) or response.url,
        language=language.strip().lower().replace("_", "-")[:35],
        robots=_robot_rules(response, document),
    )


def _parse_html(response: Response) -> turbohtml.Document:
    tags = response.body.count(b"<")
    if tags > MAX_TAGS:
        raise UnfitPageError("too-many-tags")
    document = turbohtml.parse(response.body, encoding=response.charset, detect_encoding=True)
    if tags > MAX_DEPTH / 2 and document.xpath(_TOO_DEEP):  # The parser implies at most one element for each tag.
        raise UnfitPageError("too-deep")
    return document


def _robot_rules(response: Response, document: turbohtml.Document) -> frozenset[str]:
    metas = [meta for meta in document.iter_elements("meta") if (meta.attr("name") or "").lower() in _ROBOT_NAMES]
    words = {word for meta in metas for word in re.split(r"[\s,;]+", (meta.attr("content") or "").lower())}
    for key, value in response.headers:
        if key.lower() == "x-robots-tag":
            words |= _addressed_to_us(value.lower())
    return _ROBOT_RULES & (words | {"noindex", "nofollow"} if "none" in words else words)


def _addressed_to_us(header: str) -> set[str]:
    """In `otherbot: noindex, nofollow`, both rules are for that robot alone."""
    ours, words = True, set()
    for rule in header.split(","):
        name, colon, word = (part.strip() for part in rule.partition(":"))
        if name in _ROBOT_RULES_WITH_VALUES:
            continue
        if colon and name.replace("-", "").isalnum():
            ours = name in _ROBOT_NAMES
        if ours:
            words.update((word if colon else name).split())
    return words
