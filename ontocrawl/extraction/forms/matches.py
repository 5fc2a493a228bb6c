"""Measure how each field's words meet the ontology. `queries/decide/` scores these candidates."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ontocrawl.extraction.forms.controls import BOXES, common_ancestor
from ontocrawl.extraction.forms.fields import BOUNDS, PARTS, FormField
from ontocrawl.extraction.forms.terms import FOREIGN, TermMatch, TermMatcher
from ontocrawl.extraction.forms.words import WordGroups, words_of, words_of_name
from ontocrawl.ontology.domain import Domain, Kind
from ontocrawl.ontology.weights import any_pattern
from ontocrawl.rdf import OC, Term
from ontocrawl.text.tokens import Words

_FRAMING = BOUNDS | {"filler", "choose", "any", "search"}
"""Groups of words that frame a label without being its subject."""
_OPEN = frozenset({"search", "query", "sort"})
"""Groups whose labels, such as "Search our shop", need no further explaining."""
_MOST_WORDS = 30
_MOST_CAPTIONS = 8
_MOST_OPTIONS_MATCHED = 12


class MatchCandidate(NamedTuple):
    """A concept that some words of a form may name."""

    concept: str
    by: Term
    place: Term
    coverage: float
    """The share of the text's telling words that matched."""
    common: bool
    """The matched words are found on the forms of any domain."""
    value: str | None = None
    """The option to pick, if an option matched."""


class MatchedField(NamedTuple):
    """A field with the concepts that it may ask for."""

    field: FormField
    candidates: tuple[MatchCandidate, ...]
    groups: frozenset[str]
    """The word groups in its label and its name."""
    is_unexplained: bool
    """Its label has words that neither the ontology nor any word group knows, or that point elsewhere."""
    part: str = ""
    range_start: int | None = None
    """The number of an earlier field, if this one is worded as the high end of a range that starts there."""
    bound: str = ""
    """`Lower` or `Upper`, if it is worded as one end of a range, as "Max price" is."""
    any_field: str | None = None
    """The value of an option such as "All fields"."""


