"""Read typed values from text and from markup. Each value type has a file, and `readers.py` lists them."""

from ontocrawl.extraction.values.base import Found, Nested, Value, ValueReader
from ontocrawl.extraction.values.locale import PageLocale, locale_of
from ontocrawl.extraction.values.readers import Readers

__all__ = ["Found", "Nested", "PageLocale", "Readers", "Value", "ValueReader", "locale_of"]
