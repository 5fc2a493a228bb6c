"""The items of a listing, from the name of one."""

from collections.abc import Iterator, Sequence

from ontocrawl.extraction.dom import Box
from ontocrawl.extraction.templates.locator import disjoint
from ontocrawl.extraction.templates.outline import Outline, Span
from ontocrawl.extraction.templates.pattern import Pattern, Range, learn_pattern

_OF_ONE_ITEM = ("after", "before", "near", "under", "row")


def item_ranges(outline: Outline, names: Pattern) -> Iterator[Range]:
    """Each item is the largest element that holds one name, or where they are not wrapped, reaches to the next name."""
    spans = [match.span for match in disjoint(names.matches(outline))]
    for at, name in enumerate(spans):
        first, last = spans[at - 1].end if at else 0, spans[at + 1].start if spans[at + 1 :] else len(outline.keys)
        wider = next((box for box in name.box.outwards() if box.end - box.start > name.end - name.start), name.box)
        holders = [box for box in wider.outwards() if first <= box.start and box.end <= last]
        yield (holders[-1].start, holders[-1].end) if holders else (name.start, min(last, wider.end))


def learn_names(outline: Outline, name: Span, values: Sequence[Sequence[Span]]) -> Pattern:
    """The pattern of all names in the listing. `values` has the places at which each of the item's values was found."""

    def merit(item: Box) -> tuple[bool, int, bool]:
        held = sum(any(item.start <= span.start < item.end for span in places) for places in values)
        return len(_like_names(outline, name, item)) > 1, held, item.end - item.start > name.end - name.start

    item = max((box for box in name.box.outwards() if box.parent), key=merit, default=name.box)
    members = _like_names(outline, name, item) or [name]
    named, listing = set(members), item.parent or item
    # In a grid, the other rows hold items too.
    grid = listing.parent or listing

    def is_rival(span: Span) -> bool:
        is_cousin = grid.start <= span.start < grid.end and not listing.start <= span.start < listing.end
        return span not in named and not is_cousin

    return learn_pattern(outline, members, lambda feature: not feature.startswith(_OF_ONE_ITEM), is_rival=is_rival)


def _like_names(outline: Outline, name: Span, item: Box) -> list[Span]:
    """What stands in each of the item's like siblings where the name stands in the item."""
    steps = []
    for box in name.box.outwards():
        if box is item or not box.parent:
            break
        like = [each for each in box.parent.children if each.tag == box.tag]
        steps.append((box.tag, like.index(box)))
    if not item.parent:
        return []
    found = []
    for sibling in item.parent.children:
        reached: Box | None = sibling if outline.tokens(sibling)[:2] == outline.tokens(item)[:2] else None
        for tag, rank in reversed(steps):
            like = [each for each in reached.children if each.tag == tag] if reached else []
            reached = like[rank] if rank < len(like) else None
        if reached:
            is_whole = (name.start, name.end) == (name.box.start, name.box.end)
            start = reached.start if is_whole else min(reached.start + name.start - name.box.start, reached.end - 1)
            end = reached.end if is_whole else start + 1
            found.append(Span(start, end, reached, name.attribute) if name.attribute else outline.span(start, end))
    return found
