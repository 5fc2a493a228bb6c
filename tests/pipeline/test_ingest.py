import codecs
import gzip
from io import BytesIO

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

import ontocrawl
from ontocrawl.errors import InputError
from tests.commands import export, select, timeless
from tests.crawl.pages import book, crawl, page
from tests.servers import serve


def write_warc(path, pages):
    """`pages` maps each URL to its content type and body."""
    with path.open("wb") as file:
        writer = WARCWriter(file, gzip=path.suffix == ".gz")
        for url, (kind, body) in pages.items():
            head = StatusAndHeaders("200 OK", [("Content-Type", kind)], protocol="HTTP/1.1")
            writer.write_record(writer.create_warc_record(url, "response", BytesIO(body), http_headers=head))
    return path


def pages_of(store):
    return [page for (page,) in select(store, "SELECT ?page { ?page a oc:Page }")]


def test_a_saved_page_takes_its_base_or_canonical_link_else_its_path(tmp_path):
    saved = {
        "a.html": '<base href="https://shop.example/a">',
        "b.HTM": '<base href="https://shop.example/"><link rel="Canonical" href="/b">',
        "c d.html": "",
        "e.html": '<base href="https://shop.example/a">',
    }
    (folder := tmp_path / "saved").mkdir()
    for name, head in saved.items():
        (folder / name).write_text(head + page("next"))
    ontocrawl.ingest(folder / "a.html", store=tmp_path / "store")
    ontocrawl.ingest([folder / "e.html", folder], store=tmp_path / "store")
    own = [(folder / name).as_uri() for name in ("c d.html", "e.html")]
    assert pages_of(tmp_path / "store") == [*own, "https://shop.example/a", "https://shop.example/b"]


def test_ingesting_a_crawls_archive_gives_its_graph_and_twice_changes_nothing(tmp_path):
    with serve({"/": page("/emma", "/missing"), "/emma": book()}) as site:
        crawl(site.url(), tmp_path / "crawled")
    ontocrawl.ingest(tmp_path / "crawled" / "archive", store=tmp_path / "ingested")
    again = ontocrawl.ingest(tmp_path / "crawled" / "archive", store=tmp_path / "ingested")
    assert again.dropped == {"already-stored": 3}
    assert timeless(tmp_path / "ingested") == timeless(tmp_path / "crawled")


def test_the_mark_outranks_the_header_which_outranks_the_meta_tag(tmp_path):
    title = "<meta charset=koi8-r><title>Émile</title>"
    pages = {
        "http://a.example/mark": ("text/html; charset=shift_jis", codecs.BOM_UTF8 + title.encode()),
        "http://a.example/header": ("text/html; Charset='Latin1'", title.encode("cp1252")),
        "http://a.example/meta": (
            "text/html; charset=nonsense",
            title.replace("koi8-r", "macintosh").encode("macroman"),
        ),
    }
    ontocrawl.ingest(write_warc(tmp_path / "pages.warc", pages), store=tmp_path / "store")
    assert select(tmp_path / "store", "SELECT ?title { ?page a oc:Page ; dcterms:title ?title }") == [("Émile",)] * 3


def test_a_url_that_is_no_iri_is_exported_as_it_was_fetched(tmp_path):
    url = "https://Shop.example:443/find?q[]=a|b"
    ontocrawl.ingest(write_warc(tmp_path / "p.warc.gz", {url: ("text/html", book().encode())}), store=tmp_path / "s")
    assert pages_of(tmp_path / "s") == ["https://shop.example/find?q%5B%5D=a%7Cb"]
    assert [export(what, tmp_path / "s")[0]["page"] for what in ("pages", "forms", "records")] == [url] * 3


