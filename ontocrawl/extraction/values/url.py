"""Web addresses, as absolute URLs."""

import re
from collections.abc import Iterator

from ontocrawl.extraction.values.base import Found, ValueReader
from ontocrawl.extraction.values.locale import PageLocale
from ontocrawl.extraction.values.node import Node
from ontocrawl.web import urls

_WRITTEN_OUT = re.compile(r"(?:https?://|(?<![\w.@/])www\.)[^\s<>\"]*[^\s<>\".,;:!?)]", re.IGNORECASE)
_BARE_HOST = re.compile(r"(?:[a-z0-9-]+\.)+(?:com|org|net|edu|gov|info|[a-z]{2})(?:/\S*)?", re.IGNORECASE)
_RELATIVE = re.compile(r"(?:https?:|\.{0,2}/).*|[^\s:]*(?:[/?]\S*|\.\w{2,5})")


class UrlReader(ValueReader):
    """Reads an address that is written out, or the `href` or `src` of an element. Only http and https count."""

    longest = 4000

    def spot(self, text: str, locale: PageLocale) -> Iterator[Found]:
        for match in _WRITTEN_OUT.finditer(text):
            if url := urls.resolve(match[0] if "://" in match[0][:8] else f"http://{match[0]}"):
                yield Found((url,), *match.span())

    def convert(self, text: str, locale: PageLocale) -> Found | None:
        if _BARE_HOST.fullmatch(text):
            text = f"http://{text}"
        elif text.startswith("www.") or not _RELATIVE.fullmatch(text):
            return super().convert(text, locale)
        url = urls.resolve(text, locale.base)
        return Found((url,)) if url and url.startswith((locale.base[:5], "http")) else None

    def from_node(self, node: Node, locale: PageLocale) -> Found | None:
        return self.read(node.texts(*self.readers.words("url", "valueKey")) or [node.id] * ("#" not in node.id), locale)

    def split(self, text: str) -> list[str]:
        return text.split("\n")
