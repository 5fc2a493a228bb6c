"""Finds the page or other thing of a store that a user means."""

import pyoxigraph as ox

from ontocrawl.errors import InputError
from ontocrawl.paths import user_path
from ontocrawl.rdf import OC, PROV, Term, iri, node
from ontocrawl.store.graph import Graph
from ontocrawl.web import urls

_MOST_REDIRECTS = 10


def find_thing(graph: Graph, typed: str) -> ox.NamedNode:
    """An IRI, a URL in any of its spellings, or the file of a saved page. If it is unknown, the likeliest spelling."""
    text = typed.strip().strip("<>")
    refusal = InputError(f"{typed[:200]!r} is no URL or IRI. `ontocrawl query pages` lists the store's pages.")
    if not text.isprintable():
        raise refusal
    bare = text.partition("://")[2] or text
    guesses = [f"https://{bare}", f"http://{bare}", *([] if "://" in text else [_file_url(text)])]
    spellings = [urls.resolve(text), text, *map(urls.resolve, guesses)]
    if not (things := [thing for spelling in spellings if (thing := _node(spelling))]):
        raise refusal
    quads = graph.store.quads_for_pattern
    aliases: list[tuple[Term, ox.Literal | ox.NamedNode]] = [(OC.fetchedAs, ox.Literal(text))]
    aliases += [(PROV.hadPrimarySource, thing) for thing in things]
    known = [thing for thing in things if any(quads(thing, None, None))]
    known += [quad.subject for name, alias in aliases for quad in quads(None, node(name), alias)]  # type: ignore[misc]
    fetched = [thing for thing in known if graph.value(iri(thing.value), OC.site)]
    return (fetched or known or things)[0]


def find_page(graph: Graph, typed: str) -> str:
    """The page that a URL or a file stands for, once redirects are followed."""
    return redirect_chain(graph, find_thing(graph, typed).value)[-1]


def redirect_chain(graph: Graph, url: str, most: int = _MOST_REDIRECTS) -> list[str]:
    """A URL, and each that the stored redirects lead to from there."""
    chain = [url]
    while len(chain) <= most and (target := graph.value(iri(chain[-1]), OC.redirectsTo)):
        chain.append(target)
    return chain


def _file_url(path: str) -> str:
    try:
        return user_path(path).resolve().as_uri()
    except OSError:  # It is too long for a path.
        return ""


def _node(text: str | None) -> ox.NamedNode | None:
    try:
        return ox.NamedNode(text or "")
    except ValueError:
        return None
