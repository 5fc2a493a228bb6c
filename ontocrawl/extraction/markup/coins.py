"""COinS, the OpenURL citations that library catalogues hide in empty spans, read as nodes."""

from collections.abc import Iterator
from urllib.parse import parse_qsl

from turbohtml import Document

from ontocrawl.extraction.values.node import Node

_NAMES = {"btitle": "name", "atitle": "headline", "au": "author", "pub": "publisher", "tpages": "numberOfPages"}
"""The keys of OpenURL that schema.org calls otherwise."""
_TYPES = {"book": "Book", "article": "Article", "bookitem": "Chapter"}


def coins_nodes(document: Document) -> Iterator[Node]:
    """One after a `cite` belongs to a reference, which is not what its page describes."""
    for span in document.select("span.Z3988[title]:not(cite + *, cite *)"):
        pairs = parse_qsl(span.attr("title") or "")
        kind = dict(pairs).get("rft.genre") or dict(pairs).get("rft_val_fmt", "").rpartition(":")[2]
        node = Node("coins", (_TYPES.get(kind, "CreativeWork"),))
        for name, value in pairs:
            if name.startswith("rft."):
                node.add(_NAMES.get(name[4:], name[4:]), [value.rstrip(" /:;,")])
        yield node
