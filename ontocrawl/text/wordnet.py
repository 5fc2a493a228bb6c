"""WordNet's nouns, read from the tables in ontologies/wordnet. A synset is known by its number."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cache, cached_property

from isal import isal_zlib

from ontocrawl.paths import ONTOLOGIES
from ontocrawl.walks import distances

_GZIP = 31
# The endings that WordNet's own morphy(7) detaches from nouns.
_PLURALS = (
    ("s", ""),
    ("ses", "s"),
    ("xes", "x"),
    ("zes", "z"),
    ("ches", "ch"),
    ("shes", "sh"),
    ("men", "man"),
    ("ies", "y"),
)


@dataclass(frozen=True, slots=True)
class Synset:
    """A set of nouns that share one meaning."""

    lemmas: tuple[str, ...]
    """As WordNet spells them: proper nouns have capitals."""
    hypernyms: tuple[int, ...]
    """What it is a kind or an instance of."""
    hyponyms: tuple[int, ...]
    instances: tuple[int, ...]
    related: tuple[int, ...]
    """Its parts, wholes and topics, and nouns of the same root."""


@dataclass(frozen=True, slots=True)
class Sense:
    """One meaning of a word."""

    synset: int
    share: float
    """The estimated share of the word's uses, as any part of speech, that have this sense."""


class WordNet:
    """The nouns of WordNet. A table is unpacked when first needed, and a row is parsed when it is asked for."""

    def __init__(self) -> None:
        self._parsed: dict[int, Synset] = {}

    @cached_property
    def _lemmas(self) -> list[str]:
        return _read("lemmas")

    @cached_property
    def compounds(self) -> frozenset[str]:
        """The lemmas of more than one word, for callers that try too many phrases to look each one up."""
        return frozenset(lemma for row in self._lemmas if " " in (lemma := row[: row.index("\t")]))

    @cached_property
    def _synsets(self) -> list[str]:
        return _read("synsets")

    @cached_property
    def _clues(self) -> list[str]:
        return _read("clues")

    @cached_property
    def _clue_uses(self) -> dict[str, int]:
        return {stem: int(uses) for stem, uses in map(str.split, _read("common-clues"))}

    @cached_property
    def _singulars(self) -> dict[str, list[str]]:
        return {plural: singulars for plural, *singulars in (row.split("\t") for row in _read("irregular"))}

    @cached_property
    def _plurals(self) -> dict[str, list[str]]:
        plurals: dict[str, list[str]] = {}
        for plural, singulars in self._singulars.items():
            for singular in singulars:
                plurals.setdefault(singular, []).append(plural)
        return plurals

    def lemma(self, phrase: str) -> str | None:
        """The dictionary form of a noun in any case or number: "Geese" gives "goose". None if it is no noun."""
        return next(iter(self.lemmas(phrase)), None)

    def lemmas(self, phrase: str) -> list[str]:
        """Every dictionary form that the phrase may stand for: "wings" gives "wings" and "wing"."""
        word = " ".join(phrase.lower().split())
        regular = [word.removesuffix(ending) + base for ending, base in _PLURALS if word.endswith(ending)]
        return [form for form in dict.fromkeys([word, *self._singulars.get(word, ()), *regular]) if self._row(form)]

    def may_be_plural(self, word: str) -> bool:
        """A quick test of a word in lower case, which spares most words a look-up."""
        return word.endswith(("s", "men")) or word in self._singulars

    def other_numbers(self, word: str) -> list[str]:
        """The plurals of a word in lower case, which WordNet need not know, and its singulars if it is a plural."""
        base, ending = next(((base, ending) for ending, base in reversed(_PLURALS) if word.endswith(base)))
        # "Days" and "humans" end like "flies" and "women", so the plain ending is always among the forms.
        plurals = [word.removesuffix(base) + ending, word + "s", *self._plurals.get(word, ())]
        singulars = self.lemmas(word) if word.endswith("s") and not word.endswith("ss") else []
        return [form for form in dict.fromkeys(plurals + singulars) if form != word]

    def senses(self, phrase: str) -> list[Sense]:
        """The noun senses of a phrase in any case or number, the most common first."""
        weights: dict[int, float] = {}
        other_uses = 0
        for lemma in self.lemmas(phrase):
            _, senses, others = self._row(lemma)
            other_uses += int(others or 0)
            for rank, sense in enumerate(senses.split(), start=1):
                synset, _, count = sense.partition(":")
                # Most senses never occur in WordNet's tagged texts, which leaves their order as the only evidence.
                weights.setdefault(int(synset), int(count or 0) + 1 / rank)
        total = other_uses + sum(weights.values())
        return sorted((Sense(synset, weight / total) for synset, weight in weights.items()), key=lambda s: -s.share)

    def synset(self, number: int) -> Synset:
        if number not in self._parsed:
            lemmas, *relations = self._synsets[number].split("\t")
            numbers = (tuple(map(int, relation.split())) for relation in relations)
            self._parsed[number] = Synset(tuple(lemmas.split("|")), *numbers)
        return self._parsed[number]

    def clues(self, number: int) -> list[str]:
        """The stems of the words that define a synset. They tell its topic, which its hypernyms often do not."""
        return self._clues[number].split()

    def uses_in_definitions(self, stem: str) -> int:
        """How many synsets have this clue; 0 if only a few do."""
        return self._clue_uses.get(stem, 0)

    def ancestors(self, number: int) -> dict[int, int]:
        """The synset itself and all above it, nearest first, each with its distance."""
        return distances([number], lambda near: self.synset(near).hypernyms)

    def descendants(self, number: int) -> dict[int, int]:
        """The synset itself and all its kinds and instances, nearest first, each with its distance."""
        return distances([number], lambda near: self.synset(near).hyponyms + self.synset(near).instances)

    def _row(self, lemma: str) -> list[str]:
        key = lemma + "\t"
        at = bisect_left(self._lemmas, key)
        return self._lemmas[at].split("\t") if at < len(self._lemmas) and self._lemmas[at].startswith(key) else []


@cache
def wordnet() -> WordNet:
    """The tables never change, so one copy serves the whole process."""
    return WordNet()


def _read(table: str) -> list[str]:
    packed = (ONTOLOGIES / "wordnet" / f"{table}.tsv.gz").read_bytes()
    return isal_zlib.decompress(packed, wbits=_GZIP).decode("ascii").split("\n")
