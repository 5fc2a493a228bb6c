"""Words and collocations of the relevant pages, and how they set those pages apart from the others."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise

from ontocrawl.learn.candidates import Candidate
from ontocrawl.learn.corpus import Corpus, Text
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.tuning import number, texts
from ontocrawl.ontology.wordnet import wordnet
from ontocrawl.rdf import OC, Term

Gram = tuple[str, ...]


def grams(words: list[str]) -> Iterator[Gram]:
    yield from zip(words)
    yield from pairwise(words)
    yield from zip(words, words[1:], words[2:], strict=False)


class TermCounter:
    def __init__(self, domain: Domain, corpus: Corpus) -> None:
        self._corpus = corpus
        self._least_pages = number(domain, OC.leastTermPages)
        self._most = int(number(domain, OC.measuredTerms))
        self._stop_words = set(" ".join(texts(domain, OC.stopWords) + texts(domain, OC.emptyWords)).split())
        self._articles = set(" ".join(texts(domain, OC.articles)).split())
        self._uses: Counter[Gram] = Counter()
        self._pages: Counter[Gram] = Counter()
        for text in corpus.relevant:
            words = corpus.words(text.tokens)
            self._uses.update(grams(words))
            self._pages.update(set(grams(words)))
        self._length = sum(len(text.tokens) for text in corpus.relevant)
        self._other_length = sum(len(text.tokens) for text in corpus.others)

    def candidates(self, known: Iterable[str]) -> dict[Gram, Candidate]:
        """The terms that are most typical of the relevant pages, other than the `known` ones."""
        usable = {gram for gram, pages in self._pages.items() if pages >= self._least_pages and self._is_term(gram)}
        usable -= set(map(self._corpus.gram, known))
        uses, pages = Counter[Gram](), Counter[Gram]()
        for text in self._corpus.others:
            found = list(filter(usable.__contains__, grams(self._corpus.words(text.tokens))))
            uses.update(found)
            pages.update(set(found))
        measured = {gram: self._measures(gram, uses[gram], pages[gram]) for gram in usable}
        typical = sorted(usable, key=lambda gram: (-self._pages[gram] * min(10, measured[gram][OC.contrast] - 1), gram))
        chosen = {gram: Candidate(" ".join(gram), OC.PageText, measured[gram]) for gram in typical[: self._most]}
        self._measure_uses(chosen)
        self._measure_sites(chosen)
        return chosen

    def _is_term(self, gram: Gram) -> bool:
        ends = (gram[0], gram[-1])
        if any(word in self._stop_words or len(word) < 3 or not word.replace("-", "").isalpha() for word in ends):
            return False
        return len(gram) < 3 or bool(wordnet().lemma(" ".join(gram)))

    def _measures(self, gram: Gram, other_uses: int, other_pages: int) -> dict[Term, float]:
        corpus = self._corpus
        # Smoothed with the pages of an imagined background, in case the crawl has seen little else.
        elsewhere = (other_uses + 2) / (self._other_length + 20_000)
        measures = {
            OC.relevantPages: self._pages[gram],
            OC.otherPages: other_pages,
            OC.pageShare: self._pages[gram] / len(corpus.relevant),
            OC.otherPageShare: other_pages / (len(corpus.others) + 5),
            OC.contrast: self._uses[gram] / self._length / elsewhere,
            OC.repetition: self._uses[gram] / self._pages[gram] - 1,
        }
        if len(gram) == 2:
            from nltk.metrics import BigramAssocMeasures

            parts = (self._uses[gram[:1]], self._uses[gram[1:]])
            measures[OC.cohesion] = BigramAssocMeasures.dice(self._uses[gram], parts, self._length)
        return measures

    def _measure_uses(self, candidates: dict[Gram, Candidate]) -> None:
        """How each term is used: as a noun, as a name, and in headings and links."""
        seen: dict[Term, Counter[Gram]] = defaultdict(Counter)
        for text in self._corpus.relevant:
            words = self._corpus.words(text.tokens)
            seen[OC.headingShare].update({tuple(self._corpus.words(heading)) for heading in text.headings})
            for gram, start in occurrences(words, candidates):
                for measure in self._manner(text, words, start, start + len(gram)):
                    seen[measure][gram] += 1
        for gram, candidate in candidates.items():
            for measure, counts in seen.items():
                whole = self._pages if measure == OC.headingShare else self._uses
                candidate.measures[measure] = counts[gram] / whole[gram]

    def _measure_sites(self, candidates: dict[Gram, Candidate]) -> None:
        """A shop's own jargon is on that site far more than the site's share of the pages explains."""
        sites: dict[Gram, Counter[str]] = defaultdict(Counter)
        for text in self._corpus.relevant:
            for gram in candidates.keys() & grams(self._corpus.words(text.tokens)):
                sites[gram][text.site] += 1
        usual = Counter(text.site for text in self._corpus.relevant)
        for gram, found in sites.items():
            excess = (pages / found.total() - usual[site] / usual.total() for site, pages in found.items())
            candidates[gram].measures[OC.oneSiteShare] = max(excess)

    def _manner(self, text: Text, words: list[str], start: int, end: int) -> Iterator[Term]:
        if text.tokens[end - 1][0].isupper():
            yield OC.capitalShare
        if text.tokens[end - 1].lower() != words[end - 1]:
            yield OC.pluralShare
        following = words[end] if end < len(words) else ""
        if following.isalpha() and len(following) > 2 and following not in self._stop_words:
            yield OC.modifierShare
        elif start and words[start - 1] in self._articles:
            yield OC.articleShare


def occurrences(words: list[str], wanted: Collection[Gram]) -> Iterator[tuple[Gram, int]]:
    firsts = {gram[0] for gram in wanted}
    for start, word in enumerate(words):
        if word in firsts:
            for end in range(start + 1, min(start + 3, len(words)) + 1):
                if (gram := tuple(words[start:end])) in wanted:
                    yield gram, start
