import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontocrawl.web import sitemaps
from ontocrawl.web.messages import Response
from ontocrawl.web.sitemaps import Sitemap, read_sitemap

A, B = "http://shop.test/a", "http://shop.test/b?x=1&y=2"
ESCAPED = B.replace("&", "&amp;")
URLSET = f"""<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:image="urn:image">
  <url><loc> {A} </loc><image:image><image:loc>http://shop.test/a.jpg</image:loc></image:image></url>
  <url><loc>{ESCAPED}</loc><lastmod>2020-01-01</lastmod></url>
  <url><loc>{A}#again</loc></url>
</urlset>"""


def read(body, status=200):
    return read_sitemap(Response("http://shop.test/map", status, body=body.encode() if isinstance(body, str) else body))


@pytest.mark.parametrize("saved", [str.encode, lambda text: gzip.compress(text.encode()), "\ufeff\r\n{}".format])
@pytest.mark.parametrize(
    "text",
    [
        URLSET,
        URLSET.replace(ESCAPED, B),
        URLSET.replace(ESCAPED, f"<![CDATA[{B}]]>"),
        f'<s:urlset><s:url><s:loc>/a</s:loc><x:link rel="alternate" href="{ESCAPED}"/></s:url></s:urlset>',
        f"{A}\r\n\r\n  {B}  \r\n",
        f"<rss><channel><link>/</link><item><link>{A}</link></item><item><link>{ESCAPED}</link></item></channel></rss>",
        f'<feed><entry><link href="{A}"/><link rel="edit" href="/e"/></entry><entry><link href="{B}"/></entry></feed>',
    ],
)
def test_every_format_gives_the_same_pages(text, saved):
    assert read(saved(text)) == Sitemap((A, B))


def test_an_index_gives_further_sitemaps():
    index = (
        f"<sitemapindex><sitemap><loc>{A}</loc><lastmod>2020</lastmod></sitemap><sitemap>{B}</sitemap></sitemapindex>"
    )
    assert read(index) == Sitemap(sitemaps=(A, B))


def test_what_precedes_a_fault_is_kept():
    assert read(URLSET[: URLSET.index("<lastmod>")]) == Sitemap((A, B), dropped={"sitemap-malformed": 1})


def test_only_web_addresses_are_kept():
    assert read(f"Not found\nfile:///a\nhttp://[\n{A}") == Sitemap((A,), dropped={"sitemap-bad-url": 3})
    assert read(URLSET.replace(ESCAPED, "file:///a")).pages == (A,)
    assert read(URLSET, status=404) == Sitemap()


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ('<!DOCTYPE a [<!ENTITY x "xx"><!ENTITY y "&x;&x;">]><url><loc>/&y;</loc></url>', "declares-entities"),
        ('<!DOCTYPE a [<!ENTITY x SYSTEM "other.txt">]><url><loc>/&x;</loc></url>', "declares-entities"),
        ("<a>" * 100_000, "malformed"),
        ("<![CDATA[" * 100_000, "malformed"),
        ('<?xml version="1.0" encoding="nonsense"?><urlset/>', "malformed"),
        ("<!doctype html><p>Not found", "malformed"),
        (b"\x1f\x8bnot gzip", "malformed"),
        (gzip.compress(bytes(2**21)), "too-large"),
    ],
    ids=range(8),
)
def test_bombs_and_rubbish_are_refused_with_a_reason(monkeypatch, body, reason):
    monkeypatch.setattr(sitemaps, "MAX_BYTES", 2**20)
    assert read(body) == Sitemap(dropped={f"sitemap-{reason}": 1})


def test_urls_past_the_limit_are_not_read(monkeypatch):
    monkeypatch.setattr(sitemaps, "MAX_URLS", 1)
    assert read(URLSET) == Sitemap((A,), dropped={"sitemap-too-long": 1})


def test_translations_do_not_count_toward_the_limit(monkeypatch):
    monkeypatch.setattr(sitemaps, "MAX_URLS", 2)
    entry = '<url><loc>/{0}</loc><link rel="alternate" hreflang="de" href="/de/{0}"/></url>'
    sitemap = read(f"<urlset>{entry.format('a')}{entry.format('b')}</urlset>")
    assert (len(sitemap.pages), sitemap.dropped) == (4, {})


@settings(derandomize=True, max_examples=200)
@given(st.integers(0, len(URLSET)), st.integers(0, 9), st.binary(max_size=9), st.booleans())
def test_a_damaged_file_gives_only_web_addresses(at, cut, noise, zipped):
    body = gzip.compress(URLSET.encode(), mtime=0) if zipped else URLSET.encode()
    assert all(url.startswith("http") for url in read(body[:at] + noise + body[at + cut :]).pages)