class FieldMatcher:
    """Finds the concepts that fields may ask for, and the fields that may work together."""

    def __init__(self, domain: Domain, groups: WordGroups) -> None:
        self._terms, self.groups, self._concepts = TermMatcher(domain), groups, domain.concepts
        self._anything = any_pattern(domain, OC.keywordBox)
        self._people = sorted(iri for iri in domain.concepts if "person" in domain.index.texts(iri, OC.valueType))

    def match(self, fields: Sequence[FormField], language: str) -> list[MatchedField]:
        matched: list[MatchedField] = []
        for field in fields:
            # A date picker adds a nameless twin to each box, which must not part the two ends of a range.
            is_twin = len(matched) > 1 and field.control.name and not matched[-1].field.control.name
            before = len(matched) - 1 - bool(is_twin)
            matched.append(self._match_field(field, matched[before] if matched else None, before, language))
        return matched

    def captioned(self, captions: Sequence[str], language: str) -> list[MatchCandidate]:
        """What the form's buttons and headings name, as in "Find flights"."""
        short = [words for caption in captions[:_MOST_CAPTIONS] if len(words := words_of(caption)) <= 8]
        found = [one for words in short for one in self._match(words, OC.InCaption, language) if not one.common]
        return _distinct(found)

    def boxes_beside(self, matched: Sequence[MatchedField]) -> dict[int, int]:
        """For each menu whose options name properties: the text box next to it, which it may govern."""
        boxes: dict[int, int] = {}
        for at, each in enumerate(matched):
            if self._lists_properties(each):
                near = [box for box in (at + 1, at - 1, at + 2, at - 2) if 0 <= box < len(matched)]
                free = [box for box in near if matched[box].field.control.type in BOXES and box not in boxes.values()]
                # In rows of "[box] in [menu]", the box that follows belongs to the next row.
                free.sort(key=lambda box: (-_shared_depth(each, matched[box]), not matched[max(at, box)].field.follows))
                if free:
                    boxes[at] = free[0]
        return boxes

    def _lists_properties(self, each: MatchedField) -> bool:
        """Two options name properties, or one does and another is a "keyword" or an "all fields"."""
        named = [self._concepts.get(one.concept) for one in each.candidates if one.value is not None]
        count = sum(concept is not None and concept.kind is Kind.PROPERTY for concept in named)
        if count == 1 and len(each.field.options) <= 8:
            count += "query" in self.groups.find(words_of(" ".join(option.text for option in each.field.options)))
        return count > 1 and "sort" not in each.groups

    def _match_field(self, field: FormField, previous: MatchedField | None, before: int, language: str) -> MatchedField:
        label, name = words_of(field.label.text)[:_MOST_WORDS], words_of_name(field.control.name[-80:])
        said = self.groups.find(label)
        groups = said | self.groups.find(name)
        part = self._part(field, label, groups)
        ends_range = previous is not None and _ends_range(field, groups, previous)
        own = self._match(label, OC.InLabel, language)
        if (part or groups & BOUNDS or not label) and self._is_bare(label):
            own = self._from_context(field, previous if part or ends_range else None, language) or own
        hint = words_of(field.control.element.attr("placeholder") or "")[:_MOST_WORDS]
        own = own or self._match(hint, OC.InPlaceholder, language) or self._match(name, OC.InName, language)
        if not own and part.endswith("Name") and self._is_bare(label):
            own = [MatchCandidate(concept, OC.ByValueType, OC.InLabel, 1.0, False) for concept in self._people[:1]]
        if field.options:
            own += self._match_options(field, language)
        candidates = tuple(_distinct(own)) if own else ()
        is_unknown = "elsewhere" in said or (not said & _OPEN and not all(map(self.groups.of_word, label)))
        is_unexplained = is_unknown and not candidates and (field.control.type != "checkbox" or len(field.options) > 1)
        bound = min(groups & BOUNDS).title() if len(groups & BOUNDS) == 1 else ""
        any_field = next((each.value for each in field.options if self._anything.search(each.text.strip())), None)
        return MatchedField(
            field, candidates, groups, is_unexplained, part, before if ends_range else None, bound, any_field
        )

    def _part(self, field: FormField, label: Words, groups: frozenset[str]) -> str:
        """Which part of a name or a date the field holds. A year by itself is a whole date."""
        parts = [part for part in PARTS if part in groups]
        if not parts and len(field.options) in (12, 13):
            options = self.groups.find(words_of(" ".join(option.text for option in field.options[:2])))
            parts = [part for part in PARTS if part in options]
        if len(parts) != 1 or (parts == ["Year"] and (not field.follows or groups & BOUNDS)):
            return ""
        return "" if parts == ["Day"] and len(label) > 2 and not field.follows else parts[0]

    def _is_bare(self, label: Words) -> bool:
        """Whether a label, such as "from" or "Last name", needs its context to mean anything."""
        telling = [word for word in label if not self.groups.of_word(word) & _FRAMING]
        return len(telling) <= (not self.groups.find(label).isdisjoint(PARTS))

    def _from_context(self, field: FormField, previous: MatchedField | None, language: str) -> list[MatchCandidate]:
        if found := self._match(words_of(field.heading)[:_MOST_WORDS], OC.InHeading, language):
            return found
        if previous is None or not (previous.part or field.follows or "lower" in previous.groups or field.label):
            return []
        said = [one for one in previous.candidates if one.value is None and one.concept != FOREIGN]
        if self._is_bare(words_of(previous.field.label.text)):
            said = [one for one in said if one.place != OC.InLabel]
        return [one._replace(place=OC.InNeighbour) for one in said]

    def _match(self, words: Words, place: Term, language: str) -> list[MatchCandidate]:
        hits = self._terms.find(words, language, place == OC.InLabel and len(words) <= 4)
        return [self._candidate(hit, hits, words, place) for hit in hits] if hits else []

    def _match_options(self, field: FormField, language: str) -> list[MatchCandidate]:
        found = []
        for option in field.options[field.label.source in ("option", "beside") :]:
            if 0 < len(words := words_of(option.text)) <= 6 and (named := self._terms.find(words, language, False)):
                hits = [hit for hit in named if not self._frames(hit, words)]
                found += [self._candidate(hit, hits, words, OC.InOption)._replace(value=option.value) for hit in hits]
        return found and _distinct(sorted(found, key=lambda one: -one.coverage))[:_MOST_OPTIONS_MATCHED]

    def _frames(self, hit: TermMatch, words: Words) -> bool:
        """Words such as "from" and "by" name a concept only where they are the whole label."""
        return all(self.groups.of_word(word) & _FRAMING for word in words[hit.start : hit.end])

    def _candidate(self, hit: TermMatch, hits: Sequence[TermMatch], words: Words, place: Term) -> MatchCandidate:
        groups = [self.groups.of_word(word) for word in words]
        if self._frames(hit, words):
            return MatchCandidate(hit.concept, hit.by, place, round((hit.end - hit.start) / len(words), 2), True)
        covered = {at for each in hits for at in range(each.start, each.end)}
        is_common = self.groups.is_common(words[hit.start : hit.end])
        # "City, state or country" is as much about a city as "City" is.
        idle = _FRAMING | {"common"} if is_common and place == OC.InLabel else _FRAMING
        telling = covered | {at for at, each in enumerate(groups) if not each & idle}
        return MatchCandidate(hit.concept, hit.by, place, round(len(covered) / len(telling), 2), is_common)


def _shared_depth(one: MatchedField, other: MatchedField) -> int:
    """How deep the lowest element lies that holds both fields."""
    return sum(1 for _ in common_ancestor([one.field.control.element, other.field.control.element]).ancestors)


def _ends_range(field: FormField, groups: frozenset[str], previous: MatchedField) -> bool:
    if (
        field.control.type != previous.field.control.type
        or previous.range_start is not None
        or field.control.type == "checkbox"
    ):
        return False
    if "upper" in groups and "lower" not in groups:
        return True
    # "Price [ ] - [ ]", but not the three menus of a date.
    return field.label.source == "shared" and ("lower" in previous.groups or field.after_dash)


def _distinct(candidates: Iterable[MatchCandidate]) -> list[MatchCandidate]:
    """The first for each concept. Every foreign term counts as one concept for each place."""
    kept: dict[object, MatchCandidate] = {}
    for one in candidates:
        kept.setdefault((one.concept, one.value is None), one)
    return list(kept.values())
