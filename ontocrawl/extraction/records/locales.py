"""What a page's language and country mean for its dates, currencies and names of languages. Babel has the data."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from turbohtml.detect import detect_language

from ontocrawl.extraction.records.phrases import fold, unaccented

if TYPE_CHECKING:
    from babel import Locale


_SAMPLE_RUNS = 40
_SAMPLE_LENGTH = 600
_WIDTHS = ("abbreviated", "wide")


class PageLocale(NamedTuple):
    language: str
    """Empty where the page declares none."""
    territory: str


def language_of(declared: str, texts: Sequence[str]) -> str:
    """The declared tag, unless there is none or it is a theme's default of English over text in another language."""
    if declared.partition("-")[0] not in ("", "en"):
        return declared
    sample = " ".join(texts[:: len(texts) // _SAMPLE_RUNS + 1])[:_SAMPLE_LENGTH]
    if declared and len(sample.encode()) < 1.02 * len(sample):
        return declared
    found = detect_language(sample)
    code = language_code(found.language, "en") if found.language and found.confidence == 1 else None
    return code if code and code != "en" else declared


@lru_cache(1000)
def page_locale(tag: str, host: str) -> PageLocale:
    """The country comes from a national domain, the language tag, or else from where the language is most spoken."""
    from babel.core import get_global

    language, *rest = tag.split("-")
    suffix = host.rpartition(".")[2].upper().replace("UK", "GB")
    likely = get_global("likely_subtags").get(language or "en", "").rpartition("_")[2]
    spoken = get_global("territory_languages")
    # Domains such as .io and .co are bought for their looks, so a country counts only if it speaks the language.
    tongues = {each.partition("_")[0] for each in spoken.get(suffix, ())}
    if tongues and (not language or language in tongues):
        return PageLocale(language, suffix)
    return PageLocale(language, next((part.upper() for part in rest if len(part) == 2), likely))


@lru_cache(200)
def _locale(*identifiers: str) -> "Locale | None":
    from babel import Locale, localedata

    known = (each for each in identifiers if re.fullmatch("[a-z]{2,3}(_[A-Z]{2})?", each) and localedata.exists(each))
    return next((Locale(*each.split("_")) for each in known), None)


@lru_cache(200)
def month_first(locale: PageLocale) -> bool:
    language = locale.language or "en"
    found = _locale(f"{language}_{locale.territory}", language if language != "en" or not locale.territory else "en_GB")
    pattern = found.date_formats["short"].pattern if found else "dM"
    return pattern.find("M") < pattern.find("d") and not pattern.startswith("y")


@lru_cache(200)
def months(language: str) -> dict[str, int]:
    """Month numbers by name, in every grammatical form and abbreviation that the language has."""
    found = _locale(language)
    forms = [found.months[use][width] for use in ("format", "stand-alone") for width in _WIDTHS] if found else []
    names = {month_key(name): number for form in forms for number, name in form.items()}
    clipped = {name[:4]: number for name, number in names.items() if sum(n[:4] == name[:4] for n in names) == 1}
    return clipped | names


def month_key(name: str) -> str:
    return unaccented(fold(name)).removeprefix("de ").strip(". ")


@cache
def _language_names(language: str) -> dict[str, str]:
    found = _locale(language)
    return {fold(name): code for code, name in found.languages.items() if "_" not in code} if found else {}


@lru_cache(1000)
def language_code(text: str, page_language: str) -> str | None:
    """The ISO 639 code for a language's code or its name, such as "ger", "Deutsch" or "anglais"."""
    from babel.core import get_global

    name = fold(text)
    for language in dict.fromkeys((page_language if _locale(page_language) else "en", "en")):
        names = _language_names(language)
        code = names.get(name) or next((names[word] for word in re.findall(r"\w+", name)[:3] if word in names), None)
        if code:
            return code
    tag = re.fullmatch(r"([a-z]{2,3})([-_]\w+)*", name)
    code = tag and get_global("language_aliases").get(tag[1], tag[1])
    return code if code in _language_names("en").values() else None
