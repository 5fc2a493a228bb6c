"""A generated web of bookshops on loopback, as large as asked for: each page is made from its number.

Page n lives on host n mod `hosts` and links to `fanout` others. In a web far larger than the crawl they are all
new, so the queue grows steadily. Every page has navigation, a search form and prose; every other one sells a book.
"""

import asyncio
import random
import threading
import time
from collections import Counter
from typing import cast

from stdnum import ean

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstv" for vowel in "aeiou"]
_WORDS = ["".join(random.Random(number).choices(_SYLLABLES, k=2 + number % 3)) for number in range(5000)]
_BOOKISH = ["novel", "author", "paperback", "publisher", "fiction", "reader", "chapter", "book"]
_SECTIONS = ["Fiction", "Poetry", "History", "Science", "Travel", "Children", "Offers", "About", "Help", "Contact"]
_FORM = """<form action="/search"><label>Title <input name="t"></label> <label>Author <input name="a"></label>
<label>ISBN <input name="i"></label> <button>Search</button></form>"""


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
        body = self._page(number).encode()
        return b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)

    def _page(self, number: int) -> str:
        chance, home = random.Random(number), number % len(self._hosts)
        sells = number.bit_count() % 2  # Not its parity, or half of the hosts would sell nothing.
        sections = range(home, self.pages, len(self._hosts))
        menu = "".join(f'<li><a href="{self.url(n)}">{name}</a>' for n, name in zip(sections, _SECTIONS, strict=False))
        children = ((number * self.fanout + place) % self.pages for place in range(1, self.fanout + 1))
        links = "".join(f'<p>See <a href="{self.url(child)}">{_title(child)}</a>.' for child in children)
        prose = " ".join(chance.choices(_WORDS, k=400) + chance.choices(_BOOKISH, k=12 * sells))
        return (
            f'<!doctype html><html lang="en"><title>{_title(number)} | Shop {home}</title><nav><ul>{menu}</ul></nav>'
            f"{_FORM}<main><h1>{_title(number)}</h1>{_offer(number) if sells else ''}<p>{prose}{links}</main>"
        )


def _title(number: int) -> str:
    return " ".join(_WORDS[(number * step + number // 4999) % 4999] for step in (7, 113, 1009)).title()


def _offer(number: int) -> str:
    digits = f"978{number // 3:09}"
    rows = {
        "Author": _title(number // 5 + 1).rpartition(" ")[0],
        "ISBN": digits + ean.calc_check_digit(digits),
        "Publisher": f"{_WORDS[number % 40].title()} Press",
        "Price": f"${5 + number % 30}.99",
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