@pytest.mark.parametrize("name", ["cut.warc", "cut.warc.gz"])
def test_a_torn_file_gives_its_whole_pages_and_says_so(tmp_path, name):
    noise = " ".join(str(number**3) for number in range(2000))
    warc = write_warc(tmp_path / name, {f"http://a.example/{n}": ("text/html", noise.encode()) for n in range(3)})
    warc.write_bytes(warc.read_bytes()[:-500])
    assert ontocrawl.ingest(warc, store=tmp_path / "store").dropped == {"damaged-record": 1}
    assert pages_of(tmp_path / "store") == ["http://a.example/0", "http://a.example/1"]


MHTML = b"""From: <Saved by Blink>
Date: Mon, 06 Jan 2020 10:00:00 GMT
Content-Type: multipart/related;
\ttype="text/html"; boundary="part"

--part
Content-Type: text/html
Content-Transfer-Encoding: quoted-printable
Content-Location: https://shop.example/emile

<meta charset=3D"windows-1252"><title>=C9mi=
le</title>
--part
Content-Type: text/html
Content-Location: https://ads.example/frame

<title>An advert</title>
--part--
""".replace(b"\n", b"\r\n")


def test_a_folder_is_read_by_its_content_and_the_rest_is_counted(tmp_path):
    saved = {
        "book.php?id=1&cover=a.png": b"<!-- cached -->\n<!DOCTYPE html><title>Query</title>",
        "v1.2": "<html><title>Wide</title>".encode("utf-16"),
        "packed.html.gz": gzip.compress(b"<title>Packed</title>"),
        "browser.mht": MHTML,
        "noted.htm": b"<!-- saved from url=(0025)https://shop.example/noted -->\n<title>Noted</title>",
        "noted.htm.orig": b"<html><title>Noted</title>",
        "README.md": b"<div align=center>",
        "leaflet.html": b"%PDF-1.7",
        "logo": b"<?xml version='1.0'?><svg/>",
    }
    (folder := tmp_path / "saved").mkdir()
    for name, content in saved.items():
        (folder / name).write_bytes(content)
    assert ontocrawl.ingest(folder, store=tmp_path / "store").dropped == {"not-a-page": 4}
    titles = dict(select(tmp_path / "store", "SELECT ?title ?page { ?page a oc:Page ; dcterms:title ?title }"))
    assert set(titles) == {"Query", "Wide", "Packed", "Émile", "Noted"}
    assert (titles["Émile"], titles["Noted"]) == ("https://shop.example/emile", "https://shop.example/noted")


def test_a_saved_feed_is_read_as_xml_at_its_own_address(tmp_path):
    (tmp_path / "new").write_text(
        '<?xml version="1.0"?>\n<feed><link rel="self" href="https://shop.example/new"/></feed>'
    )
    ontocrawl.ingest(tmp_path / "new", store=tmp_path / "store")
    assert select(tmp_path / "store", "SELECT * { ?page oc:mediaType ?type }") == [
        ("https://shop.example/new", "application/xml")
    ]


@pytest.mark.parametrize(
    "content", [b"%PDF-1.7", b"https://shop.example/\n", gzip.compress(b"a,b"), b"PK\x03\x04", b""]
)
def test_a_file_of_another_kind_is_refused_before_there_is_a_store(tmp_path, content):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(InputError, match="is not a saved page"):
        ontocrawl.ingest(tmp_path / "file", store=tmp_path / "store")
    assert not (tmp_path / "store").exists()


def test_a_bad_file_is_named_after_the_good_ones_are_in(tmp_path):
    (tmp_path / "a.warc").write_text("not a WARC file at all\n")
    (tmp_path / "b.html").write_text(book())
    with pytest.raises(InputError, match=r"a\.warc is not a whole WARC file"):
        ontocrawl.ingest([tmp_path / "a.warc", tmp_path / "b.html"], store=tmp_path / "store")
    assert len(pages_of(tmp_path / "store")) == 1


def test_saved_pages_survive_in_an_archive_that_is_ingested_again(tmp_path):
    (tmp_path / "emma.html").write_text(book())
    ontocrawl.ingest(tmp_path / "emma.html", store=tmp_path / "first")
    assert ontocrawl.ingest(tmp_path / "first" / "archive", store=tmp_path / "second").records == 1
