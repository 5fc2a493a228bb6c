"""calibre-debug calibre-library.py: makes $STATE/library from $BOOKS, each book with a tiny text file to download."""

import io
import json
import os
from pathlib import Path

from calibre.db.legacy import LibraryDatabase
from calibre.ebooks.metadata.book.base import Metadata
from calibre.utils.date import parse_only_date

db = LibraryDatabase(os.environ["STATE"] + "/library").new_api
db.backend.execute("PRAGMA synchronous=OFF")
for i, b in enumerate(map(json.loads, Path(os.environ["BOOKS"]).read_bytes().splitlines())):
    m = Metadata(b["title"], b["author"])
    m.isbn, m.publisher, m.pubdate, m.languages, m.tags = (
        b["isbn"],
        b["publisher"],
        parse_only_date(b["datePublished"]),
        ["eng"],
        [("Fiction", "Non-Fiction", "Children")[i % 3]],
    )
    db.add_books([(m, {"TXT": io.BytesIO(b"Sample text.\n")})], run_hooks=False)
