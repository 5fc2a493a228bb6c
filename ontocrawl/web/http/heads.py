"""Parses the head of an HTTP response as leniently as curl and browsers do."""

import math
import re

MAX_HEAD_BYTES = 300 * 1024
"""For the status line and all headers together, as in curl."""
_FOLD = re.compile(rb"\r?\n[ \t]+")
_FIELD = re.compile(rb"^([\w!#$%&'*+.^`|~-]+)[ \t]*:[ \t]*([^\r\n]*)", re.MULTILINE)


def split_head(head: bytes) -> tuple[bytes, list[tuple[bytes, bytes]]]:
    """The status line and the headers of a response. A line that is no header is left out."""
    status, _, rest = head.partition(b"\n")
    return status.rstrip(), [(name, value.rstrip()) for name, value in _FIELD.findall(_FOLD.sub(b" ", rest))]


def mend_head(head: bytes) -> tuple[bytes, float]:
    """A head that aiohttp accepts, and the length of the body if it is stated (RFC 9112, 6.3).

    Lengths that disagree are left in, so that the response is refused.
    """
    status, fields = split_head(head)
    lines, lengths, is_chunked = [status], set(), False
    for name, value in fields:
        if (known := name.lower()) == b"content-length":
            lengths |= {length.strip() for length in value.split(b",")}
        elif known == b"transfer-encoding":
            is_chunked |= b"chunked" in value.lower()
        else:
            lines.append(name + b": " + value)
    lines += [b"Transfer-Encoding: chunked"] if is_chunked else [b"Content-Length: " + each for each in lengths]
    stated = b"" if is_chunked else b",".join(lengths)
    return b"\r\n".join([*lines, b"", b""]), float(stated) if stated.isdigit() else math.inf
