"""What a short text or a class name says about the fields of a record.

The phrases are the ontology's own, and the general ones that `weights/records.ttl` lists for each value type.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from ontocrawl.extraction.values import Readers
from ontocrawl.memo import Memo
from ontocrawl.ontology import weights
from ontocrawl.ontology.domain import Phrase
from ontocrawl.ontology.shape import Field, RecordShape, ValueType, schema_org_name
from ontocrawl.rdf import OC
from ontocrawl.text.phrases import PhraseIndex, any_of
from ontocrawl.text.tokens import Words, primary_language, split_humps, words
from ontocrawl.web import urls

_ROOM = 1_000_000
"""Sites repeat most of their labels and class names, so each memo keeps this many characters."""
_PARTICLE = 3
"""A word this short means something else in another language: "van" is "by" only in Dutch."""
_COGNATE = 6
"""Words that share this many first letters are taken for cognates, as "ingredienti" and "ingredients" are."""
_REMARK = re.compile(r"[(\[（][^)\]）]*[)\]）]")
ZONES = ("aside", "filter", "chrome", "comment", "caption", "struck", "selected", "unseen", "breadcrumb", "posting")
"""The parts of a page that class names mark, each with a list `oc:{zone}Words`."""


class PhraseRole(StrEnum):
    """What a phrase is to a field or to the class. Those that label a field come first, strongest first."""

    TERM = "term"
    KEYWORD = "keyword"
    TYPE_WORD = "type-word"
    COGNATE = "cognate"
    HEAD_WORD = "head-word"
    """The last word of a longer term: "title" of "job title"."""
    COUNTER = "counter"
    KNOWN_VALUE = "known-value"
    KIND = "kind"
    TOPIC = "topic"
    FOREIGN = "foreign"
    """A counter-keyword of the class."""
    ABSENCE = "absence"
    """Says that the page has nothing: "not found"."""
    RESULTS = "results"
    """Says that the page lists the results of a search."""
    ACTION = "action"
    """What a button says: "add to cart"."""


_LABELLING = (PhraseRole.TERM, PhraseRole.KEYWORD, PhraseRole.TYPE_WORD, PhraseRole.COGNATE, PhraseRole.HEAD_WORD)


class PhrasePlace(StrEnum):
    """Where a phrase lies in a text, best first."""

    WHOLE = "whole"
    END = "end"
    START = "start"
    WITHIN = "within"


_PLACES = dict(zip([(False, True), (True, True), (False, False), (True, False)], PhrasePlace, strict=True))
"""By whether a phrase has words before it, and whether it is the last."""
_RANKS = {each: rank for kinds in (PhraseRole, PhrasePlace) for rank, each in enumerate(kinds)}


class Meaning(NamedTuple):
    """What a phrase stands for, and in which language."""

    role: PhraseRole
    field: Field | None = None
    language: str = ""


class LabelPhrase(NamedTuple):
    """A phrase that labels a field, and the range of its words in a text."""

    role: PhraseRole
    fit: PhrasePlace
    start: int
    end: int


class Said(NamedTuple):
    """All that a text mentions."""

    words: Words
    labels: dict[Field, LabelPhrase]
    counters: dict[Field, PhrasePlace]
    known_values: dict[Field, PhrasePlace]
    roles: dict[PhraseRole, PhrasePlace]
    """Of the phrases that concern the class as a whole."""


class ClassNames(NamedTuple):
    """What an element's class names and id say."""

    said: Said
    zones: frozenset[str]
    features: dict[tuple[Field, str], tuple[str, ...]]
    """The features that they give, kept here once worked out."""


