"""The words of a sample of the stored pages. Text is not kept in the graph, so it is read back from the archive."""

import sys
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, starmap

from turbohtml import Element

from ontocrawl.extraction.content import Content
from ontocrawl.extraction.dom import Layout
from ontocrawl.extraction.page import UnfitPageError, parse_page
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.weights import number
from ontocrawl.rdf import OC
from ontocrawl.store.archived import archived_pages
from ontocrawl.store.writable import WritableStore
from ontocrawl.text.tokens import written_tokens
from ontocrawl.text.wordnet import wordnet
from ontocrawl.web import urls

BREAK = "|"
"""Stands between the lines of a page."""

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

    def __init__(self, texts: list[SampledPage]) -> None:
        written = Counter(chain.from_iterable(text.tokens for text in texts))
        uses: Counter[str] = Counter()
        for token, count in written.items():
            uses[token.lower()] += count
        singulars = {word: _singular(word, uses) for word in uses}
        self._forms = {token: singulars[token.lower()] for token in written}
        self.relevant = {text: self.words(text.tokens) for text in texts if text.relevant}
        """The relevant pages, each with its `words`."""
        self.others = [self.words(text.tokens) for text in texts if not text.relevant]
        """The words of each other page."""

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


def read_corpus(domain: Domain, store: WritableStore) -> Corpus:
    """As many relevant pages, and as many others, as oc:sampledPages says."""
    most, rows = int(number(domain, OC.sampledPages)), list(store.graph.select("learn/sample"))
    content, seen, texts = Content(domain), set[str](), []
    for relevant in (True, False):
        wanted = [row["page"] for row in rows if row["relevant"] is relevant][:most]
        for response in archived_pages(store.layout, store.graph, wanted):
            with suppress(UnfitPageError):
                texts.append(
                    _sampled(response.url, content.main_element(parse_page(response).document), relevant, seen)
                )
    return Corpus(texts)


def _sampled(url: str, main: Element, relevant: bool, seen: set[str]) -> SampledPage:
    """Lines that were `seen` on another page are left out: they are template, such as "Add to cart", or copies."""
    headings = [tokenise(each.text) for each in main.select("a, h1, h2, h3") if len(each.text) <= _MAX_ANCHOR]
    layout = Layout(main)
    lines = dict.fromkeys(starmap(layout.text, layout.lines(0, len(layout.texts))))
    fresh = [line for line in lines if line not in seen]
    seen.update(fresh)
    return SampledPage(url, urls.site(url), relevant, tokenise(f" {BREAK} ".join(fresh)), headings)


def tokenise(text: str) -> list[str]:
    return list(map(sys.intern, written_tokens(text[:_MAX_CHARACTERS])))
