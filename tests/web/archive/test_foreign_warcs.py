import gzip
import random
from collections import Counter
from contextlib import suppress

import pytest

from ontocrawl.errors import InputError
from ontocrawl.web.archive.foreign_warcs import read_warc


def record(body, header="X-Note: none"):
    block = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n{header}\r\n\r\n".encode() + body
    head = (
        "WARC/1.0\r\nWARC-Type: response\r\nWARC-Date: 2020-01-01T00:00:00Z\r\nWARC-Target-URI: http://a.example/\r\n"
    )
    return f"{head}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


@pytest.fixture
def bodies(tmp_path):
    def read(data, dropped=None):
        (path := tmp_path / "pages.warc").write_bytes(data)
        return (response.body for response in read_warc(path, 2**20, Counter() if dropped is None else dropped))

    return read


def test_a_file_that_was_zipped_whole_is_read_whole(bodies):
    assert list(bodies(gzip.compress(record(b"one") + record(b"two") + record(b"three")))) == [b"one", b"two", b"three"]


@pytest.mark.parametrize("saved", [bytes, gzip.compress])
def test_a_tear_anywhere_in_a_record_costs_only_that_record(bodies, saved):
    whole, torn = saved(record(b"one")), saved(record(b"two"))
    for cut in range(2, len(torn)):
        found = []
        with suppress(InputError):
            found += bodies(whole + torn[:cut])
        assert found in ([b"one"], [b"one", b"two"])


def test_damage_in_the_middle_is_an_error_rather_than_the_end(bodies):
    damaged = bytearray(gzip.compress(record(random.Random(1).randbytes(40_000))))
    damaged[30_000] ^= 1
    found = bodies(gzip.compress(record(b"one")) + damaged + gzip.compress(record(b"three")))
    assert next(found) == b"one"
    with pytest.raises(InputError, match="is not a whole WARC file"):
        next(found)


def test_a_body_is_decoded_or_counted_but_never_kept_as_noise(bodies):
    records = [
        record(b"4\r\n<p>a\r\n0\r\n\r\n", "transfer-encoding: Chunked"),
        record(gzip.compress(b"<p>b"), "Content-Encoding: gzip"),
        record(b"<p>c", "Content-Encoding: zstd"),
        record(b"\x28\xb5\x2f\xfd\x20\x04\x21\x00\x00<p>d", "Content-Encoding: zstd"),
    ]
    assert list(bodies(b"".join(records), dropped := Counter())) == [b"<p>a", b"<p>b", b"<p>c"]
    assert dropped == {"unknown-encoding": 1}
