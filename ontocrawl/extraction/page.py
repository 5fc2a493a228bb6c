"""A response, parsed once for all extractors."""

import re
from dataclasses import dataclass

import turbohtml

from ontocrawl.extraction.response import site_term
from ontocrawl.rdf import Term, iri
from ontocrawl.web import urls
from ontocrawl.web.messages import Response

MAX_DEPTH = 500
MAX_TAGS = 300_000
MAX_BASE = 2000
"""The length of a `<base>`, which is copied into every relative link."""

_HTML_TYPES = frozenset({"text/html", "application/xhtml+xml", ""})
_DEPTH_TESTS = [turbohtml.XPath(f"boolean({'/*' * depth})") for depth in (40, MAX_DEPTH)]
"""Each step takes time even when no element is left, so few pages get as far as the long test."""
_MAX_TITLE = 300
_ROBOT_RULES = frozenset({"noindex", "nofollow", "noarchive"})
_ROBOT_RULES_WITH_VALUES = frozenset({"max-snippet", "max-image-preview", "max-video-preview", "unavailable_after"})
_ROBOT_NAMES = ("robots", "ontocrawl")


class UnfitPageError(Exception):
    """A page past the limits of analysis. Its argument is the named reason."""


@dataclass(frozen=True)
class Page:
    """A parsed response, with the terms that name it and its site in the graph."""

    response: Response
    term: Term
    site: Term
    document: turbohtml.Document
    """Plain text is one text node; anything else but HTML is empty. Only the last extractor, of text, may change it."""
    is_html: bool
    base: str
    """What the page's relative URLs are resolved against."""
    title: str
    language: str
    """The declared language tag in lower case, such as `pt-br`, or empty."""
    robots: frozenset[str]
    """Which of noindex, nofollow and noarchive the page asks of us."""

    @property
    def url(self) -> str:
        return self.response.url


def parse_page(response: Response) -> Page:
    media_type = response.media_type
    is_html = media_type in _HTML_TYPES
    if is_html:
        document = _parse_html(response)
    elif media_type.startswith("text/"):
        document = turbohtml.parse(b"<plaintext>" + response.body, encoding=response.charset)
    else:
        document = turbohtml.parse("")
    title = document.select_one("title:not(svg *)")
    language = (document.root and document.root.attr("lang")) or response.header("content-language").split(",")[0]
    return Page(
        response=response,
        term=iri(response.url),
        site=site_term(response.url),
        document=document,
        is_html=is_html,
        base=_base(response, document),
        title=" ".join(title.text.split())[:_MAX_TITLE] if title else "",
        language=language.strip().lower().replace("_", "-")[:35],
        robots=_robot_rules(response, document),
    )


def _parse_html(response: Response) -> turbohtml.Document:
    if len(response.body) > MAX_TAGS and response.body.count(b"<") > MAX_TAGS:
        raise UnfitPageError("too-many-tags")
    document = turbohtml.parse(response.body, encoding=response.charset, detect_encoding=True)
    if all(is_as_deep(document) for is_as_deep in _DEPTH_TESTS):
        raise UnfitPageError("too-deep")
    return document


def _base(response: Response, document: turbohtml.Document) -> str:
    element = document.select_one("base[href]")
    if not (base := element and urls.resolve(element.attr("href") or "", response.url)):
        return response.url
    if len(base) > max(MAX_BASE, len(response.url)):
        raise UnfitPageError("base-too-long")
    return base


def _robot_rules(response: Response, document: turbohtml.Document) -> frozenset[str]:
    metas = [meta for meta in document.select("meta[name]") if (meta.attr("name") or "").lower() in _ROBOT_NAMES]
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
