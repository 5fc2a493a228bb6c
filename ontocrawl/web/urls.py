"""One spelling for each URL: what a browser would ask for, and a valid IRI too."""

import re
from functools import lru_cache
from urllib.parse import quote

from ada_url import join_url

_PARTS = re.compile(r"(https?://|file://)(?:[^/]*@)?([\w\-.~]*(?::\d+)?|\[[0-9a-f:.]+\](?::\d+)?)(/[^#]*)", re.ASCII)
# Browsers leave these as they are in paths and queries, but an IRI may not hold them. A % may only start an escape.
_NOT_IN_IRI = re.compile(r"[^A-Za-z0-9_\-.~:/?@!$&'()*+,;=](?!(?<=%)[0-9A-Fa-f]{2})")
_ODD_ESCAPE = re.compile(r"%(?:2D|3[0-9]|[4-7][0-9A-F]|[a-f][0-9A-Fa-f]|[0-9A-F][a-f])")
"""One in lower case, or one that may stand for an unreserved character."""
_UNRESERVED = re.compile(r"[\w\-~]", re.ASCII)
_PLAIN = re.compile(r"(https?://[\w.:-]{1,260})?(/(?!/)[\w\-.~:/?@!$&()*+,;=]*)(?:#.*)?", re.ASCII)
"""A reference whose path needs no escaping. Most are such, and only their origin has to be parsed."""


def resolve(reference: str, base: str = "about:blank") -> str | None:
    """The http, https or file URL that `reference` names, less its fragment and credentials; else None."""
    plain = _PLAIN.fullmatch(reference)
    if plain and "/." not in reference and (start := _web_origin(plain[1] or base)):
        return start + plain[2]
    return _parsed(reference, base)


@lru_cache(maxsize=2048)
def _web_origin(url: str) -> str:
    root = _parsed("/", url)
    return root[:-1] if root and is_web(root) else ""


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


def target(url: str) -> str:
    """Path and query of a resolved URL."""
    return "/" + url.split("/", 3)[3]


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
