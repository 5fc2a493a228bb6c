"""Reads seeds as people type and save them: a list, a spreadsheet's export, or a browser's bookmarks."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import webencodings

from ontocrawl.errors import InputError
from ontocrawl.web import urls

# The last label of a name starts with a letter, or "4.5" would be the address 4.0.0.5.
_HOST = r"(?:[\w-]+\.)+[^\W\d_][\w-]+\.?|(?P<local>localhost|\d{1,3}(?:\.\d{1,3}){3}|\[[0-9a-f:]+\])"
_BARE = re.compile(rf"(?:{_HOST})(?P<port>:\d+)?(?:[/?#]|$)", re.IGNORECASE)
_CREDENTIALS = re.compile(r"https?://[^/?#]*@", re.IGNORECASE)
_COMMENT = re.compile(r"(^|\s)#.*")
# A comma or a space may be part of a URL, so in a list it separates only when another URL follows.
_SEPARATOR = re.compile(r"""\t|[\s,;|"']+(?=https?://)""", re.IGNORECASE)
_WRAPPING = " \u00a0\u200b\"'“”<>,;"
_NUMBER = re.compile(r"[\d.,]+")
_DELIMITERS = "\t;,|"
_HEADINGS = ("seed", "url", "uri", "address", "link", "href", "page", "website", "site", "domain")
"""Names of the column that holds the seeds, the likeliest first."""
_PACKED = ("PK\x03\x04", "\ufffd\ufffd\x11", "mozLz4", "SQLite format", "\x1f\ufffd")

_Cell = tuple[int, str]
"""A line number, or 0, and what is written there."""


def parse_seed(text: str) -> str:
    """A URL with no scheme is taken as https, or as http if it names a port, an address or localhost."""
    typed = text.strip()
    if bare := _BARE.match(typed):
        typed = f"{'http' if bare['port'] or bare['local'] else 'https'}://{typed}"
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
    try:
        text, _ = webencodings.decode(path.read_bytes(), "utf-8")
    except OSError as error:
        raise InputError(f"Cannot read the seeds file {path}: {error.strerror}.") from error
    if text.startswith(_PACKED):
        raise InputError(f"The seeds file {path} is not text. Export a spreadsheet as CSV, and bookmarks as HTML.")
    text = "\n".join(text.splitlines())
    seeds = []
    for number, cell in _bookmarks(text) or _column(text, path) or _list(text):
        try:
            seeds.append(parse_seed(_checked(cell)))
        except InputError as error:
            raise InputError(f"{path}{f', line {number}' if number else ''}: {error}") from None
    if not seeds:
        raise InputError(f"The seeds file {path} has no URLs. Add one on each line.")
    return seeds


def _checked(cell: str) -> str:
    if "\ufffd" in cell:
        raise InputError("The file is not UTF-8 text, so this URL cannot be read. Save it as UTF-8.")
    if " " in cell and _is_address(cell):
        raise InputError(f"{cell[:200]!r} has a space. Write it as %20, or put # before a remark.")
    return cell


def _is_url(cell: str) -> bool:
    return urls.is_web(cell[:8].lower())


def _is_address(cell: str) -> bool:
    return _is_url(cell) or bool(_BARE.match(cell))


def _bookmarks(text: str) -> list[_Cell]:
    """The web addresses in a browser's export, as HTML or as JSON. Bookmarklets and folders are passed over."""
    found: list[_Cell] = []
    if text.lstrip().startswith("<"):
        import turbohtml

        found = [(link.source_line or 0, link.attr("href") or "") for link in turbohtml.parse(text).select("a[href]")]
    elif text.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            found = [(0, url) for url in _json_urls(json.loads(text))]
    return [(number, url.strip().replace(" ", "%20")) for number, url in found if _is_url(url.strip())]


def _json_urls(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        value = [each for key, each in value.items() if key.lower() in _HEADINGS or not isinstance(each, str)]
    if isinstance(value, list):
        for each in value:
            yield from _json_urls(each)
    elif isinstance(value, str):
        yield value


def _list(text: str) -> list[_Cell]:
    """URLs line by line. Blank lines, # comments and a heading above the first URL are passed over."""
    cells = [
        (number, cell)
        for number, line in enumerate(text.split("\n"), 1)
        for part in _SEPARATOR.split(_COMMENT.sub("", line))
        if (cell := part.strip(_WRAPPING))
    ]
    first = next((number for number, cell in cells if _is_address(cell) or re.search(r":[\d/]", cell)), 0)
    return [(number, cell) for number, cell in cells if number >= first]


def _column(text: str, path: Path) -> list[_Cell]:
    """The column of seeds, if the text is a table with other columns beside it."""
    for delimiter in filter(text.__contains__, _DELIMITERS):
        rows = _rows(text, delimiter)
        first = next((at for at, (_, row) in enumerate(rows) if any(map(_is_address, row))), len(rows))
        header, body = rows[first - 1][1] if first else [], rows[first:]
        if body and _is_table(header, [row for _, row in body], delimiter, path):
            at = _seed_column(header, [row for _, row in body], path)
            return [(number, row[at]) for number, row in body if row[at:] and row[at] and row != header]
    return []


def _rows(text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip(_WRAPPING) for cell in row]) for row in reader]
    except csv.Error:
        return []
    return [(number, row) for number, row in rows if any(row) and not row[0].startswith("#")]


def _is_table(header: list[str], rows: list[list[str]], delimiter: str, path: Path) -> bool:
    """Commas, semicolons and bars stand in URLs too, so it takes more than their presence."""
    others = [cell for row in rows for cell in row if cell and not _is_address(cell) and not cell.startswith("#")]
    if len(header) > 1 and (delimiter == "\t" or 2 * sum(len(row) > 1 for row in rows) > len(rows)):
        return True
    if not others or delimiter == "\t":
        return bool(others)
    if any(len(row) == 1 for row in rows) or (len(header) == 1 and header[0].lower() in _HEADINGS):
        return False
    could_be_urls = all(_is_address(row[0]) and "/" in row[0][8:] and row[0][-1] != "/" for row in rows)
    if path.suffix.lower() == ".csv" or not could_be_urls:
        return True
    if len(rows) > 1 and all(map(_NUMBER.fullmatch, others)):
        raise InputError(
            f"In {path}, the numbers after {delimiter!r} may be another column or part of the URLs. "
            f"Add a first line that says which: `url{delimiter}number` or just `url`."
        )
    return False


def _seed_column(header: list[str], rows: list[list[str]], path: Path) -> int:
    """The one with a heading such as `url`, or else the only one with URLs. A title may be "Node.js"."""
    addresses = Counter(at for row in rows for at, cell in enumerate(row) if _is_address(cell))
    for heading in _HEADINGS:
        for at, name in enumerate(header):
            if name.lower() in (heading, f"{heading}s") and addresses[at]:
                return at
    counts = Counter(at for row in rows for at, cell in enumerate(row) if _is_url(cell)) or addresses
    columns = sorted(at for at, count in counts.items() if 2 * count > max(counts.values()))
    if len(columns) > 1:
        numbers = " and ".join(str(at + 1) for at in columns)
        raise InputError(f"{path} has URLs in columns {numbers}. Give the column of seeds the heading `url`.")
    return columns[0]
