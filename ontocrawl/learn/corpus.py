"""The words of a sample of the stored pages. Text is not kept in the graph, so it is read back from the archive."""

import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

import turbohtml

from ontocrawl.extraction.content import Content
from ontocrawl.extraction.page import UnfitPageError, parse_page
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.weights import number
from ontocrawl.rdf import OC
from ontocrawl.store.graph import Graph
from ontocrawl.text.tokens import written_tokens
from ontocrawl.text.wordnet import wordnet
from ontocrawl.web import urls
from ontocrawl.web.messages import Response

BREAK = "|"
"""Stands between the blocks of a page."""

_BLOCKS = "p, div, li, dd, dt, td, th, br, pre, h1, h2, h3, h4, h5, h6, option, button, label"
_MAX_CHARACTERS = 30_000
_MAX_ANCHOR = 60
# "Species" is no plural of "specie": a singular counts only if the pages use it too.
_LEAST_SINGULAR_SHARE = 0.05


@dataclass(frozen=True, slots=True, eq=False)
class SampledPage:
    """The main text of one page."""

    url: str
    site: str
    relevant: bool
    tokens: list[str]
    """Words as they are written, and punctuation."""
    headings: list[list[str]]
    """The tokens of each heading and of each link's text."""


class Corpus:
    """The sampled pages, with each word in lower case and in the singular."""

    def __init__(self, texts: Iterable[SampledPage]) -> None:
        texts = list(texts)
        written = Counter(chain.from_iterable(text.tokens for text in texts))
        uses: Counter[str] = Counter()
        for token, count in written.items():
            uses[token.lower()] += count
        singulars = {word: _singular(word, uses) for word in uses}
        self._forms = {token: singulars[token.lower()] for token in written}
        self.relevant = {text: self._known_words(text) for text in texts if text.relevant}
        """The relevant pages, each with its `words`."""
        self.others = [self._known_words(text) for text in texts if not text.relevant]
        """The words of each other page."""

    def _known_words(self, text: SampledPage) -> list[str]:
        return list(map(self._forms.__getitem__, text.tokens))

    def words(self, tokens: list[str]) -> list[str]:
        """Each token in lower case and in the singular."""
        forms = self._forms
        return [forms.get(token) or token.lower() for token in tokens]

    def gram(self, phrase: str) -> tuple[str, ...]:
        return tuple(self.words(tokenise(phrase.lower())))


def _singular(word: str, uses: Counter[str]) -> str:
    if not wordnet().may_be_plural(word):
        return word
    plain = [word[:-1]] if word.endswith("s") and not word.endswith("ss") and len(word) > 4 else []
    forms = [form for form in wordnet().lemmas(word) or plain if form != word and len(form) > 2]
    best = max(forms, key=uses.__getitem__, default=word)
    return best if uses[best] >= _LEAST_SINGULAR_SHARE * uses[word] else word


def read_corpus(domain: Domain, graph: Graph, archive: Iterable[Response]) -> Corpus:
    most = int(number(domain, OC.sampledPages))
    rows = list(graph.select("learn/sample"))
    wanted = {
        row["page"]: relevant
        for relevant in (True, False)
        for row in [row for row in rows if row["relevant"] is relevant][:most]
    }
    latest = {each.url: each for each in archive if each.url in wanted and 200 <= each.status < 300}
    content = Content(domain)
    seen: set[str] = set()
    texts = (_read(latest[url], relevant, content, seen) for url, relevant in wanted.items() if url in latest)
    return Corpus(filter(None, texts))


def _read(response: Response, relevant: bool, content: Content, seen: set[str]) -> SampledPage | None:
    """A block that was `seen` on another page is template, such as "Add to cart", or a copy."""
    try:
        main = content.main_element(parse_page(response).document)
    except UnfitPageError:
        return None
    headings = [tokenise(each.text) for each in main.select("a, h1, h2, h3") if len(each.text) <= _MAX_ANCHOR]
    for block in main.select(_BLOCKS):
        block.insert_before(turbohtml.Text("\0"))
        block.insert_after(turbohtml.Text("\0"))
    blocks = dict.fromkeys(" ".join(block.split()) for block in main.text.split("\0"))
    fresh = [block for block in blocks if block and block not in seen]
    seen.update(fresh)
    return SampledPage(response.url, urls.site(response.url), relevant, tokenise(f" {BREAK} ".join(fresh)), headings)


def tokenise(text: str) -> list[str]:
    return list(map(sys.intern, written_tokens(text[:_MAX_CHARACTERS])))
