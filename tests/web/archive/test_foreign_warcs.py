import gzip
import io
import random
import zipfile
from collections import Counter
from contextlib import suppress

import brotli
import pytest

from ontocrawl.errors import InputError
from ontocrawl.web.archive.files import FileReader
from ontocrawl.web.http.codings import zstd
from ontocrawl.web.messages import Response


def record(body, header="X-Note: none", status="200 OK", **fields):
    block = f"HTTP/1.1 {status}\r\nContent-Type: text/html\r\n{header}\r\n\r\n".encode("latin-1") + body
    fields = {"Type": "response", "Date": "2020-01-01T00:00:00Z", "Target_URI": "http://a.example/"} | fields
    head = "".join(f"WARC-{name.replace('_', '-')}: {value}\r\n" for name, value in fields.items())
    return f"WARC/1.0\r\n{head}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


@pytest.fixture
def responses(tmp_path):
    def read(data, dropped=None, stored=(), name="pages.warc"):
        (path := tmp_path / name).write_bytes(data)
        reader = FileReader(2**20, Counter() if dropped is None else dropped, lambda url: None)
        yield from reader.read(path)
        yield from reader.revisits(stored)

    return read


@pytest.fixture
def bodies(responses):
    return lambda *arguments, **options: (response.body for response in responses(*arguments, **options))


def zipped(**members):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as package:
        for name, data in members.items():
            package.writestr(f"archive/data.{name}", data)
    return out.getvalue()


def with_dictionary(data, pack=bytes):
    dictionary = zstd.train_dict([record(b"page %d" % number) for number in range(200)], 1024)
    content = pack(dictionary.dict_content)
    return (
        b"\x5d\x2a\x4d\x18" + len(content).to_bytes(4, "little") + content + zstd.compress(data, zstd_dict=dictionary)
    )


@pytest.mark.parametrize(
    "packed",
    [
        gzip.compress,
        zstd.compress,
        with_dictionary,
        lambda data: with_dictionary(data, zstd.compress),
        lambda data: zipped(warc=gzip.compress(data), json=b"{}"),
        lambda data: zipped(wacz=zipped(warc=data)),
    ],
)
def test_a_file_is_unpacked_whatever_its_name(bodies, packed):
    assert list(bodies(packed(record(b"one") + record(b"two")), name="download")) == [b"one", b"two"]


@pytest.mark.parametrize("data", [zipped(json=b"{}"), zipped(warc=record(b"one"))[:-30]])
def test_a_wacz_file_that_is_torn_or_has_no_warc_is_an_error(bodies, data):
    with pytest.raises(InputError, match="not a whole WACZ file"):
        list(bodies(data, name="pages.wacz"))


@pytest.mark.parametrize("saved", [bytes, gzip.compress, zstd.compress])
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
        record(zstd.compress(b"<p>d"), "Content-Encoding: zstd"),
        record(brotli.compress(b"<p>e"), "Content-Encoding: br"),
        record(b"<p>f", "Content-Encoding: br"),
        record(b"\x00\x01noise", "Content-Encoding: gzip"),
        record(b"text", Type="conversion"),
    ]
    assert b"".join(bodies(b"".join(records), dropped := Counter())) == b"<p>a<p>b<p>c<p>d<p>e<p>f"
    assert dropped == {"unknown-encoding": 1, "not-a-page": 1}


@pytest.mark.parametrize("cut", [{"Truncated": "length"}, {"header": "Content-Length: 999"}])
def test_a_truncated_capture_is_marked_and_keeps_no_half_value(responses, cut):
    (page,) = responses(record("<h1>Emma</h1><p>£<b>12</b>.9".encode(), **cut))
    assert (page.truncated, page.body) == (True, b"<h1>Emma</h1>")


def test_a_revisit_takes_the_body_of_its_original_wherever_that_is(responses):
    def revisit(path, **fields):
        return record(b"", Type="revisit", Truncated="length", Target_URI=f"http://a.example/{path}", **fields)

    records = [
        revisit("digest", Payload_Digest="sha1:ONE"),
        record(gzip.compress(b"one"), "Content-Encoding: gzip", Payload_Digest="sha1:ONE", Record_ID="<urn:1>"),
        revisit("id", Refers_To="<urn:1>"),
        revisit("date", Refers_To_Target_URI="http://a.example/", Refers_To_Date="2020-01-01T00:00:00Z"),
        revisit("stored", Payload_Digest="sha1:VV4C5TNMO4H4N242MLSE7EEHH64X7MTL"),
        revisit("lost", Payload_Digest="sha1:LOST"),
    ]
    found = responses(b"".join(records), dropped := Counter(), [Response("http://b.example/", 200, body=b"two")])
    assert {page.url[17:]: page.body for page in found if not page.truncated} == {
        **dict.fromkeys(["", "digest", "id", "date"], b"one"),
        "stored": b"two",
    }
    assert dropped == {"revisit-without-original": 1}


def test_a_location_keeps_its_bytes(responses):
    (moved,) = responses(record(b"", "Location: /café", "301 Moved"))
    assert moved.location == "/caf%E9"
