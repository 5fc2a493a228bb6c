"""The searches that a site declares, by schema.org SearchAction markup, an OpenSearch description or an OPDS link.

Each becomes a `schema:SearchAction` whose URL template has the one variable `{searchTerms}`.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from urllib.parse import quote
from xml.parsers import expat

import webencodings

from ontocrawl.extraction.markup import Node, read_markup
from ontocrawl.extraction.page import Page
from ontocrawl.extraction.response import site_term
from ontocrawl.ontology.domain import Domain
from ontocrawl.rdf import OC, RDF, SCHEMA, Facts, Term, iri, iri_of, literal, mint
from ontocrawl.web import urls
from ontocrawl.web.canonical import UrlIdentity
from ontocrawl.web.messages import Response

VARIABLE = "searchTerms"
_MOST_ACTIONS = 5
_LONGEST_TEMPLATE = 2000
_LARGEST_DESCRIPTION = 2**16
_STAND_IN = "ontocrawl0terms"
"""Takes the variable's place while the URL is resolved, which would escape its braces."""
_SLOT = re.compile(r"(?:\{|%7B)([?&]?)([\w:.-]+)(\??)(?:\}|%7D)", re.IGNORECASE)
_NAMED = re.compile(r"name=(\S+)")
_LINKS = 'link[rel~="search" i][href]'


class ActionExtractor:
    """Describes the searches that a page or an OpenSearch description declares."""

    def __init__(self, domain: Domain) -> None:
        self._identity = UrlIdentity(domain)

    def extract(self, page: Page, facts: Facts) -> None:
        if page.is_html:
            links = [
                {name: each.attr(name) or "" for name in ("type", "href")} for each in page.document.select(_LINKS)
            ]
        else:
            is_feed = "xml" in page.response.media_type and b"search" in page.response.body[:_LARGEST_DESCRIPTION]
            elements = _xml_elements(page.response.body[:_LARGEST_DESCRIPTION]) if is_feed else []
            links = [
                attributes for name, attributes, _ in elements if name == "link" and attributes.get("rel") == "search"
            ]
        for link in links[:_MOST_ACTIONS]:
            kind, href = link.get("type", "").lower(), link.get("href", "")
            if VARIABLE in href:
                self._describe(page.url, page.base, _filled(href, {VARIABLE: _STAND_IN}), "GET", "utf-8", facts)
            elif "opensearchdescription" in kind and (url := urls.resolve(href, page.base)) and urls.is_web(url):
                facts.add(page.term, OC.openSearch, iri(url))
        if b"SearchAction" in page.response.body:
            declared = (each for action in read_markup(page).of_type("SearchAction") for each in _in_markup(action))
            for template, method in islice(declared, _MOST_ACTIONS):
                self._describe(page.url, page.base, template, method, "utf-8", facts)

    def extract_description(self, response: Response, facts: Facts) -> None:
        elements = _xml_elements(response.body[:_LARGEST_DESCRIPTION])
        labels = [text.strip() for name, _, text in elements if name == "InputEncoding"]
        encoding = next(filter(None, map(webencodings.lookup, [*labels, "utf-8"]))).name
        templates = [*_in_description(elements, encoding)][:_MOST_ACTIONS]
        for template, method in templates:
            self._describe(response.url, response.url, template, method, encoding, facts)
        if not templates:
            facts.add(iri(response.url), OC.reason, literal("no-search-template"))

    def _describe(self, source: str, base: str, template: str, method: str, encoding: str, facts: Facts) -> None:
        url = urls.resolve(template, base) if len(template) <= _LONGEST_TEMPLATE else None
        if not url or not urls.is_web(url) or _STAND_IN not in url or _STAND_IN in urls.origin(url):
            facts.add(iri(source), OC.formsLeftOut, literal("unusable-search-template"), bulk=True)
            return
        template, site = self._identity.strip(url).replace(_STAND_IN, f"{{{VARIABLE}}}"), site_term(source)
        method = "POST" if method.upper() == "POST" else "GET"
        action = mint("action", site, method, template, encoding)
        facts.add(iri(source), SCHEMA.potentialAction, action, bulk=True)
        if facts.once(action):
            _describe_action(action, site, template, method, encoding, facts)


