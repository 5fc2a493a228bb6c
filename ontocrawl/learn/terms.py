"""Words and collocations of the relevant pages, and how they set those pages apart from the others."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from itertools import chain, compress, pairwise
from operator import and_

from ontocrawl.learn.candidates import TermCandidate
from ontocrawl.learn.corpus import Corpus, SampledPage
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.weights import listed_words, number
from ontocrawl.rdf import OC, Term
from ontocrawl.text.phrases import PhraseIndex
from ontocrawl.text.wordnet import wordnet

NGram = tuple[str, ...]


def grams(words: list[str], ends: Container[str]) -> list[NGram]:
    """The runs of one to three words that begin and end with one of `ends`."""
    fit = list(map(ends.__contains__, words))
    return [
        *zip(compress(words, fit)),
        *compress(pairwise(words), map(and_, fit, fit[1:])),
        *compress(zip(words, words[1:], words[2:], strict=False), map(and_, fit, fit[2:])),
    ]


def occurrences(wanted: PhraseIndex[NGram], words: list[str]) -> list[tuple[NGram, int]]:
    """Each wanted run of words, with the index of its first."""
    return [(gram, start) for start, _, gram in sorted(wanted.find(tuple(words), nested=True))]


class TermCounter:
    """Counts the n-grams of a corpus, and makes candidates of those that are typical of the relevant pages."""

    def __init__(self, domain: Domain, corpus: Corpus) -> None:
        self._corpus = corpus
        self._least_pages = number(domain, OC.leastTermPages)
        self._most = int(number(domain, OC.measuredTerms))
        self._stop_words = set(listed_words(domain, OC.stopWords) + listed_words(domain, OC.emptyWords))
        self._articles = set(listed_words(domain, OC.articles))
        self._uses: Counter[NGram] = Counter()
        self._pages: Counter[NGram] = Counter()
        spread = Counter(chain.from_iterable(map(set, corpus.relevant.values())))
        self._ends = {word for word, pages in spread.items() if pages >= self._least_pages and self._may_end(word)}
        for words in corpus.relevant.values():
            self._uses.update(found := grams(words, self._ends))
            self._pages.update(set(found))
        self._length = sum(map(len, corpus.relevant.values()))
        self._other_length = sum(map(len, corpus.others))

    def candidates(self, known: Iterable[str]) -> dict[NGram, TermCandidate]:
        """The terms that are most typical of the relevant pages, other than the `known` ones."""
        usable = {gram for gram, pages in self._pages.items() if pages >= self._least_pages and _is_term(gram)}
        usable -= set(map(self._corpus.gram, known))
        uses, pages = Counter[NGram](), Counter[NGram]()
        for words in self._corpus.others:
            found = list(filter(usable.__contains__, grams(words, self._ends)))
            uses.update(found)
            pages.update(set(found))
        measured = {gram: self._measures(gram, uses[gram], pages[gram]) for gram in usable}
        typical = sorted(usable, key=lambda gram: (-self._pages[gram] * min(10, measured[gram][OC.contrast] - 1), gram))
        chosen = {gram: TermCandidate(" ".join(gram), OC.PageText, measured[gram]) for gram in typical[: self._most]}
        self._measure_uses(chosen)
        return chosen

    def _may_end(self, word: str) -> bool:
        return word not in self._stop_words and len(word) > 2 and word.replace("-", "").isalpha()

    def _measures(self, gram: NGram, other_uses: int, other_pages: int) -> dict[Term, float]:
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

    def _measure_uses(self, candidates: dict[NGram, TermCandidate]) -> None:
        """How each term is used: as a noun, as a name, in headings and links, and on which sites."""
        seen: dict[Term, Counter[NGram]] = defaultdict(Counter)
        wanted, sites = PhraseIndex((gram, gram) for gram in candidates), defaultdict[NGram, Counter[str]](Counter)
        for text, words in self._corpus.relevant.items():
            seen[OC.headingShare].update({tuple(self._corpus.words(heading)) for heading in text.headings})
            found = occurrences(wanted, words)
            for gram in dict(found):
                sites[gram][text.site] += 1
            for gram, start in found:
                for measure in self._usage(text, words, start, start + len(gram)):
                    seen[measure][gram] += 1
        for gram, candidate in candidates.items():
            for measure, counts in seen.items():
                whole = self._pages if measure == OC.headingShare else self._uses
                candidate.measures[measure] = counts[gram] / whole[gram]
        self._measure_sites(candidates, sites)

    def _measure_sites(self, candidates: dict[NGram, TermCandidate], sites: dict[NGram, Counter[str]]) -> None:
        """Measure how far a term keeps to one site, beyond that site's share of the pages, as a shop's jargon does."""
        usual = Counter(text.site for text in self._corpus.relevant)
        for gram, found in sites.items():
            excess = (
                pages / self._pages[gram] - usual[site] / len(self._corpus.relevant) for site, pages in found.items()
            )
            candidates[gram].measures[OC.oneSiteShare] = max(excess)

    def _usage(self, text: SampledPage, words: list[str], start: int, end: int) -> Iterator[Term]:
        if text.tokens[end - 1][0].isupper():
            yield OC.capitalShare
        if text.tokens[end - 1].lower() != words[end - 1]:
            yield OC.pluralShare
        following = words[end] if end < len(words) else ""
        if following.isalpha() and len(following) > 2 and following not in self._stop_words:
            yield OC.modifierShare
        elif start and words[start - 1] in self._articles:
            yield OC.articleShare


def _is_term(gram: NGram) -> bool:
    return len(gram) < 3 or bool(wordnet().lemma(" ".join(gram)))
