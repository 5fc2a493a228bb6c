"""Ties between terms and concepts that the wording shows: "birds such as owls", "owls and other birds", "barn owl"."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from ontocrawl.learn.candidates import TermCandidate
from ontocrawl.learn.corpus import BREAK, Corpus, SampledPage
from ontocrawl.learn.dictionary import classes
from ontocrawl.learn.terms import NGram, occurrences
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.weights import listed_words, texts
from ontocrawl.rdf import OC, Term
from ontocrawl.text.phrases import PhraseIndex

_LONGEST_LIST = 30
_NEAR = 12
_CONTEXT = 9
_ENDS = frozenset({BREAK, ".", ";", "?", "!"})


class HearstPatterns:
    """Ties candidate terms to concepts by phrases such as "X and other Y", and picks an example of each term."""

    def __init__(self, domain: Domain, corpus: Corpus, candidates: Mapping[NGram, TermCandidate]) -> None:
        self._corpus = corpus
        self._candidates = candidates
        self._concepts = {corpus.gram(term.text): each.iri for each in classes(domain) for term in each.terms}
        self._heads: dict[NGram, set[str]] = defaultdict(set)
        for gram, concept in self._concepts.items():
            if len(gram) == 2:
                self._heads[gram[1:]].add(concept)
        self._follow, self._precede, self._define = (
            [list(corpus.gram(cue)) for cue in texts(domain, cues)]
            for cues in (OC.kindsFollow, OC.kindsPrecede, OC.kindDefinition)
        )
        self._articles = set(listed_words(domain, OC.articles))
        self._separators = set(listed_words(domain, OC.listSeparators))

    def measure(self) -> None:
        uses, near = Counter[NGram](), Counter[NGram]()
        named = PhraseIndex((gram, gram) for gram in [*self._concepts, *self._heads])
        candidates = PhraseIndex((gram, gram) for gram in self._candidates)
        for text, words in self._corpus.relevant.items():
            mentions = occurrences(named, words)
            self._read_lists(text, words, mentions)
            places = {start + step for _, start in mentions for step in range(-_NEAR, _NEAR + 1)}
            for gram, start in occurrences(candidates, words):
                uses[gram] += 1
                near[gram] += start in places
                if not self._candidates[gram].example or (near[gram] == 1 and start in places):
                    _set_example(self._candidates[gram], text, start)
        for gram, candidate in self._candidates.items():
            candidate.measures[OC.nearShare] = near[gram] / uses[gram]
            for concept, measure in self._named_after(gram):
                candidate.ties[concept, measure] = 1

    def _named_after(self, gram: NGram) -> Iterator[tuple[str, Term]]:
        # In "bird of prey" the head comes first.
        heads = [gram[:1]] if len(gram) == 3 and len(gram[1]) < 3 else [gram[1:], gram[2:]]
        for head in heads:
            if head in self._concepts:
                yield self._concepts[head], OC.namedAfter
            yield from ((concept, OC.sharedHead) for concept in self._heads.get(head, ()))

    def _read_lists(self, text: SampledPage, words: list[str], mentions: list[tuple[NGram, int]]) -> None:
        """Tie each concept to the terms that a page lists as kinds of it. A page counts once for each pair."""
        found = {}
        for gram, start in mentions:
            concepts = [self._concepts[gram]] if gram in self._concepts else self._heads[gram]
            before = words[max(0, start - _LONGEST_LIST) : start]
            after = words[start + len(gram) : start + _LONGEST_LIST]
            for kind in self._kinds(before, after):
                found.update({(kind, concept): start for concept in concepts})
        for (kind, concept), start in found.items():
            self._candidates[kind].ties[concept, OC.listedAsKind] += 1
            _set_example(self._candidates[kind], text, start)

    def _kinds(self, before: list[str], after: list[str]) -> Iterator[NGram]:
        after = after[1:] if after[:1] in ([","], ["("]) else after
        for cue in self._follow:
            if after[: len(cue)] == cue:
                yield from self._listed(after[len(cue) :], backward=False)
        for cue in self._precede:
            if before[-len(cue) :] == cue:
                yield from self._listed(before[: -len(cue)][::-1], backward=True)
        if after and after[0].isalpha() and (after[0],) in self._candidates:
            return  # The concept only modifies the next noun, as in "is a bird sanctuary".
        for cue in self._define:
            for adjectives in range(3):
                head = before[: len(before) - adjectives]
                if head[-len(cue) :] == cue and all(map(str.isalpha, before[len(head) :])):
                    yield from self._item(head[: -len(cue)][-3:])

    def _listed(self, words: list[str], *, backward: bool) -> Iterator[NGram]:
        """The items of a list, read from its cue outward until something is too long to be one."""
        item: list[str] = []
        for word in [*words, BREAK]:
            if word in self._articles:
                continue
            if word in self._separators or not word[0].isalpha():
                yield from self._item(item[::-1] if backward else item)
                if word not in self._separators:
                    return
                item = []
            elif len(item := [*item, word]) > 3:
                yield from self._item(item[2::-1]) if backward else ()
                return

    def _item(self, words: list[str]) -> list[NGram]:
        """The longest candidate that the words end with."""
        return [gram for start in range(len(words)) if (gram := tuple(words[start:])) in self._candidates][:1]


def _set_example(candidate: TermCandidate, text: SampledPage, at: int) -> None:
    start = end = at
    while start > max(0, at - _CONTEXT) and text.tokens[start - 1] not in _ENDS:
        start -= 1
    while end < min(len(text.tokens), at + 2 * _CONTEXT) and text.tokens[end] not in _ENDS:
        end += 1
    spaced = "".join(token if token in ",):" else f" {token}" for token in text.tokens[start:end])
    candidate.example, candidate.page = spaced.strip().replace("( ", "(").replace(" ' ", "'"), text.url
