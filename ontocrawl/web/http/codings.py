"""Undoes a body's Content-Encoding, for fetched and ingested responses alike. No bomb is ever inflated."""

import sys
import zlib
from collections.abc import Callable

import brotli

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

__all__ = ["ACCEPTED", "GZIP_MAGIC", "ZSTD_MAGIC", "CodingError", "decode", "zstd"]

ACCEPTED = "gzip, deflate, br, zstd"
_MAX_CODINGS = 5
_MAX_MEMBERS = 1024
GZIP_MAGIC = b"\x1f\x8b"
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


class CodingError(Exception):
    """The body is not in the coding that its header names."""


def decode(body: bytes, content_encoding: str, limit: int) -> bytes:
    """The body, or more than `limit` bytes of it if it is longer. A stream that was cut short gives what it holds.

    As in browsers, a name that is no coding, such as `none` or `UTF-8`, changes nothing.
    """
    names = [name for part in content_encoding.lower().split(",") if (name := part.strip()) in _DECODERS]
    if len(names) > _MAX_CODINGS:
        raise CodingError
    try:
        for name in reversed(names):
            body = body and _DECODERS[name](body, limit + 1)
            if len(body) > limit:
                break
    except (zlib.error, brotli.error, zstd.ZstdError) as error:
        raise CodingError from error
    return body


def _gzip(data: bytes, most: int) -> bytes:
    return _members(data, most, lambda: zlib.decompressobj(wbits=31), GZIP_MAGIC)


def _zstd(data: bytes, most: int) -> bytes:
    return _members(data, most, zstd.ZstdDecompressor, ZSTD_MAGIC)


def _members(
    data: bytes, most: int, begin: "Callable[[], zlib._Decompress | zstd.ZstdDecompressor]", magic: bytes
) -> bytes:
    """Both formats allow several streams in a row. Anything else after the first is padding."""
    body = bytearray()
    for _ in range(_MAX_MEMBERS):
        member = begin()
        body += member.decompress(data, most - len(body))
        data = member.unused_data
        if len(body) >= most or not data.startswith(magic):
            return bytes(body)
    raise CodingError


def _deflate(data: bytes, most: int) -> bytes:
    """Many servers leave out the zlib wrapper that the name calls for."""
    is_wrapped = data[0] & 0xF == zlib.DEFLATED
    return zlib.decompressobj(zlib.MAX_WBITS if is_wrapped else -zlib.MAX_WBITS).decompress(data, most)


def _brotli(data: bytes, most: int) -> bytes:
    body: bytes = brotli.Decompressor().process(data, output_buffer_limit=most)
    return body


_DECODERS = {"gzip": _gzip, "x-gzip": _gzip, "deflate": _deflate, "br": _brotli, "zstd": _zstd}
