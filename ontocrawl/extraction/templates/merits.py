"""Which of the places that show a value is the one that means it. A merit is a sum of weights that are set by hand."""

from collections.abc import Sequence
from statistics import fmean

from ontocrawl.extraction.dom import HEADINGS
from ontocrawl.extraction.templates.comparison import likeness, same
from ontocrawl.extraction.templates.locator import Located
from ontocrawl.extraction.templates.occurrences import Occurrence
from ontocrawl.extraction.templates.outline import Outline
from ontocrawl.extraction.templates.peers import Peer
from ontocrawl.extraction.values import Value
from ontocrawl.ontology.names import local_name
from ontocrawl.ontology.shape import Field, ValueType
from ontocrawl.text.tokens import split_humps, stems, words

Reads = list[Located | None]
"""What one locator finds on each peer."""


def merit_on_page(outline: Outline, occurrence: Occurrence, label: str, wanted: Field) -> float:
    """How likely it is, from this page alone, that the value is here because it is the field's."""
    span = occurrence.span
    text = outline.text_of(span)
    rest = words(f"{text[: occurrence.first]} {text[occurrence.last :]}")
    holders = list(span.box.outwards())
    tokens = " ".join(token for box in holders[:3] for token in outline.tokens(box)[1:])
    previous = None if span.attribute else outline.before(span.start)
    beside = [text[: occurrence.first][-20:], "" if previous is None else outline.keys[previous]]
    is_name = wanted.value_type is ValueType.NAME
    return (
        2.5 * max(names(wanted, each) for each in (label, *beside))
        + 2.5 * names(wanted, split_humps(tokens), anywhere=True)
        + 0.5 * bool(label and not is_name)
        - min(4.0, 0.4 * max(0, len(rest) - len(words(label))))
        + is_name * max((2.0 if box.tag == "h1" else 1.0 * (box.tag in HEADINGS) for box in holders), default=0)
        - 1.0 * any(box.tag in ("nav", "footer", "aside") or box.is_hidden for box in holders)
        - 1.0 * bool(span.attribute)
    )


def merit_on_peers(
    peers: Sequence[Peer], wanted: Field, values: Sequence[Value], own: Reads, reads: list[Reads]
) -> float:
    """A good locator finds a value on each page, a different one, and one that the reader or another place confirms."""
    merits = [0.0] * len(own)
    for at, (peer, found) in enumerate(zip(peers, own, strict=True)):
        if found:
            believed, confidence = peer.values.get(wanted, ((), 0.0))
            others = (other for read in reads if (other := read[at]) and not found.span.overlaps(other.span))
            is_new = not same(found.values, values)
            is_repeated = is_new and any(same(found.values, other.values) for other in others)
            merits[at] = 1.5 * (found.score + is_new) + 2 * confidence * likeness(found.values, believed) + is_repeated
    return fmean(merits or [0])


def confirms(ours: Reads, best: Reads, values: Sequence[Value]) -> bool:
    """Whether two locators agree wherever both find something, and not just by finding the example's value again."""
    both = [(one.values, other.values) for one, other in zip(ours, best, strict=True) if one and other]
    return all(same(*pair) for pair in both) and any(not same(one, values) for one, _ in both)


def names(wanted: Field, text: str, *, anywhere: bool = False) -> float:
    """1 if the text is one of the field's terms, and less if it has other words too."""
    terms = [each.text for each in (*wanted.terms, *wanted.keywords)]
    terms += [split_humps(local_name(each)).split()[-1] for each in wanted.maps_to[:1] if anywhere]
    own = stems(text)
    shares = [
        len(term) / len(own) for term in map(stems, terms) if term and f" {' '.join(term)} " in f" {' '.join(own)} "
    ]
    return 0.6 + 0.4 * max(shares) if shares else 0.0
