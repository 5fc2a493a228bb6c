"""Real HTTP servers on loopback, for tests.

with serve({"/": "<a href=/next>next</a>", "/next": Reply("gone", status=404)}) as site:
    crawl(site.url("/"))
    assert site.paths == ["/robots.txt", "/", "/next"]
"""

import contextlib
import ssl
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socket import socket
from socketserver import TCPServer
from urllib.parse import parse_qsl


@dataclass(frozen=True)
class Seen:
    """A request as the server received it."""

    method: str
    path: str
    headers: Message
    body: bytes
    at: float
    connection: socket

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(self.path.partition("?")[2], keep_blank_values=True))


@dataclass(frozen=True)
class Reply:
    body: str | bytes = b""
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)
    type: str = "text/html; charset=utf-8"


@dataclass(frozen=True)
class Raw:
    """Bytes to write as they are, chunk by chunk, before hanging up. For servers that misbehave."""

    chunks: Iterable[bytes] = ()


Answer = str | bytes | Reply | Raw | None
Route = Answer | Callable[[Seen], Answer]


def redirect(location: str, status: int = 302) -> Reply:
    return Reply(status=status, headers={"Location": location})


def in_turn(*answers: Answer) -> Route:
    """A route that gives each answer once, then keeps to the last."""
    remaining = iter(answers)
    return lambda seen: next(remaining, answers[-1])


class Site(ThreadingHTTPServer):
    """`routes` may be changed while it runs. A path is looked up with its query, then without, then as `*`."""

    request_queue_size = 256

    def __init__(self, routes: Mapping[str, Route], host: str, tls: ssl.SSLContext | None) -> None:
        super().__init__((host, 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.routes = dict(routes)
        self.requests: list[Seen] = []
        self.host, self.port = host, self.server_address[1]
        self._scheme = "https" if tls else "http"

    def url(self, path: str = "/", host: str = "") -> str:
        return f"{self._scheme}://{host or self.host}:{self.port}{path}"

    @property
    def paths(self) -> list[str]:
        return [seen.path for seen in self.requests]

    def answer(self, seen: Seen) -> Reply | Raw:
        self.requests.append(seen)
        keys = (seen.path, seen.path.partition("?")[0], "*")
        route = next((self.routes[key] for key in keys if key in self.routes), None)
        answer = route(seen) if callable(route) else route
        if answer is None:
            return Reply("Not found", status=404)
        return Reply(answer) if isinstance(answer, str | bytes) else answer

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer's own would ask DNS for this machine's name.

    def handle_error(self, request, client_address) -> None:
        if not isinstance(sys.exception(), OSError):  # Clients that hang up are part of the tests.
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.requestline.split()[1]
        answer = self.server.answer(Seen(self.command, path, self.headers, body, time.monotonic(), self.connection))
        if isinstance(answer, Raw):
            self.close_connection = True
            self.wfile.writelines(answer.chunks)
        else:
            self._send(answer)

    do_HEAD = do_POST = do_PUT = do_DELETE = do_OPTIONS = do_CONNECT = do_GET

    def _send(self, reply: Reply) -> None:
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response_only(reply.status)
        for name, value in {"Content-Type": reply.type, "Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, format, *args) -> None:
        """Tests read `Site.requests` instead."""


@contextlib.contextmanager
def serve(
    routes: Mapping[str, Route] | None = None, *, host: str = "127.0.0.1", tls: ssl.SSLContext | None = None
) -> Iterator[Site]:
    """Serve `routes` on a free port, in a thread. Any other path answers 404."""
    with Site(routes or {}, host, tls) as site:
        threading.Thread(target=site.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()
