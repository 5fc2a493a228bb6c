"""A page's language and country, which decide what its dates, currency signs and names of languages mean."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from turbohtml.detect import detect_language

from ontocrawl.extraction.page import Page
from ontocrawl.text.tokens import Words, words
from ontocrawl.web import urls

if TYPE_CHECKING:
    from babel import Locale

_SAMPLE_TEXTS = 40
_SAMPLE_LENGTH = 600


class PageLocale(NamedTuple):
    """What is known of a page when its values are read."""

    language: str = ""
    """Empty if the page declares none and its text does not tell."""
    territory: str = ""
    base: str = "about:blank"
    """What relative URLs are resolved against."""
    currency: str = ""
    """The ISO 4217 code that the page declares."""


def locale_of(page: Page, texts: Sequence[str] = ()) -> PageLocale:
    """The locale of a page. Its visible `texts` tell the language if it declares none, or the wrong one."""
    tag = _language(page.language, texts or [page.title])
    return locale_for(tag, urls.host(page.url))._replace(base=page.base)


@lru_cache(1000)
def locale_for(tag: str, host: str = "") -> PageLocale:
    """The country comes from a national domain, the language tag, or else from where the language is most spoken."""
    from babel.core import get_global

    language, *rest = tag.split("-")
    suffix = host.rpartition(".")[2].upper().replace("UK", "GB")
    likely = get_global("likely_subtags").get(language or "en", "").rpartition("_")[2]
    # Domains such as .io and .co are bought for their looks, so a country counts only if it speaks the language.
    spoken = {each.partition("_")[0] for each in get_global("territory_languages").get(suffix, ())}
    if spoken and (not language or language in spoken):
        return PageLocale(language, suffix)
    return PageLocale(language, next((part.upper() for part in rest if len(part) == 2), likely))


def _language(declared: str, texts: Sequence[str]) -> str:
    """The declared tag, unless there is none or it is a theme's default of English over text in another language."""
    if declared.partition("-")[0] not in ("", "en"):
        return declared
    sample = " ".join(texts[:: len(texts) // _SAMPLE_TEXTS + 1])[:_SAMPLE_LENGTH]
    if declared and len(sample.encode()) < 1.02 * len(sample):
        return declared
    found = detect_language(sample)
    code = language_code(found.language, "en") if found.language and found.confidence == 1 else None
    return code if code and code != "en" else declared


@lru_cache(200)
def cldr_locale(*identifiers: str) -> "Locale | None":
    """Babel's data for the first of these identifiers, such as "de_AT" or "de", that it knows."""
    from babel import Locale, localedata

    known = (each for each in identifiers if re.fullmatch("[a-z]{2,3}(_[A-Z]{2})?", each) and localedata.exists(each))
    return next((Locale(*each.split("_")) for each in known), None)


@lru_cache(1000)
def language_code(text: str, page_language: str) -> str | None:
    """The ISO 639 code for a language's code or its name, such as "ger", "Deutsch" or "anglais"."""
    from babel.core import get_global

    said = words(text)
    for language in dict.fromkeys((page_language if cldr_locale(page_language) else "en", "en")):
        names = _language_names(language)
        if code := next(filter(None, map(names.get, [said, *zip(said[:3])])), None):
            return code
    tag = re.fullmatch(r"([a-z]{2,3})([-_]\w+)*", text.lower())
    code = tag and get_global("language_aliases").get(tag[1], tag[1])
    return code if code in _language_names("en").values() else None


@cache
def _language_names(language: str) -> dict[Words, str]:
    found = cldr_locale(language)
    return {words(name): code for code, name in found.languages.items() if "_" not in code} if found else {}
