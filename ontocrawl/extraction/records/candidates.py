"""From a region's sightings to a few candidates for each field. Sightings that agree pool their clues."""

from collections import defaultdict
from collections.abc import Hashable, Set

from ontocrawl.extraction.records.clues import NOWHERE, Clue, Region, Sighting
from ontocrawl.extraction.records.names import name_key
from ontocrawl.extraction.records.phrases import Words
from ontocrawl.extraction.records.titles import PageTitle
from ontocrawl.extraction.records.wording import NAMED
from ontocrawl.ontology.shape import Field, ValueType

MOST_CANDIDATES = 3
_MOST_VALUES = 50
_LIST_GAP = 3
_CROWD = 4
_OFTEN_MANY = (ValueType.MONEY, ValueType.DATE)
_IN_TITLES = (*NAMED, ValueType.ISBN)
_CANONICAL = (ValueType.DATE, ValueType.ISBN)
_PADDING = ("-01", "-01-01")
_NAMING = frozenset({Clue.LABEL, Clue.KEYWORD, Clue.JSON_LD, Clue.MICRODATA, Clue.RDFA, Clue.IMPRINT, Clue.LEAD_IN})
# Clues that tell nothing without another, and so make no candidate by themselves.
_SLIGHT = frozenset({Clue.FORM_OF_VALUE, Clue.ALONE, Clue.KNOWN_VALUE, Clue.CURRENCY_SIGN, Clue.FIRST, Clue.COMMONEST})
_FIRST_AMOUNT = frozenset({Clue.CURRENCY_SIGN, Clue.FIRST})

Groups = dict[Hashable, list[Sighting]]


def candidates(region: Region, title: PageTitle, doubts: Set[Clue]) -> list[Sighting]:
    by_field: dict[Field, list[Sighting]] = defaultdict(list)
    for sighting in region.sightings:
        by_field[sighting.field].append(sighting)
    is_main, found = Clue.OWN_PAGE in region.clues, []
    for field, sightings in by_field.items():
        pooled = _pooled(field, _joined(sightings, doubts) if field.is_list else sightings, doubts, region.start)
        if is_main and field.value_type in _IN_TITLES:
            _compare_values(pooled, title)
        elif is_main and field.value_type is ValueType.NAME:
            _compare_names(pooled, title, _named(by_field))
        found += _best_attested(pooled, doubts)
    return found


def _joined(sightings: list[Sighting], doubts: Set[Clue]) -> list[Sighting]:
    """Neighbours that were found in the same way are one list, such as a link for each of three authors."""
    if len(sightings) == 1 and sightings[0].values and not sightings[0].others:
        return sightings
    others = {name_key(name) for each in sightings for name in each.others}
    joined: list[Sighting] = []
    for each in (each for each in sightings if each.values):
        if joined and _continues(joined[-1], each, doubts):
            _append(joined[-1], each)
        else:
            joined.append(each)
    for each in joined if others else ():
        each.values = each.values[:1] + tuple(value for value in each.values[1:] if name_key(str(value)) not in others)
    return joined


def _continues(last: Sighting, each: Sighting, doubts: Set[Clue]) -> bool:
    if not NOWHERE < last.start <= each.start <= last.end + _LIST_GAP or len(last.values) >= _MOST_VALUES:
        return False
    looks = {(one.box.tag, one.box.classes) for one in (last, each) if one.box}
    shared = (last.clues & each.clues) - {Clue.NEAR_NAME}
    return bool(shared) and doubts.isdisjoint(last.clues ^ each.clues) and (len(looks) == 1 or each.start < last.end)


def _append(last: Sighting, each: Sighting) -> None:
    known = {_key(each.field, value) for value in last.values}
    if fresh := tuple(value for value in each.values if _key(each.field, value) not in known):
        last.values = (last.values + fresh)[: last.field.most]
        last.raw = f"{last.raw} {each.raw}"
    last.end = max(last.end, each.end)
    last.clues |= each.clues


def _key(field: Field, value: object) -> Hashable:
    """Equal for values that agree. A person's names may come in either order."""
    if not isinstance(value, str) or field.value_type in _CANONICAL:
        return value
    return frozenset(name_key(value)) if field.value_type is ValueType.PERSON else name_key(value)


def _pooled(field: Field, sightings: list[Sighting], doubts: Set[Clue], start: int) -> list[Sighting]:
    if len(sightings) == 1:  # The common case, in which there is nothing to pool or compare.
        only = sightings[0]
        if only.start != NOWHERE and doubts.isdisjoint(only.clues) and field.value_type is not ValueType.NAME:
            only.clues.add(Clue.FIRST)
        return sightings
    groups: Groups = defaultdict(list)
    for each in sightings:
        groups[_key(field, each.values[0])].append(each)
    if len(groups) > 1 and field.value_type is ValueType.DATE:
        _pool_dates(groups, doubts)
    pooled, counts = [], {}
    for group in groups.values():
        # That the same amount is struck out elsewhere says nothing against it here.
        clear = [each for each in group if doubts.isdisjoint(each.clues)]
        pooled.append(_merged(clear or group) if len(group) > 1 else group[0])
        if clear:
            counts[pooled[-1]] = len(clear)
    if field.value_type is not ValueType.NAME:
        _compare_rivals(field, counts, len(pooled), start)
    return pooled


