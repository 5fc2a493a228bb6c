import gzip
import tempfile
from dataclasses import replace
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st
from warcio.archiveiterator import ArchiveIterator

from ontocrawl.web.archive.archive import Archive
from ontocrawl.web.messages import Response

PAGES = [Response(f"http://a.example/{n}", 200, (("Content-Type", "text/html"),), b"<p>%d" % n * 50) for n in range(3)]


def archive_of(folder, responses):
    archive = Archive(Path(folder))
    ends = [archive.append(response) for response in responses]
    archive.close()
    return archive, ends


@given(st.binary(), st.text(), st.text(), st.sampled_from([200, 404, 999]))
def test_what_a_server_sent_comes_back_and_forges_no_other_field(body, detail, header, status):
    sent = Response(
        "http://a.example/", status, (("X-Note", header),), body, detail=detail, rendered=True, truncated=True
    )
    with tempfile.TemporaryDirectory() as folder:
        (kept,) = archive_of(folder, [sent])[0]
    assert replace(kept, headers=()) == replace(sent, headers=())
    assert [name for name, _ in kept.headers] == ["X-Note", "Content-Length"]


def test_other_programs_can_read_it_and_find_no_cookies(tmp_path):
    private = replace(PAGES[0], headers=(("Set-Cookie", "session=secret"), ("Content-Encoding", "gzip")))
    archive_of(tmp_path, [private, Response("http://b.example/", problem="timeout")])
    (path,) = tmp_path.iterdir()
    with path.open("rb") as file:
        records = [(record.rec_type, record.content_stream().read()) for record in ArchiveIterator(file)]
    assert records == [("response", private.body), ("metadata", b"")]
    assert b"secret" not in gzip.decompress(path.read_bytes())


def test_a_password_in_a_redirect_is_not_kept(tmp_path):
    target = "https://me:p@ss@b.example/in?to=a@b.example"
    moved = Response("http://a.example/", 302, (("Location", target),), f'<a href="{target}">Moved</a>'.encode())
    (kept,) = archive_of(tmp_path, [moved])[0]
    assert kept.location == "https://b.example/in?to=a@b.example" and b"me:p" not in kept.body


def test_reading_starts_at_any_position(tmp_path):
    archive, ends = archive_of(tmp_path, PAGES[:2])
    archive_of(tmp_path, PAGES[2:])
    assert [each.response.url for each in archive.read(ends[0])] == [page.url for page in PAGES[1:]]


@given(st.data())
def test_damage_costs_only_the_record_that_it_hit(data):
    with tempfile.TemporaryDirectory() as folder:
        archive, ends = archive_of(folder, PAGES)
        (path,) = Path(folder).iterdir()
        whole = path.read_bytes()
        cut = ends[0].offset + data.draw(st.integers(1, 100))
        path.write_bytes(whole[:cut] + data.draw(st.binary(max_size=20)) + whole[ends[1].offset :] + whole[:30])
        assert [response.url for response in archive] == [PAGES[0].url, PAGES[2].url]
        assert archive.damaged >= 2
