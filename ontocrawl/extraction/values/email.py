"""Email addresses."""

import re
from collections.abc import Iterable

from ontocrawl.extraction.values.base import Found, ValueReader
from ontocrawl.extraction.values.locale import PageLocale

_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@(?:[\w-]{1,63}\.){1,8}[^\W\d_]{2,24}")


class EmailReader(ValueReader):
    """Reads an address in text or in a mailto: link."""

    def spot(self, text: str, locale: PageLocale) -> Iterable[Found]:
        return [Found((match[0],), *match.span()) for match in _EMAIL.finditer(text)] if "@" in text else []
