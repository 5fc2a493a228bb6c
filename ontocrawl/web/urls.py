"""One spelling for each URL: what a browser would ask for, and a valid IRI too."""

import re
from functools import lru_cache
from urllib.parse import quote

from ada_url import join_url

_NO_BASE = "about:blank"
_PARTS = re.compile(r"(https?://|file://)(?:[^/]*@)?([\w\-.~]*(?::\d+)?|\[[0-9a-f:.]+\](?::\d+)?)(/[^#]*)", re.ASCII)
# Browsers leave these as they are in paths and queries, but an IRI may not hold them. A % may only start an escape.
_NOT_IN_IRI = re.compile(r"[^A-Za-z0-9_\-.~:/?@!$&'()*+,;=](?!(?<=%)[0-9A-Fa-f]{2})")
_ODD_ESCAPE = re.compile(r"%(?:2D|3[0-9]|[4-7][0-9A-F]|[a-f][0-9A-Fa-f]|[0-9A-F][a-f])")
"""One in lower case, or one that may stand for an unreserved character."""
_UNRESERVED = re.compile(r"[\w\-~]", re.ASCII)
_SAFE = r"A-Za-z0-9_\-.~:@!$&()*+,;=%"
_STEP = rf"(?!\.|%2[eE])[{_SAFE}]++"
"""A segment of a path that cannot mean this folder or the one above."""
_PLAIN = re.compile(
    rf"""
    ( / (?!/) | (?:https?:)?//[A-Za-z0-9\-.:]{{1,260}}/ | (?:\.\.?/){{1,20}} | (?=[^:/?\#]++(?!:)) )
    (
        (?: {_STEP} / )* (?: {_STEP} )?
        (?: \? [{_SAFE}/?]*+ )?
    )
    (?: \# | \Z )
    """,
    re.VERBOSE,
)
"""A reference to a folder, then a path and a query that the URL Standard appends to it unchanged."""
_LONGEST_PLAIN = 2000


def resolve(reference: str, base: str = _NO_BASE) -> str | None:
    """The http, https or file URL that `reference` names, less its fragment and credentials; else None."""
    # Nine links in ten are plain, and start from a few folders. The parser is slow to call, so it gets only those.
    if len(base) + len(reference) <= _LONGEST_PLAIN and (plain := _PLAIN.match(reference)):
        start, rest = plain.groups()
        if folder := _folder(start, _needed(base, start)):
            return folder + (_as_iri(rest) if "%" in rest else rest)
    return _parsed(reference, base)


def _needed(base: str, start: str) -> str:
    """As much of the base as matters to a folder, so that the pages of a site share the answer."""
    if start == "/":
        return base[: base.find("/", len("https://")) + 1]
    return _NO_BASE if "://" in start else base


@lru_cache(4096)
def _folder(start: str, base: str) -> str | None:
    """Not for file URLs, in which a step may be a drive letter."""
    folder = _parsed(start or "./", base)
    return folder if folder and is_web(folder) else None


def _parsed(reference: str, base: str) -> str | None:
    try:
        parts = _PARTS.match(join_url(base, reference))
    except ValueError:
        return None
    return parts[1] + parts[2] + _as_iri(parts[3]) if parts else None


def _as_iri(path: str) -> str:
    return _NOT_IN_IRI.sub(lambda found: quote(found[0], safe=""), _ODD_ESCAPE.sub(_canonical_escape, path))


def _canonical_escape(escape: re.Match[str]) -> str:
    """RFC 3986, section 6.2.2: `%7e`, `%7E` and `~` are the same."""
    character = chr(int(escape[0][1:], 16))
    return character if _UNRESERVED.match(character) else escape[0].upper()


def is_web(url: str) -> bool:
    return url.startswith(("http://", "https://"))


def origin(url: str) -> str:
    """Scheme, host and port of a resolved URL, with no slash at the end."""
    scheme, _, name, _ = url.split("/", 3)
    return f"{scheme}//{name}"


def authority(url: str) -> str:
    """Host and port of a resolved URL."""
    return url.split("/", 3)[2]


def host(url: str) -> str:
    """The unit of politeness: a host name or an address, without port or brackets."""
    name = authority(url)
    return name[1 : name.index("]")] if "[" in name else name.partition(":")[0]


def site(url: str) -> str:
    """The unit of fairness and of site decisions: host and port, the same for http and https, with or without www."""
    return authority(url).removeprefix("www.") or "files"
