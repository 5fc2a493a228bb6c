"""Seeds as people type and save them."""

import re
from pathlib import Path

import webencodings

from ontocrawl.errors import InputError
from ontocrawl.web import urls

_BARE = re.compile(r"(?P<host>[\w-]+(\.[\w-]+)+\.?|localhost|\[[0-9a-f:]+\])(?P<port>:\d+)?([/?#]|$)", re.IGNORECASE)
_LOCAL = re.compile(r"localhost|[\d.]+|\[.*", re.IGNORECASE)
_CREDENTIALS = re.compile(r"https?://[^/?#]*@", re.IGNORECASE)
_COMMENT = re.compile(r"(^|\s)#.*")
# A comma or a space may be part of a URL, so it separates only when another URL follows.
_SEPARATOR = re.compile(r"""\t|[\s,;|"']+(?=https?://)""", re.IGNORECASE)
_WRAPPING = " \u00a0\u200b\"'“”<>,;"


def parse_seed(text: str) -> str:
    """A URL with no scheme is taken as https, or as http if it names a port, an address or localhost."""
    typed = text.strip()
    if bare := _BARE.match(typed):
        typed = f"{'http' if bare['port'] or _LOCAL.fullmatch(bare['host']) else 'https'}://{typed}"
    if _CREDENTIALS.match(typed):
        raise InputError("A seed may not hold a password, since it is stored. Use --header 'Authorization: ...'.")
    url = urls.resolve(typed)
    if not url or not urls.is_web(url):
        advice = "For saved pages use `ontocrawl ingest`; for a list of seeds, --seeds FILE"
        example = "Write it like https://example.org/books"
        is_file = typed.startswith("file:") or typed.startswith(("/", "./", "../", "~"))
        raise InputError(f"The seed {text[:200]!r} is not an http or https URL. {advice if is_file else example}.")
    return url


def read_seeds(path: Path) -> list[str]:
    """One URL a line. Blank lines and # comments are passed over."""
    try:
        text, _ = webencodings.decode(path.read_bytes(), "utf-8", errors="strict")
    except OSError as error:
        raise InputError(f"Cannot read the seeds file {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"The seeds file {path} is not UTF-8 text. Save it as UTF-8, with one URL a line.") from error
    seeds = []
    for number, line in enumerate(text.splitlines(), 1):
        cells = (cell.strip(_WRAPPING) for cell in _SEPARATOR.split(_COMMENT.sub("", line)))
        try:
            seeds += [parse_seed(_alone(cell)) for cell in cells if cell]
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    if not seeds:
        raise InputError(f"The seeds file {path} has no URLs. Add one on each line.")
    return seeds


def _alone(cell: str) -> str:
    if " " in cell and (urls.is_web(cell.lower()) or _BARE.match(cell)):
        raise InputError(f"{cell[:200]!r} has a space. Write it as %20, or put # before a remark.")
    return cell
