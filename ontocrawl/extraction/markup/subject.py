"""Which of the things in a page's markup the page is about."""

from collections import Counter
from collections.abc import Iterator

from ontocrawl.extraction.markup.graph import Markup
from ontocrawl.extraction.markup.record import MarkupRecord
from ontocrawl.extraction.values import Readers
from ontocrawl.extraction.values.node import Node, key
from ontocrawl.text.tokens import words

_TWICE = 2
Thing = list[MarkupRecord]
"""A thing's own record, or that of its first variant, and then those of its other variants."""


def walk(markup: Markup, readers: Readers) -> Iterator[tuple[Node, bool]]:
    """Each node that may be a thing, outermost first, with False if it is only listed or mentioned by another."""
    to_subject, to_value = (set(map(key, readers.words("markup", kind))) for kind in ("subjectKey", "valueOnlyKey"))
    listed = {item for node in markup.having("itemListElement") for item in _listed_by(node)}
    queue = [(node, node not in listed) for node in markup.roots]
    seen = set(markup.roots)
    for node, is_subject in queue:
        yield node, is_subject
        for name in (name for name in node.properties if name not in to_value):
            inner = [each for each in node.nodes(name) if each not in seen]
            seen.update(inner)
            queue += [(each, is_subject and name in to_subject) for each in inner]


def choose_subject(things: list[Thing], markup: Markup) -> None:
    """Leave `main` on the thing at the page's URL, or in its title, or on the only one, and put that first.

    Markup often describes the subject twice, so `main` also stays on things with the same name or with none. Many
    nameless things of one type are a list.
    """
    nameless = Counter((thing[0].syntax, thing[0].typed) for thing in things if not thing[0].name)
    for record in (thing[0] for thing in things if not thing[0].name and thing[0].url not in markup.own_urls):
        record.main = record.main and nameless[record.syntax, record.typed] <= _TWICE
    candidates = [thing[0] for thing in things if thing[0].main]
    names = {record.name for record in candidates} - {()}
    title = f" {' '.join(words(markup.title))} "
    own_urls = markup.own_urls | {url.partition("?")[0] for url in markup.own_urls}

    def signs(record: MarkupRecord) -> tuple[bool, bool, bool]:
        is_alone = len(names) <= _TWICE and not (record.url and record.name) and record.syntax != "script"
        return record.url in own_urls, bool(record.name) and f" {' '.join(record.name)} " in title, is_alone

    best = max(candidates, key=lambda record: (signs(record), len(record.values)), default=None)
    subject = {best.name, ()} if best and any(signs(best)) else set()
    for thing in things:
        is_main = thing[0].main and bool(subject) and (thing[0].name in subject or thing[0].url in own_urls)
        for record in thing:
            record.main = is_main
    things.sort(key=lambda thing: _precedence(thing[0]))


def _precedence(record: MarkupRecord) -> tuple[bool, bool, bool, int]:
    """Shops describe each size as a product. One that has the first option, such as InStock, speaks for them all."""
    is_lesser = any(each.options and found.values[0] != each.options[0].name for each, found in record.values.items())
    return not record.main, not record.typed, record.main and is_lesser, -len(record.values) * record.main


def _listed_by(node: Node) -> list[Node]:
    """The things in a list, which JSON-LD may also describe at the top of its graph."""
    elements = [] if "BreadcrumbList" in node.types else node.nodes("itemListElement")
    return [*elements, *(item for element in elements for item in element.nodes("item"))]
