"""aiohttp's connections, made to read the slightly wrong responses that curl and browsers read."""

import asyncio
import math
import re
from functools import partial
from typing import Any
from weakref import WeakSet

import aiohttp
from aiohttp.client_proto import ResponseHandler
from aiohttp.connector import Connection
from aiohttp.http import HttpProcessingError

from ontocrawl.web.http.heads import MAX_HEAD_BYTES, mend_head

_DNS_SECONDS = 300
_VERSION = b"HTTP/"
_END_OF_HEAD = re.compile(rb"\n\r?\n")
_INTERIM = re.compile(rb"\S+ 1(?!01)")


class _MendingHandler(ResponseHandler):
    """Mends each head before aiohttp's parser sees it, and holds back whatever follows the stated length."""

    _head: bytearray | None = None
    _remaining = math.inf

    def set_response_params(self, **options: Any) -> None:
        self._head, self._remaining = bytearray(), math.inf
        super().set_response_params(**options)

    def data_received(self, data: bytes) -> None:
        while data and self._head is not None:
            data = self._read_head(self._head, data)
        if len(data) > self._remaining:
            data = data[: int(self._remaining)]
            self.force_close()
        self._remaining -= len(data)
        super().data_received(data)

    def set_exception(self, *arguments: Any, **options: Any) -> None:
        """aiohttp leaves the reader of a body waiting when a chunk is malformed."""
        if self._payload is not None and not self._payload.is_eof():
            self._payload.set_exception(aiohttp.ClientPayloadError())
        super().set_exception(*arguments, **options)

    def _read_head(self, head: bytearray, data: bytes) -> bytes:
        """Returns what follows the head, once that is whole."""
        head += data
        end = _END_OF_HEAD.search(head, max(0, len(head) - len(data) - 2), MAX_HEAD_BYTES)
        if not _VERSION.startswith(head[: len(_VERSION)]):
            self._head = None
            return bytes(head)
        if not end:
            if len(head) > MAX_HEAD_BYTES:
                self.set_exception(HttpProcessingError())
                self.close()
            return b""
        mended, length = mend_head(bytes(head[: end.start()]))
        self._head, self._remaining = (bytearray(), math.inf) if _INTERIM.match(mended) else (None, length)
        super().data_received(mended)
        return bytes(head[end.end() :])


class Connector(aiohttp.TCPConnector):
    """A pool that never reuses a connection with bytes left over, which aiohttp would take for the next response."""

    def __init__(self, resolver: aiohttp.abc.AbstractResolver) -> None:
        # Connections are counted by the client, so that waiting for one uses none of the deadline.
        super().__init__(resolver=resolver, ttl_dns_cache=_DNS_SECONDS, limit=0)
        handler: type[ResponseHandler] = _MendingHandler
        self._factory = partial(handler, loop=asyncio.get_running_loop())
        self._used: WeakSet[object] = WeakSet()

    async def connect(self, *arguments: Any, **options: Any) -> Connection:
        while True:
            connection = await super().connect(*arguments, **options)
            assert connection.protocol is not None
            if connection.protocol not in self._used or not connection.protocol.should_close:
                self._used.add(connection.protocol)
                return connection
            connection.close()
