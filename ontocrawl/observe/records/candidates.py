"""From a region's sightings to a few candidates for each field. Sightings that agree pool their clues."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Set
from dataclasses import replace

from ontocrawl.observe.records.clues import NOWHERE, Clue, Region, Sighting
from ontocrawl.observe.records.names import name_key
from ontocrawl.observe.records.titles import PageTitle
from ontocrawl.ontology.shape import Field, ValueType

MOST_CANDIDATES = 3
_LIST_GAP = 3
_CROWD = 4
_STATING = frozenset({Clue.LABEL, Clue.KEYWORD, Clue.JSON_LD, Clue.MICRODATA, Clue.IMPRINT})
_NAMED = (ValueType.PERSON, ValueType.ORGANIZATION)
# Clues that tell nothing without another, and so make no candidate by themselves.
_SLIGHT = frozenset({Clue.FORM_OF_VALUE, Clue.ALONE, Clue.KNOWN_VALUE, Clue.CURRENCY_SIGN, Clue.FIRST, Clue.COMMONEST})


def candidates(region: Region, title: PageTitle, doubts: Set[Clue]) -> Iterator[Sighting]:
    by_field: dict[Field, list[Sighting]] = defaultdict(list)
    for sighting in region.sightings:
        by_field[sighting.field].append(sighting)
    named = {
        name_key(str(value))
        for field, sightings in by_field.items()
        if field.value_type in _NAMED
        for each in sightings
        if each.clues & {Clue.LABEL, Clue.KEYWORD, Clue.JSON_LD, Clue.MICRODATA, Clue.LEAD_IN}
        for value in each.values
    }
    for field, sightings in by_field.items():
        pooled = _pooled(field, _joined(sightings, doubts) if field.is_list else sightings, doubts)
        for candidate in pooled if Clue.OWN_PAGE in region.clues else ():
            _compare_with_title(candidate, title, named)
        yield from _best_attested(pooled, doubts)


def _joined(sightings: list[Sighting], doubts: Set[Clue]) -> list[Sighting]:
    """Neighbours that were found in the same way are one list, such as a link for each of three authors."""
    others = {name_key(name) for each in sightings for name in each.others}
    joined: list[Sighting] = []
    for each in sightings:
        last = joined[-1] if joined else None
        if not each.values:
            continue
        beside = last is not None and NOWHERE < last.start <= each.start <= last.end + _LIST_GAP
        if (
            last
            and beside
            and (last.clues & each.clues) - {Clue.NEAR_NAME}
            and _set_alike(last, each)
            and doubts.isdisjoint(last.clues ^ each.clues)
        ):
            known = {_key(each.field, value) for value in last.values}
            fresh = tuple(value for value in each.values if _key(each.field, value) not in known)
            raw = f"{last.raw} {each.raw}" if fresh else last.raw
            joined[-1] = replace(
                last, values=last.values + fresh, raw=raw, end=max(last.end, each.end), clues=last.clues | each.clues
            )
        else:
            joined.append(each)
    for each in joined if others else ():
        each.values = each.values[:1] + tuple(value for value in each.values[1:] if name_key(str(value)) not in others)
    return joined


def _set_alike(left: Sighting, right: Sighting) -> bool:
    looks = {(each.element.tag, each.element.attr("class")) for each in (left, right) if each.element}
    return len(looks) == 1 or right.start < left.end


def _key(field: Field, value: object) -> Hashable:
    if field.value_type is ValueType.PERSON:
        return frozenset(name_key(str(value)))
    return name_key(value) if isinstance(value, str) and field.value_type is not ValueType.DATE else value


def _pooled(field: Field, sightings: list[Sighting], doubts: Set[Clue]) -> list[Sighting]:
    groups: dict[Hashable, list[Sighting]] = defaultdict(list)
    for each in sightings:
        groups[_key(field, each.values[0])].append(each)
    if field.value_type is ValueType.DATE and len(groups) > 1:
        _pool_dates(groups, doubts)
    pooled, counts = [], []
    for group in groups.values():
        clear = [each for each in group if doubts.isdisjoint(each.clues)] or group
        pooled.append(_merged(clear) if len(clear) > 1 else clear[0])
        counts.append(len(clear) if doubts.isdisjoint(clear[0].clues) else 0)
    if field.value_type is ValueType.NAME:
        return pooled
    visible = [each for each, count in zip(pooled, counts, strict=True) if count and each.start != NOWHERE]
    if first := min(
        visible, key=lambda each: (Clue.NEAR_NAME not in each.clues, each.clues <= _SLIGHT, each.start), default=None
    ):
        first.clues.add(Clue.FIRST)
    if len(pooled) > 1 and max(counts) > 1 and counts.count(max(counts)) == 1:
        pooled[counts.index(max(counts))].clues.add(Clue.COMMONEST)
    if field.value_type is not ValueType.MONEY and field.value_type is not ValueType.DATE and len(visible) > _CROWD:
        for each in visible:
            each.clues |= set() if Clue.NEAR_NAME in each.clues else {Clue.CROWDED}
    return pooled


def _pool_dates(groups: dict[Hashable, list[Sighting]], doubts: Set[Clue]) -> None:
    """A year supports the one fuller date within it, unless markup merely padded it to the first of January."""
    for vague in sorted(map(str, groups), key=len, reverse=True):
        fuller = [each for each in map(str, groups) if each != vague and each.startswith(vague)]
        fuller = [
            each for each in fuller if any(doubts.isdisjoint(s.clues) and s.clues - _SLIGHT for s in groups[each])
        ]
        if vague not in groups or not fuller:
            continue
        fuller.sort(key=lambda each: -sum(len(s.clues & _STATING) for s in groups[each]))
        padded = fuller[0][len(vague) :] in ("-01", "-01-01") and not any(
            s.clues & {Clue.FORM_OF_VALUE} for s in groups[fuller[0]]
        )
        kept, dropped = (vague, fuller[0]) if padded else (fuller[0], vague)
        groups[kept] += [replace(each, values=(kept,), start=NOWHERE, element=None) for each in groups.pop(dropped)]


def _merged(group: list[Sighting]) -> Sighting:
    """The best attested visible sighting, with the clues of all and the longest list."""
    best = max(group, key=lambda each: (each.start != NOWHERE, Clue.NEAR_NAME in each.clues, len(each.clues - _SLIGHT)))
    longest = max([best, *(each for each in group if each.clues & _STATING)], key=lambda each: len(each.values))
    return replace(
        best,
        values=longest.values,
        raw=longest.raw,
        start=min((each.start for each in group if each.start != NOWHERE), default=NOWHERE),
        clues={clue for each in group for clue in each.clues},
        currency=max(
            (each.currency for each in group), key=lambda sign: (sign.isalpha() and len(sign) == 3, len(sign))
        ),
    )


def _compare_with_title(candidate: Sighting, title: PageTitle, named: Set[tuple[str, ...]]) -> None:
    value, value_type = str(candidate.values[0]), candidate.field.value_type
    if value_type is ValueType.NAME:
        agreement = title.clues(value)
        # That the title agrees with itself is no news.
        candidate.clues |= (
            agreement & {Clue.SITE_NAME} if candidate.clues <= {Clue.PAGE_TITLE, Clue.META} else agreement
        )
        if candidate.start != NOWHERE:
            candidate.clues.discard(Clue.PAGE_TITLE)
        candidate.clues |= {Clue.OTHER_FIELD} if name_key(value) in named else set()
    elif value_type in (*_NAMED, ValueType.ISBN):
        said = name_key(value)
        if len(said) == 1 and value_type is ValueType.PERSON:
            return  # One word that the title repeats is a brand.
        if title.mentions(said) or title.mentions((*said[-1:], *said[:-1])) or title.mentions((*said[1:], *said[:1])):
            candidate.clues.add(
                Clue.SITE_NAME if title.is_site(said) and value_type is ValueType.PERSON else Clue.IN_PAGE_TITLE
            )


def _best_attested(pooled: list[Sighting], doubts: Set[Clue]) -> list[Sighting]:
    """Of candidates with the same clues only the first could win, and one in doubt matters only as a last resort."""
    if len(pooled) == 1 and Clue.NEAR_NAME in pooled[0].clues:
        return pooled
    distinct: dict[frozenset[Clue], Sighting] = {}
    for each in pooled:
        if each.clues - _SLIGHT - doubts or (each.field.value_type is ValueType.MONEY and Clue.FIRST in each.clues):
            distinct.setdefault(frozenset(each.clues), each)
    clear = [each for each in distinct.values() if doubts.isdisjoint(each.clues)]
    ranked = sorted(clear or distinct.values(), key=lambda each: -len(each.clues - _SLIGHT - doubts))
    return ranked[: MOST_CANDIDATES if clear else 1]
