"""Images, as absolute URLs. Of several, a field that holds one takes the largest."""

import re
from collections.abc import Sequence

from ontocrawl.extraction.values.base import Found
from ontocrawl.extraction.values.locale import PageLocale
from ontocrawl.extraction.values.node import Item
from ontocrawl.extraction.values.url import UrlReader

_SIZE_IN_URL = re.compile(r"[-_](\d{2,4})x(\d{2,4})\.\w+(?:$|\?)")
_PIXELS = re.compile(r"\d{1,5}")
_UNSTATED = 400 * 400
"""An image of unknown size beats a thumbnail, and no other."""


class ImageReader(UrlReader):
    """Markup often lists a thumbnail first, and then the picture that it was cut from."""

    def read(self, items: Sequence[Item], locale: PageLocale) -> Found | None:
        return super().read(items if self.field.is_list else sorted(items, key=_area, reverse=True), locale)


def _area(item: Item) -> int:
    stated = [] if isinstance(item, str) else [_PIXELS.match(item.text(side)) for side in ("width", "height")]
    sides = [side[0] for side in stated if side]
    if len(sides) < 2 and (named := _SIZE_IN_URL.search(item if isinstance(item, str) else item.text("url"))):
        sides = list(named.groups())
    return int(sides[0]) * int(sides[-1]) if sides else _UNSTATED
