"""Read every sitemap under a folder: `sitemaps.py FOLDER`.

The samples come with no expected output, so each is compared with Scrapy's reader.
"""

import gzip
import sys
from pathlib import Path

from scrapy.utils.sitemap import Sitemap

from ontocrawl.web.messages import Response
from ontocrawl.web.sitemaps import read_sitemap
from ontocrawl.web.urls import resolve


def scrapy_urls(body: bytes) -> set[str | None]:
    try:
        entries = list(Sitemap(gzip.decompress(body) if body.startswith(b"\x1f\x8b") else body))
    except Exception:  # It reads XML only, and fails in several ways on the rest.
        return set()
    return {resolve(url) for entry in entries for url in [entry["loc"], *entry.get("alternate", [])]}


def main() -> None:
    files = [file for file in sorted(Path(sys.argv[1]).rglob("*.*")) if file.name != "SOURCE.txt"]
    read = peer_read = missed = 0
    for file in files:
        found = read_sitemap(Response("http://sitemaps.example/", 200, body=file.read_bytes()))
        ours, theirs = {*found.pages, *found.sitemaps}, scrapy_urls(file.read_bytes())
        print(f"{file.name:42} {len(ours):3} URLs, Scrapy {len(theirs):3}", found.dropped or "")
        read, peer_read, missed = read + bool(ours), peer_read + bool(theirs), missed + len(theirs - ours)
    print(f"{read} of {len(files)} files gave URLs (Scrapy: {peer_read}); {missed} of Scrapy's URLs were missed")


if __name__ == "__main__":
    main()
