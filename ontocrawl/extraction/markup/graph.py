"""All the markup of a page, as one graph of nodes."""

import re
from collections import defaultdict
from functools import cached_property, lru_cache

from turbohtml import Document

from ontocrawl.extraction.markup.attributes import MICRODATA, RDFA, AttributeGraph
from ontocrawl.extraction.markup.budget import Budget
from ontocrawl.extraction.markup.coins import coins_nodes
from ontocrawl.extraction.markup.json_data import JsonGraph, decode_linked_data
from ontocrawl.extraction.page import Page
from ontocrawl.extraction.values.node import Node, key, plain_text
from ontocrawl.text.tokens import words
from ontocrawl.web import urls

_TITLE_SEPARATOR = re.compile(r"( [-–—·•»~]+ | ?[|｜] ?| :: )")
_CURRENCY_TAGS = ("product:price:currency", "og:price:currency")


def read_markup(page: Page) -> "Markup":
    """The markup of a page. Several extractors ask for it, so the last page's is kept."""
    return _markup(page.document, page.url, page.title, len(page.response.body))


@lru_cache(maxsize=1)
def _markup(document: Document, url: str, title: str, size: int) -> "Markup":
    return Markup(document, url, title, size)


class Markup:
    """A page's JSON-LD, microdata, RDFa, COinS and meta tags. Each is read when it is first needed."""

    def __init__(self, document: Document, url: str, title: str, size: int) -> None:
        self.document, self.url, self.title = document, url, title
        self.budget = Budget(size)

    @cached_property
    def roots(self) -> list[Node]:
        """The nodes that are no other's value, or that stand at the top of a JSON-LD script."""
        return [*self._json.roots(), *(node for graph in self._attributes for node in graph.roots), *self._coins]

    def having(self, name: str) -> list[Node]:
        """The nodes at any depth that have a property. Most objects of a script never need to become nodes."""
        objects = self._json.objects if name.lower() in self.type_text else []
        in_json = dict.fromkeys(self._json.node(each) for each in objects if key(name) in map(key, each))
        nodes = (*in_json, *(node for graph in self._attributes for node in (*graph.nodes, graph.loose)))
        return [node for node in nodes if key(name) in node.properties]

    def of_type(self, name: str) -> list[Node]:
        """The nodes at any depth."""
        objects = self._json.objects
        typed = (self._json.node(each) for each in objects if name in str(each.get("@type", each.get("type"))))
        nodes = dict.fromkeys([*typed, *(node for graph in self._attributes for node in graph.nodes)])
        return [node for node in nodes if key(name) in map(key, node.types)]

    @property
    def loose(self) -> Node:
        """The microdata properties that lie in no item."""
        return self._attributes[0].loose

    @cached_property
    def meta(self) -> dict[str, list[str]]:
        """The content of meta tags, by their name or property in lower case."""
        tags = defaultdict(list)
        for tag in self.document.iter_elements("meta"):
            if (content := tag.attr("content")) and (name := tag.attr("property") or tag.attr("name")):
                tags[name.strip().lower()].append(content)
        return dict(tags)

    @cached_property
    def type_text(self) -> str:
        """A text in lower case that has all the declared types in it. To search it is cheaper than to read them."""
        typed = self.document.select("[itemtype], [typeof]")
        declared = (each.attr("itemtype") or each.attr("typeof") or "" for each in typed)
        cited = (kind for node in self._coins for kind in node.types)
        return '"'.join(["", *self._scripts, *declared, *cited, *self.meta.get("og:type", ()), ""]).lower()

    @cached_property
    def own_urls(self) -> set[str]:
        """The page's URL, and those that it gives as its own."""
        links = (link.attr("href") or "" for link in self.document.select("link[rel=canonical]"))
        return set(
            filter(None, (urls.resolve(url, self.url) for url in (self.url, *links, *self.meta.get("og:url", ()))))
        )

    @property
    def site_name(self) -> str:
        return plain_text(self.meta.get("og:site_name", [""])[0])

    def is_site_name(self, text: str) -> bool:
        return "".join(words(text)) in self._site_names

    def without_site_name(self, title: str) -> str:
        """A title less the parts that name the site, and all after them: "Okra Stew | Home Cook" is "Okra Stew"."""
        pieces = _TITLE_SEPARATOR.split(title)
        named = [at for at in range(0, len(pieces), 2) if self.is_site_name(pieces[at])]
        start = 2 * (named[:1] == [0])
        end = next((at - 1 for at in named if at > start), len(pieces))
        return "".join(pieces[start:end]) or title

    @cached_property
    def _site_names(self) -> set[str]:
        host = urls.host(self.url).removeprefix("www.")
        declared = [node.text("name") for node in self.roots if "WebSite" in node.types]
        declared += [
            node.text("publisher") for node in self.roots if node.syntax == "json-ld" and "headline" in node.properties
        ]
        return {"".join(words(name)) for name in (self.site_name, *declared, host, *host.split(".")[:-1])} - {""}

    @cached_property
    def currency(self) -> str:
        """The ISO 4217 code in which the page's markup gives all its prices, or else nothing."""
        texts = [text for name in _CURRENCY_TAGS for text in self.meta.get(name, ())]
        with self.budget.limit():
            texts += [node.text("priceCurrency") for node in self.having("priceCurrency")]
        codes = {text.upper() for text in texts if re.fullmatch("[A-Za-z]{3}", text)}
        return codes.pop() if len(codes) == 1 else ""

    @cached_property
    def _scripts(self) -> list[str]:
        scripts = self.document.iter_elements("script")
        return [script.text for script in scripts if "ld+json" in (script.attr("type") or "").lower()]

    @cached_property
    def _coins(self) -> list[Node]:
        return list(coins_nodes(self.document))

    @cached_property
    def _json(self) -> JsonGraph:
        return JsonGraph(
            (value for script in self._scripts for value in decode_linked_data(script)), "json-ld", self.budget
        )

    @cached_property
    def _attributes(self) -> list[AttributeGraph]:
        return [AttributeGraph(self.document, syntax, self.budget) for syntax in (MICRODATA, RDFA)]
