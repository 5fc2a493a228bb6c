"""`export text`: each page's main text from the archive, as rows or as a folder of Markdown files."""

import json
import re
from collections.abc import Container, Iterator
from functools import partial
from hashlib import blake2b
from pathlib import Path
from urllib.parse import unquote

from ontocrawl.errors import InputError
from ontocrawl.extraction.page import Page
from ontocrawl.fulltext.documents import map_pages
from ontocrawl.fulltext.main_text import MainText
from ontocrawl.rdf import printable
from ontocrawl.store.files.output import replacing
from ontocrawl.store.graph import Row
from ontocrawl.store.reader import StoreReader
from ontocrawl.web import urls

COLUMNS = ("page", "title", "text", "language", "relevance", "fetched")
_MAX_NAME_BYTES = 80


def text_rows(reader: StoreReader, only: Container[str] | None = None, *, markdown: bool = False) -> Iterator[Row]:
    """One row for each page that has text, in the order of their URLs."""
    known = {row["page"]: row for row in reader.graph.select("text/pages") if only is None or row["page"] in only}
    for url, row in map_pages(partial(_row, markdown=markdown), reader, sorted(known)):
        if row["text"]:
            yield row | {"relevance": known[url]["relevance"]}


def _row(page: Page, *, markdown: bool) -> tuple[str, Row]:
    return page.url, {
        "page": page.response.spelling or page.url,
        "title": page.title,
        "text": page_text(page, markdown=markdown),
        "language": page.language or None,
        "relevance": None,
        "fetched": page.response.fetched_at,
    }


def page_text(page: Page, *, markdown: bool = False) -> str:
    """The main text of a page. For a plain-text file, that is all of it."""
    if not page.is_html:
        return page.document.text.strip()
    main = MainText(page.document)
    return main.markdown(page.base) if markdown else main.plain()


def write_markdown(reader: StoreReader, only: Container[str] | None, folder: Path) -> None:
    """A folder for each site and a file for each page. A page always gets the same name, and only such files change."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Markdown is written as a folder, with a file for each page.")
    for row in text_rows(reader, only, markdown=True):
        path = folder / _file_name(urls.resolve(row["page"]) or "")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot make the folder {path.parent}: {error.strerror}.") from error
        # A JSON string is a YAML string too.
        fields = (
            f"{name}: {json.dumps(row[name], ensure_ascii=False, default=float)}\n"
            for name in COLUMNS
            if name != "text"
        )
        with replacing(path) as out:
            out.write(printable(f"---\n{''.join(fields)}---\n\n{row['text']}\n").encode(errors="replace"))


def _file_name(url: str) -> Path:
    """A safe path for a page's file. The digest keeps apart URLs that have the same letters and digits."""
    stem = "-".join(re.findall(r"[^\W_]+", re.sub(r"\.html?$", "", unquote(urls.target(url))))) or "index"
    short = stem.encode()[-_MAX_NAME_BYTES:].decode(errors="ignore").lstrip("-")
    site = re.sub(r"[^\w.-]+", "_", urls.site(url)).strip(".")[:200] or "site"
    return Path(site, f"{short}-{blake2b(url.encode(), digest_size=5).hexdigest()}.md")