def _compare_rivals(field: Field, counts: dict[Sighting, int], rivals: int, start: int) -> None:
    """`counts` says how often each candidate was seen in no doubt, and `start` where the record begins."""
    visible = [each for each in counts if each.start != NOWHERE]
    if len(visible) > 1:
        visible.sort(
            key=lambda each: (Clue.NEAR_NAME not in each.clues, each.clues <= _SLIGHT, each.start < start, each.start)
        )
    if visible:
        visible[0].clues.add(Clue.FIRST)
    if rivals > 1 and (most := max(counts.values(), default=0)) > 1:
        commonest = [each for each, count in counts.items() if count == most]
        commonest[0].clues |= {Clue.COMMONEST} if len(commonest) == 1 else set()
    for each in visible if len(visible) > _CROWD and field.value_type not in _OFTEN_MANY else ():
        each.clues |= set() if Clue.NEAR_NAME in each.clues else {Clue.CROWDED}


def _pool_dates(groups: Groups, doubts: Set[Clue]) -> None:
    """A year supports the best fuller date within it, unless markup merely padded it to the first of January."""
    support = {
        str(date): sum(
            len(each.clues & _NAMING) + 1 for each in group if doubts.isdisjoint(each.clues) and each.clues - _SLIGHT
        )
        for date, group in groups.items()
    }
    for length in (7, 4):
        dates = sorted((date for date in support if date in groups and support[date]), key=support.__getitem__)
        for vague, full in {date[:length]: date for date in dates if len(date) > length}.items():
            if vague in groups:
                is_padded = full[length:] in _PADDING and not any(Clue.FORM_OF_VALUE in s.clues for s in groups[full])
                kept, dropped = (vague, full) if is_padded else (full, vague)
                groups[kept] += [Sighting(each.field, (kept,), each.raw, each.clues) for each in groups.pop(dropped)]


def _merged(group: list[Sighting]) -> Sighting:
    """The best attested visible sighting, with the clues of all and the longest list that the page states."""
    best = max(group, key=lambda each: (each.start != NOWHERE, Clue.NEAR_NAME in each.clues, len(each.clues - _SLIGHT)))
    for each in group:
        if len(each.values) > len(best.values) and each.clues & _NAMING:
            best.values, best.raw = each.values, each.raw
        if len(each.currency) > len(best.currency):
            best.currency = each.currency
        best.clues |= each.clues
        best.start = each.start if NOWHERE < each.start < best.start else best.start
    return best


def _named(by_field: dict[Field, list[Sighting]]) -> set[Words]:
    sightings = (each for field, own in by_field.items() if field.value_type in NAMED for each in own)
    return {name_key(str(value)) for each in sightings if each.clues & _NAMING for value in each.values}


def _compare_names(names: list[Sighting], title: PageTitle, named: Set[Words]) -> None:
    for name in names:
        agreement = title.clues(text := str(name.values[0]))
        # That the title agrees with itself is no news.
        name.clues |= agreement & {Clue.SITE_NAME} if name.clues <= {Clue.PAGE_TITLE, Clue.META} else agreement
        if name.start != NOWHERE:
            name.clues.discard(Clue.PAGE_TITLE)
        if name_key(text) in named:
            name.clues.add(Clue.OTHER_FIELD)


def _compare_values(pooled: list[Sighting], title: PageTitle) -> None:
    for candidate in pooled:
        said = name_key(str(candidate.values[0]))
        if candidate.field.value_type is not ValueType.PERSON:
            candidate.clues |= {Clue.IN_PAGE_TITLE} if title.mentions(said) else set()
        elif title.is_site(said):
            candidate.clues.add(Clue.SITE_NAME)
        # One word that the title repeats is a brand.
        elif len(said) > 1 and any(map(title.mentions, (said, said[-1:] + said[:-1], said[1:] + said[:1]))):
            candidate.clues.add(Clue.IN_PAGE_TITLE)


def _best_attested(pooled: list[Sighting], doubts: Set[Clue]) -> list[Sighting]:
    """Of candidates with the same clues only the first could win, and one in doubt matters only as a last resort."""
    if len(pooled) == 1 and not pooled[0].clues <= _SLIGHT and doubts.isdisjoint(pooled[0].clues):
        return pooled
    distinct: dict[frozenset[Clue], Sighting] = {}
    support = {each: len(each.clues - _SLIGHT - doubts) for each in pooled}
    for each in pooled:
        if support[each] or each.clues >= _FIRST_AMOUNT:
            distinct.setdefault(frozenset(each.clues), each)
    clear = [each for clues, each in distinct.items() if doubts.isdisjoint(clues)]
    ranked = sorted(clear or distinct.values(), key=support.__getitem__, reverse=True)
    return ranked[: MOST_CANDIDATES if clear else 1]
