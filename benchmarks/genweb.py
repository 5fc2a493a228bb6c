"""A web of bookshops as large as is asked for, on loopback or as an archive. Each page is made from its number.

Page n lives on host n mod `hosts` and links to `fanout` others. In a web far larger than the crawl they are all
new, so the queue grows steadily. Every page has navigation, a search form and prose. Every other one sells a book of
the generated catalogue, and some of the rest list several.
"""

import asyncio
import random
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import cast

from catalogue import FORMS, Book, card, generate

from ontocrawl.web.archive.archive import Archive
from ontocrawl.web.messages import Response, timestamp

_BOOKS = generate(15_000, seed=0)
_WORDS = sorted({word for book in _BOOKS for word in book["title"].lower().split()})
_PAGES_A_SITE = 200
_BOOKISH = ["novel", "author", "paperback", "publisher", "fiction", "reader", "chapter", "book"]
_SECTIONS = ["Fiction", "Poetry", "History", "Science", "Travel", "Children", "Offers", "About", "Help", "Contact"]
_FORM = f'<form action="/search">{FORMS["fielded"]}<button>Search</button></form>'


class GeneratedWeb:
    """A running server. `hits` counts the requests for each page, and `times` has the moment of each."""

    def __init__(self, pages: int, hosts: int, *, fanout: int = 10, latency: float = 0.0) -> None:
        self.pages, self.fanout, self.latency = pages, fanout, latency
        self.hits: Counter[int] = Counter()
        self.times: list[float] = []
        self._hosts = [f"127.3.{number // 250}.{number % 250 + 1}" for number in range(hosts)]
        loop = asyncio.new_event_loop()
        first = loop.run_until_complete(loop.create_server(lambda: _Connection(self), self._hosts[0], 0))
        self._port = first.sockets[0].getsockname()[1]
        if hosts > 1:
            loop.run_until_complete(loop.create_server(lambda: _Connection(self), self._hosts[1:], self._port))
        threading.Thread(target=loop.run_forever, daemon=True).start()

    def url(self, number: int) -> str:
        return f"http://{self._hosts[number % len(self._hosts)]}:{self._port}/item/{number}"

    def answer(self, target: str) -> bytes:
        if not target.startswith("/item/"):
            return b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"
        number = int(target.removeprefix("/item/"))
        self.hits[number] += 1
        self.times.append(time.monotonic())
        body = _page(number, self.pages, len(self._hosts), self.fanout, self.url).encode()
        return b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)


def write_web(folder: Path, pages: int) -> None:
    """The same web as an archive. Its sites take turns, as in a crawl, at ten pages a second."""
    hosts, start = max(1, pages // _PAGES_A_SITE), datetime(2026, 1, 1, tzinfo=UTC)

    def url(number: int) -> str:
        return f"https://shop{number % hosts}.test/item/{number}"

    with closing(Archive(folder)) as archive:
        for number in range(pages):
            body, when = (
                _page(number, pages, hosts, 10, url).encode(),
                timestamp(start + timedelta(seconds=number / 10)),
            )
            archive.append(Response(url(number), 200, (("Content-Type", "text/html"),), body, fetched_at=when))


def _page(number: int, pages: int, hosts: int, fanout: int, url: Callable[[int], str]) -> str:
    chance, home = random.Random(number), number % hosts
    sells = number.bit_count() % 2  # Not its parity, or half of the hosts would sell nothing.
    sections = zip(range(home, pages, hosts), _SECTIONS, strict=False)
    menu = "".join(f'<li><a href="{url(each)}">{name}</a>' for each, name in sections)
    children = [(number * fanout + place) % pages for place in range(1, fanout + 1)]
    if not sells and chance.random() < 0.15:
        links = f"<ul>{''.join(_card(_book(child), url(child)) for child in children)}</ul>"
    else:
        links = "".join(f'<p>See <a href="{url(child)}">{_book(child)["title"]}</a>.' for child in children)
    book, prose = _book(number), " ".join(chance.choices(_WORDS, k=400) + chance.choices(_BOOKISH, k=12 * sells))
    return (
        f'<!doctype html><html lang="en"><title>{book["title"]} | Shop {home}</title><nav><ul>{menu}</ul></nav>'
        f"{_FORM}<main><h1>{book['title']}</h1>{_offer(book) if sells else ''}<p>{prose}{links}</main>"
    )


def _book(number: int) -> Book:
    """Three pages in a row have the same book, so that several shops sell it."""
    return _BOOKS[number // 3 % len(_BOOKS)]


def _card(book: Book, url: str) -> str:
    return card(book).replace(f"/book/{book['isbn']}", url)


def _offer(book: Book) -> str:
    rows = {
        "Author": book["author"],
        "ISBN": book["isbn"],
        "Publisher": book["publisher"],
        "Price": f"${book['price']}",
    }
    return "<table>" + "".join(f"<tr><th>{name}<td>{value}" for name, value in rows.items()) + "</table>"


class _Connection(asyncio.Protocol):
    def __init__(self, web: GeneratedWeb) -> None:
        self._web, self._pending = web, b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        *requests, self._pending = (self._pending + data).split(b"\r\n\r\n")
        for request in requests:
            reply = self._web.answer(request.split(b" ", 2)[1].decode("latin-1"))
            asyncio.get_running_loop().call_later(self._web.latency, self._transport.write, reply)
