"""What a site's other pages say of one page's parts, though nobody has labelled them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ontocrawl.extraction.templates.outline import Outline, marker
from ontocrawl.extraction.values import Value
from ontocrawl.ontology.shape import Field
from ontocrawl.text.tokens import words

_MOST_PEERS = 6
_GENERATED = re.compile(r"0[a-zA-Z]+0")


@dataclass(frozen=True)
class Peer:
    """Another page of the site, with what is believed of it."""

    outline: Outline
    values: Mapping[Field, tuple[Sequence[Value], float]] = field(default_factory=dict)
    """Each with a confidence."""


def alike(outline: Outline, peers: Sequence[Peer]) -> list[Peer]:
    """Those of the peers that are built most like a page, and so are likely to be of its template."""
    own = outline.boxes_by_token.keys()
    shares = [
        len(own & peer.outline.boxes_by_token.keys()) / len(own | peer.outline.boxes_by_token.keys() or [0])
        for peer in peers
    ]
    least = 0.85 * max(shares, default=0)
    return [peer for peer, share in zip(peers, shares, strict=True) if share >= least][:_MOST_PEERS]


def is_stable(feature: str, outline: Outline, peers: Sequence[Peer], *, in_listing: bool) -> bool:
    """Whether a feature belongs to the template, as against this one page."""
    kind, _, name = feature.partition(" ")
    outlines = [peer.outline for peer in peers]
    if kind in ("in", "is"):
        return any(name in each.boxes_by_token for each in outlines) if outlines else not _GENERATED.search(name)
    if kind == "has":
        counts = [len(marker(name).findall(each.text)) for each in (outline, *outlines)]
        is_label = name.endswith(":") and len(words(name)) < 3
    elif kind in ("after", "before", "near", "under", "row", "column"):
        counts = [len(each.nodes_by_key.get(name, ())) for each in (outline, *outlines)]
        is_label = any(outline.layout.texts[at].endswith(":") for at in outline.nodes_by_key.get(name, ()))
        is_label &= kind == "after"
    else:
        return True
    if in_listing:
        return counts[0] > 1 or is_label
    if not outlines:
        return len(words(name)) < 4
    return is_label or 2 * sum(map(bool, counts[1:])) >= len(outlines)
