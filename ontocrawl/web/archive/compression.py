"""Opens files that are compressed with gzip or Zstandard, whatever their names."""

import gzip
import zlib
from io import BufferedIOBase

from ontocrawl.web.http.codings import GZIP_MAGIC, ZSTD_MAGIC, zstd

DAMAGE = (gzip.BadGzipFile, zlib.error, zstd.ZstdError)
"""What reading a damaged file raises. One that merely ends too soon raises EOFError."""
_SKIPPABLE_FRAME = b"\x2a\x4d\x18"
_DICTIONARY_FRAME = b"\x5d" + _SKIPPABLE_FRAME
_MAX_DICTIONARY = 2**24


def unpacked(file: BufferedIOBase) -> BufferedIOBase:
    """The contents of a file from its start."""
    file.seek(0)
    magic = file.read(4)
    if magic == _DICTIONARY_FRAME:
        return zstd.ZstdFile(file, zstd_dict=_dictionary(file))
    file.seek(0)
    if magic == ZSTD_MAGIC or magic[1:] == _SKIPPABLE_FRAME:
        return zstd.ZstdFile(file)
    return gzip.GzipFile(fileobj=file) if magic.startswith(GZIP_MAGIC) else file


def _dictionary(file: BufferedIOBase) -> zstd.ZstdDict:
    """A .warc.zst file may open with the dictionary of its records, itself compressed or not (IIPC's warc-zstd)."""
    content = file.read(min(int.from_bytes(file.read(4), "little"), _MAX_DICTIONARY))
    if content.startswith(ZSTD_MAGIC):
        content = zstd.ZstdDecompressor().decompress(content, _MAX_DICTIONARY)
    try:
        return zstd.ZstdDict(content)
    except ValueError as error:
        raise zstd.ZstdError("its dictionary is damaged") from error
