"""Languages, as ISO 639 codes."""

from ontocrawl.extraction.values.base import Found, ValueReader
from ontocrawl.extraction.values.locale import PageLocale, language_code


class LanguageReader(ValueReader):
    """Reads a language's tag, or its name in English or in the page's language."""

    def convert(self, text: str, locale: PageLocale) -> Found | None:
        code = language_code(text, locale.language)
        return Found((code,)) if code else None
