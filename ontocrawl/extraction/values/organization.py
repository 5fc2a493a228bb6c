"""Names of organisations and brands."""

import re

from ontocrawl.extraction.values.base import Found, ValueReader
from ontocrawl.extraction.values.locale import PageLocale
from ontocrawl.text.phrases import PhraseIndex

PUNCTUATION = ' ,;:/|·•-–—"“”«»，、：>¬'
_REMARK = re.compile(r" ?[;|•\n].*| ?[(（][^)）]*\d.*| [-–/] .*", re.DOTALL)
_LONGEST_NAME = 100
_MOST_WORDS = 12


class OrganizationReader(ValueReader):
    """Reads a name without the remarks after it. A sentence is no name."""

    def prepare(self) -> None:
        legal_forms = ((text, True) for text in self.readers.words("organization", "legalForm"))
        self._keywords = PhraseIndex([*((each.text, False) for each in self.field.value_keywords), *legal_forms])

    def looks_like(self, text: str) -> bool:
        """A name with a word such as "Press", or with a legal form after it."""
        said = self._keywords.split(text) if len(text) <= _LONGEST_NAME else ()
        found = self._keywords.find(said)
        return any(end - start < len(said) and (start or not is_form) for start, end, is_form in found)

    def convert(self, text: str, locale: PageLocale) -> Found | None:
        name = _REMARK.sub("", text.strip(PUNCTUATION)).strip(PUNCTUATION)
        is_sentence = name.count(" ") >= (_MOST_WORDS // 3 if name[:1].islower() else _MOST_WORDS)
        return None if is_sentence else OrganizationReader.exact(self, name, locale)

    def exact(self, text: str, locale: PageLocale) -> Found | None:
        is_name = 1 < len(text) <= _LONGEST_NAME and any(map(str.isalpha, text)) and "://" not in text
        return Found((text,)) if is_name else None