def _describe_action(action: Term, site: Term, template: str, method: str, encoding: str, facts: Facts) -> None:
    target, parameter = (iri(f"{iri_of(action)}:{part}") for part in ("target", VARIABLE))
    own = {RDF.type: SCHEMA.SearchAction, OC.site: site, SCHEMA.target: target, OC.parameter: parameter}
    facts.describe(action, {**own, OC.queryEncoding: literal(encoding)}, bulk=True)
    address = {SCHEMA.urlTemplate: literal(template), SCHEMA.httpMethod: literal(method)}
    facts.describe(target, {RDF.type: SCHEMA.EntryPoint, **address}, bulk=True)
    box = {SCHEMA.valueName: literal(VARIABLE), OC.takesKeywords: literal(True)}
    facts.describe(parameter, {RDF.type: SCHEMA.PropertyValueSpecification, **box}, bulk=True)


def _filled(template: str, values: dict[str, str]) -> str:
    """The template with a value in each slot, or nothing if a required one has none.

    RFC 6570 puts a `?` first to make a pair, and OpenSearch puts it last to mean "optional".
    """
    if any(name not in values and not (operator or optional) for operator, name, optional in _SLOT.findall(template)):
        return ""
    return _SLOT.sub(lambda slot: (slot[1] and f"{slot[1]}{slot[2]}=") + values.get(slot[2], ""), template)


def _markup_template(target: str, specification: str) -> str:
    """`query-input` names the query's slot. Without it, a template's only slot is meant."""
    slots = [name for _, name, _ in _SLOT.findall(target[:_LONGEST_TEMPLATE])]
    named = _NAMED.search(specification)
    name = named[1] if named and named[1] in slots else next(iter(slots), "")
    return _filled(target.strip(), {name: _STAND_IN})


def _in_markup(action: Node) -> Iterator[tuple[str, str]]:
    """The template and the method of each of an action's targets."""
    inputs = (
        each if isinstance(each, str) else f"name={each.text('valueName')}" for each in action.values("query-input")
    )
    specification = " ".join(inputs)
    for target in action.values("target"):
        template, method = (target, "") if isinstance(target, str) else map(target.text, ("urlTemplate", "httpMethod"))
        yield _markup_template(template, specification), method


_XmlElement = tuple[str, dict[str, str], str]


def _xml_elements(body: bytes) -> list[_XmlElement]:
    """Local name, attributes and text, as far as the document is well-formed. One with entities gives nothing."""
    started: list[tuple[str, dict[str, str], list[str]]] = []

    def refuse(*declaration: object) -> None:
        raise ValueError

    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda name, attributes: started.append((name.rpartition(":")[2], attributes, []))
    parser.CharacterDataHandler = lambda text: started[-1][2].append(text)
    parser.EntityDeclHandler = refuse
    with suppress(expat.ExpatError, LookupError, ValueError):
        parser.Parse(body.lstrip(), True)
    return [(name, attributes, "".join(text)) for name, attributes, text in started]


def _in_description(elements: list[_XmlElement], encoding: str) -> Iterator[tuple[str, str]]:
    """Each `Url` for results in HTML, or failing those in a feed, with the `Param` elements that follow it."""
    groups: list[list[dict[str, str]]] = []
    for name, attributes, _ in elements:
        if name == "Url":
            groups.append([attributes])
        elif name in ("Param", "Parameter") and groups:
            groups[-1].append(attributes)
    results = [each for each in groups if "results" in (each[0].get("rel") or "results").split()]
    has_html = any("html" in url.get("type", "").lower() for url, *_ in results)
    for url, *parameters in results:
        if re.search("html" if has_html else "atom|rss", url.get("type", "").lower()):
            template = url.get("template", "").strip()
            pairs = ["=".join(quote(each.get(key, ""), "{}?:") for key in ("name", "value")) for each in parameters]
            template += ("&" if "?" in template else "?") + "&".join(pairs) if pairs else ""
            values = {VARIABLE: _STAND_IN, "inputEncoding": encoding, "outputEncoding": "utf-8", "language": "*"}
            values |= {
                "startIndex": url.get("indexOffset", "1"),
                "startPage": url.get("pageOffset", "1"),
                "count": "50",
            }
            yield _filled(template, values), url.get("method", "GET")
