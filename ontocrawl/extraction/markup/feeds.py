"""Machine-readable pages: RSS, Atom and OPDS feeds, and JSON. Each is read as a title, links, and nodes."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

import webencodings

from ontocrawl.extraction.markup.budget import Budget
from ontocrawl.extraction.markup.json_data import MOST_OBJECTS, JsonGraph, decode_linked_data, json_objects
from ontocrawl.extraction.values.node import Item, Node, key, plain_text
from ontocrawl.web.messages import Response
from ontocrawl.web.sitemaps import with_ampersands_escaped

_ROOT = re.compile(rb"<(?:\w+:)?(?:rss|feed|RDF|entry)[\s>]")
_ENCODING = re.compile(rb"""<\?xml[^>]* encoding=["']([\w.-]+)""")
_OPENING = 4096
_LEAD = b"\xef\xbb\xbf \t\r\n"
_OPDS = "http://opds-spec.org/"
_MAILBOX = re.compile(r"\S+@\S+(?: \((.+)\))?")
"""RSS names an author as "address (Name)"."""
_NEXT_KEYS = frozenset({"next", "nexturl", "nextpage", "nextpageurl", "nextlink"})
_COLUMN_KEYS = ("columns", "fields", "headers")
_URL = ("http://", "https://", "/", "?")


class FeedLink(NamedTuple):
    """A link as the feed writes it."""

    href: str
    rel: str = ""
    title: str = ""


@dataclass
class Feed:
    """A feed's entries are its nodes. In JSON any object may be a thing, so all of them are."""

    syntax: str
    title: str = ""
    links: list[FeedLink] = field(default_factory=list)
    nodes: list[Node] = field(default_factory=list)


def read_feed(response: Response, budget: Budget) -> Feed | None:
    """None if the response is neither a feed nor JSON. What comes before a fault in it is kept."""
    opening = response.body[:_OPENING].lstrip(_LEAD)
    if "json" in response.media_type and opening.startswith((b"{", b"[")):
        return _read_json(response.body.decode(response.charset or "utf-8", "replace"), budget)
    is_xml = "xml" in response.media_type and "html" not in response.media_type
    if (
        (is_xml or opening.startswith(b"<?xml"))
        and _ROOT.search(opening)
        and b"<html" not in opening.partition(b"<title")[0]
    ):
        declared = _ENCODING.match(opening)
        encoding = webencodings.lookup(declared[1].decode() if declared else response.charset or "") or "utf-8"
        return _read_xml(webencodings.decode(with_ampersands_escaped(response.body), encoding)[0].lstrip())
    return None


def _read_xml(text: str) -> Feed:
    parser: Any = XMLPullParser(["start", "end"])
    feed, path = Feed("feed"), [""]
    with suppress(ParseError):
        parser.feed(text)
        for event, element in parser.read_events():
            if event == "start":
                path.append(_name(element))
            elif (name := path.pop()) in ("entry", "item") and len(feed.nodes) < MOST_OBJECTS:
                feed.nodes.append(_entry(element, feed.links))
            elif path[-1] in ("feed", "channel") and name == "title":
                feed.title = _text(element)
            elif path[-1] in ("feed", "channel") and name == "link" and element.get("rel") != "search":
                feed.links.append(
                    FeedLink(element.get("href") or _text(element), element.get("rel", ""), element.get("title", ""))
                )
    return feed


def _entry(element: Element, links: list[FeedLink]) -> Node:
    """An entry is a post, unless it offers a publication or leads to another catalogue, as in OPDS."""
    node = Node("feed", ("BlogPosting",), resolve=_resolve)
    for child in element:
        name, href, rel = _name(child), child.get("href") or child.get("url"), child.get("rel", "alternate")
        kind = child.get("type", "") or child.get("medium", "")
        if href and (kind.startswith("image") or name == "thumbnail"):
            node.add("image", [href])
        elif rel.startswith(f"{_OPDS}acquisition"):
            node.types = ("Book",)
            for price in (each for each in child if _name(each) == "price"):
                node.add("price", [price.text or ""])
                node.add("priceCurrency", [price.get("currencycode", "")])
        elif name == "link" and href and "atom+xml" in kind and rel != "replies":
            node.types = node.types if "Book" in node.types else ("ItemList",)
            links.append(FeedLink(href, "", element.findtext("{*}title") or ""))
        elif name == "link":
            node.add("url", [href or child] * (rel == "alternate"))
        else:
            is_isbn = name in ("id", "guid") and "isbn" in (child.text or "").lower()
            node.add("isbn" if is_isbn else name, [child])
    links += [FeedLink(url, "", node.text("title")) for url in node.texts("url")[:1]]
    return node


def _resolve(raw: Element | str) -> Item | None:
    if isinstance(raw, str):
        return raw.strip()
    if len(raw) and raw.get("type") != "xhtml":
        node = Node("feed", resolve=_resolve)
        for child in raw:
            node.add(_name(child), [child])
        return node
    text = _text(raw) or raw.get("label") or raw.get("term") or ""
    mailbox = _MAILBOX.fullmatch(text) if _name(raw) == "author" else None
    return mailbox[1] if mailbox else text


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _text(element: Element) -> str:
    return plain_text("".join(element.itertext()))


def _read_json(text: str, budget: Budget) -> Feed:
    values = decode_linked_data(text)[:1]
    tables = [row for each in json_objects(values) for row in _table_rows(each)]
    graph = JsonGraph([*values, *tables], "json", budget)
    top = graph.node(values[0]) if values and isinstance(values[0], dict) else Node("json")
    feed = Feed("json", top.text("title"), nodes=list(dict.fromkeys(map(graph.node, graph.objects))))
    if "jsonfeed.org" in top.text("version"):
        for item in top.nodes("items"):
            item.types = ("BlogPosting",)
    # Paging is described at the top, or in an object or a list of links just below it.
    for node in (
        top,
        *(each for name in ("links", "meta", "pagination", "paging", "view") for each in top.nodes(name)),
    ):
        names = ["href"] if node.text("rel") == "next" else sorted(_NEXT_KEYS.intersection(node.properties))
        targets = (each if isinstance(each, str) else each.text("href") for each in node.first(*names))
        feed.links += [FeedLink(target, "next") for target in targets if target.startswith(_URL) or names == ["href"]]
    return feed


def _table_rows(json_object: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The rows of a table that names its columns once, as objects."""
    columns = next((value for name, value in json_object.items() if key(name) in _COLUMN_KEYS), None)
    if not isinstance(columns, list) or not all(isinstance(name, str) for name in columns):
        return
    for rows in (value for value in json_object.values() if isinstance(value, list)):
        fitting = (row for row in rows if isinstance(row, list) and len(row) == len(columns))
        yield from (dict(zip(columns, row, strict=True)) for row in fitting)