class Terms:
    """The phrases of one class of record, with memos of what texts and class names say by them."""

    def __init__(self, shape: RecordShape, readers: Readers) -> None:
        self.shape, self.readers, domain = shape, readers, readers.domain
        self._index = domain.index
        self.fields = [field for field in shape.fields if field.value_type is not ValueType.CURRENCY]
        self._first_of_type = {field.value_type: field for field in reversed(self.fields)}
        self.is_broad = schema_org_name(shape.own_maps_to) in readers.words("broadClass")
        """True for a class such as Product, of which a page need not say that it is one."""
        self.implied_by_price = readers.words("impliedByPrice")
        self.kind_words = {kind.text.lower() for kind in shape.kinds if kind.serves_english and kind.text.isalpha()}
        self.given_names = frozenset(words(" ".join(readers.words("person", "givenName"))))
        makers = set(map(words, readers.words("maker")))
        self.makers = [field for field in self.fields if any(words(term.text) in makers for term in field.terms)]
        self._default_evidence = weights.number(domain, OC.defaultEvidence)
        self.decisive = [field for field in self.fields[1:] if self.evidence(field) >= 1]
        """The fields of which one value is enough to tell the class, such as an ISBN."""
        self.entries = [
            (text, Meaning(role, field, primary_language(language)))
            for role, field, phrases in self._lists()
            for text, language in phrases
        ]
        self._phrases = PhraseIndex(self.entries, plurals=True)
        roots = {
            (found[0][:_COGNATE], meaning.field)
            for text, meaning in self.entries
            if meaning.role is PhraseRole.TERM and len(found := words(text)) == 1 and len(found[0]) > _COGNATE
        }
        uses = Counter(root for root, _ in roots)
        self._cognates = {root: field for root, field in roots if uses[root] == 1}
        self._layout_words = frozenset(readers.words("layout", "classWord"))
        names = any_of(each.name.lower() for each in self.fields if len(each.name) > _PARTICLE + 1)
        self._glued = re.compile(rf"\b(?:{names})s?|(?:{names})s?\b")
        """Finds a field's name inside a class name such as "pricenew"."""
        self._zones = PhraseIndex((text, zone) for zone in ZONES for text in readers.words(zone, "classWord"))
        self.said = Memo[tuple[str, str], Said](lambda key: self._read(*key), _ROOM, lambda key: 3 * len(key[0]))
        """By a text and the page's language."""
        self.class_names = Memo[str, ClassNames](self._read_class_names, _ROOM, lambda key: 3 * len(key))

    def _lists(self) -> Iterator[tuple[PhraseRole, Field | None, Iterable[Phrase]]]:
        general = self.readers.phrases
        short = [kind.text for kind in self.shape.kinds if kind.serves_english and len(kind.text) == _PARTICLE]
        yield PhraseRole.KIND, None, [*self.shape.kinds, *(Phrase(f"{text}s") for text in short)]
        for iri in self.shape.maps_to:
            yield PhraseRole.KIND, None, self._index.word_list(iri, OC.word)
        yield PhraseRole.TOPIC, None, self.shape.topics
        yield PhraseRole.FOREIGN, None, self.shape.counter_keywords
        for role in (PhraseRole.ABSENCE, PhraseRole.RESULTS, PhraseRole.ACTION):
            yield role, None, general(role)
        for field in self.fields:
            # Whoever has "posted" a thing with an ISBN or the like has not made it.
            doubtful = {each.text for each in general(field.value_type, "counterWord") if self.decisive}
            bylines = [each for each in general(field.value_type, "byline") if each.text.split()[0] not in doubtful]
            own = {words(phrase.text) for phrase in (*field.terms, *field.keywords)}
            own |= {words(each.text)[:1] for each in bylines}
            # What one ontology avoids, such as a list price, may be just what another asks for.
            against = (*general(field.value_type, "counterWord"), *general(field.scheme, "counterWord"))
            avoided = [each for each in against if words(each.text) not in own]
            english = [words(term.text) for term in field.terms if term.serves_english]
            singulars = [" ".join(term)[:-1] for term in english if term and re.fullmatch(r"\w{4,}s", term[-1])]
            yield PhraseRole.TERM, field, [*field.terms, *map(Phrase, singulars)]
            yield PhraseRole.KEYWORD, field, field.keywords
            for iri in field.maps_to:
                yield PhraseRole.TYPE_WORD, field, self._index.word_list(iri, OC.word)
            heads = [Phrase(term[-1]) for term in english if len(term) > 1 and term[-1].isalpha()]
            yield PhraseRole.HEAD_WORD, field, heads
            yield PhraseRole.COUNTER, field, [*field.counter_keywords, *avoided]
            yield PhraseRole.KNOWN_VALUE, field, field.known_values
            yield PhraseRole.TYPE_WORD, field, general(field.scheme)
            if self.takes_unlabelled(field):
                yield PhraseRole.TYPE_WORD, field, (*general(field.value_type), *bylines)

    def evidence(self, field: Field) -> float:
        """How far a value of the field sets the class apart from others. At 1 it is enough by itself."""
        return self._default_evidence if field.evidence is None else field.evidence

    def roles(self, text: str) -> set[PhraseRole]:
        return {meaning.role for _, _, meaning in self._phrases.find(text)}

    def names_host(self, url: str) -> bool:
        """True if a word for the class is part of the site's name, as in "careerfinder"."""
        host = urls.host(url)
        return any(word in host for word in self.kind_words)

    def takes_unlabelled(self, field: Field) -> bool:
        """True for the first field of its type: a bare amount is the price, rather than a list price."""
        return self._first_of_type[field.value_type] is field

    def _read(self, text: str, language: str, is_class_name: bool = False) -> Said:
        said = Said(self._phrases.split(text), {}, {}, {}, {})
        found = [each for each in self._phrases.find(said.words) if _suits(said.words, *each, language)]
        for at, word in enumerate(said.words):
            field = self._cognates.get(word[:_COGNATE])
            if field and not any(start <= at < end for start, end, _ in found):
                found.append((at, at + 1, Meaning(PhraseRole.COGNATE, field)))
        if not found:
            return said
        # A remark in brackets does not make "Price (incl. tax)" less of a label.
        length = len(words(_REMARK.sub("", text))) if text[0].isalnum() else len(said.words)
        native = {(start, end) for start, end, meaning in found if meaning.language == language}
        for start, end, (role, field, tongue) in found:
            if tongue not in (language, "") and (start, end) in native:
                continue
            is_last = end in (length, len(said.words)) or start < length < end
            fit = _PLACES[bool(start), is_last]
            is_foreign = language == "en" and tongue not in ("", "en") and text.isascii()
            if is_foreign and role in _LABELLING and fit is not PhrasePlace.WHOLE and not is_class_name:
                continue  # "Editorial Reviews" holds the Spanish for "publisher".
            if not field:
                said.roles[role] = min(fit, said.roles.get(role, fit), key=_RANKS.__getitem__)
            elif role not in _LABELLING:
                (said.counters if role is PhraseRole.COUNTER else said.known_values)[field] = fit
            elif role is not PhraseRole.HEAD_WORD or fit in (PhrasePlace.WHOLE, PhrasePlace.END):
                mention = LabelPhrase(role, fit, start, end)
                said.labels[field] = min(mention, said.labels.get(field, mention), key=_rank)
        return said

    def _read_class_names(self, names: str) -> ClassNames:
        said = self._read(self._glued.sub(r" \g<0> ", split_humps(names[:200]).lower()), "en", is_class_name=True)
        if not self.kind_words.isdisjoint(said.words):  # Also within a longer term, such as "recipe name".
            said.roles.setdefault(PhraseRole.KIND, PhrasePlace.WITHIN)
        for field, mention in said.labels.items():  # Any text would pass for the section in a "section-title".
            is_vague = mention.end == mention.start + 1 and said.words[mention.start] in self._layout_words
            if is_vague and field.value_type is ValueType.TEXT and mention.fit is not PhrasePlace.WHOLE:
                said.labels[field] = mention._replace(role=PhraseRole.HEAD_WORD)
        return ClassNames(said, frozenset(zone for _, _, zone in self._zones.find(said.words)), {})


def _suits(text: Words, start: int, end: int, meaning: Meaning, language: str) -> bool:
    is_particle = end - start == 1 and len(text[start]) <= _PARTICLE and text[start].isascii()
    return not is_particle or meaning.language in ("", "en", language)


def _rank(mention: LabelPhrase) -> tuple[bool, int, int]:
    return mention.role is PhraseRole.HEAD_WORD, _RANKS[mention.fit], _RANKS[mention.role]
