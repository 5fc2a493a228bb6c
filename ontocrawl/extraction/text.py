"""What a page says: how often it mentions each concept, and fingerprints by which its near-duplicates are known."""

from functools import lru_cache

from isal.isal_zlib import crc32

from ontocrawl.extraction.content import Content
from ontocrawl.extraction.outlinks import PageSummary
from ontocrawl.extraction.page import Page
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.lexicon import Lexicon, TextMentions
from ontocrawl.ontology.weights import number
from ontocrawl.rdf import OC, Facts, Term, iri, literal, mint

_OPENING_CHARACTERS = 600
_SUMMARY_SENTENCES = 32


class TextExtractor:
    """Counts the concepts in a page's main text. `queries/decide/10-relevance.rq` turns the counts into relevance."""

    def __init__(self, domain: Domain) -> None:
        self._content = Content(domain)
        self._lexicon = Lexicon(domain)
        self._opening_words = number(domain, OC.openingWords)
        self._sample = int(number(domain, OC.sentenceSample))
        self._titled_sample = int(number(domain, OC.sentenceSampleWithTitle))

    def extract(self, page: Page, facts: Facts) -> PageSummary:
        """This cuts the boilerplate out of the page's document."""
        body = self._content.main_text(page.document)
        text = f"{page.title}\n{body}"
        reading = self._lexicon.read(text, page.language)
        facts.add(page.term, OC.wordCount, literal(reading.length))
        counts = [_count(*tally) for tally in self._tallies(reading)]
        facts.add_all(page.term, OC.mentions, [term for term, _ in counts])
        facts.evidence += [description for _, description in counts]
        hashes = _sentence_hashes(body)
        fingerprints = self._fingerprints(page.title, hashes) if hashes else ()
        facts.add_all(page.term, OC.fingerprint, fingerprints, bulk=True)
        return PageSummary(text[:_OPENING_CHARACTERS], fingerprints, tuple(hashes[:_SUMMARY_SENTENCES]))

    def _tallies(self, reading: TextMentions) -> list[tuple[str, int, int]]:
        """Each concept with its mentions in all and in the opening words. Whole numbers let pages share the fact."""
        total: dict[str, float] = {}
        early: dict[str, float] = {}
        for at, (concept, certainty) in reading.mentions:
            total[concept] = total.get(concept, 0) + certainty
            if at < self._opening_words:
                early[concept] = early.get(concept, 0) + certainty
        return [(concept, round(n), round(early.get(concept, 0))) for concept, n in total.items() if round(n)]

    def _fingerprints(self, title: str, hashes: list[int]) -> tuple[Term, ...]:
        """MinHash over sentences: pages that share nearly all of them likely share those that hash lowest, or highest.

        Pages of one template share many, so a small sample counts only together with the title.
        """
        many, few = self._sample, self._titled_sample
        samples = (hashes[:many], hashes[-many:], (title, hashes[:few]), (title, hashes[-few:]))
        return tuple(dict.fromkeys(mint("fingerprint", sample) for sample in samples))


def _sentence_hashes(body: str) -> list[int]:
    """In ascending order, each once."""
    sentences = body.encode(errors="replace").replace(b"\n", b".").split(b".")
    return sorted(filter(None, set(map(crc32, sentences))))


@lru_cache(maxsize=20_000)
def _count(concept: str, total: int, early: int) -> tuple[Term, str]:
    """Its IRI, and its description as N-Triples."""
    term, facts = mint("count", concept, total, early), Facts()
    facts.describe(
        term, {OC.counts: iri(concept), OC.count: literal(total), OC.openingCount: literal(early) if early else None}
    )
    return term, "".join(facts.evidence)
