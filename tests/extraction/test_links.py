from functools import cache

import pytest

from ontocrawl.extraction.links import MAX_LINKS, LinkExtractor
from ontocrawl.extraction.outlinks import Detail, Link
from ontocrawl.extraction.page import parse_page
from ontocrawl.ontology.load import load_domain
from ontocrawl.rdf import OC, Facts
from ontocrawl.web.messages import Response


@cache
def extractor():
    return LinkExtractor(load_domain("books"))


def outlinks(html, url="http://site.test/shelf/page", detail=Detail.LINKS, facts=None):
    page = parse_page(Response(url, 200, (("Content-Type", "text/html"),), html.encode()))
    return extractor().extract(page, facts or Facts(), detail)


@pytest.mark.parametrize(
    ("html", "target", "anchor"),
    [
        ("<a href='next#top'> Next\n page </a>", "/shelf/next", "Next page"),
        ("<base href='/other/'><a href=next>Next</a>", "/other/next", "Next"),
        ("<a href='?page=2&utm_source=x'>2</a>", "/shelf/page?page=2", "2"),
        ("<a href=/emma><img alt=Emma></a>", "/emma", "Emma"),
        ("<map><area href=/north alt=North></map>", "/north", "North"),
        ("<frameset><frame src=menu></frameset>", "/shelf/menu", ""),
        ("<iframe src=/search title=Search></iframe>", "/search", "Search"),
        ("<link rel=alternate type=application/rss+xml href=/feed title=News>", "/feed", "News"),
        ("<link rel=related type='application/atom+xml;profile=opds-catalog' href=/opds>", "/opds", ""),
        ("<link rel=alternate type=text/json+oembed href=/e><link rel=alternate type=text/json href=/j>", "/j", ""),
        ("<meta http-equiv=refresh content='0; url=/moved'>", "/moved", ""),
    ],
)
def test_finds_each_kind_of_link(html, target, anchor):
    assert outlinks(html).links == (Link("http://site.test" + target, anchor),)


def test_the_same_reference_resolves_against_each_page():
    for folder in ("http://a.test/x/", "http://a.test/y/", "https://b.test/x/"):
        found = outlinks("<a href=next>n</a><a href=//c.test/>c</a>", folder + "page").links
        assert [link.target for link in found] == [folder + "next", folder.split("/")[0] + "//c.test/"]


def test_a_malformed_link_is_counted_and_costs_no_other():
    found = outlinks("<a href='http://[bad'>a</a><a href='mailto:x@y.test'>b</a><a href=#top>c</a><a href=/ok>d</a>")
    assert (found.links, dict(found.dropped)["malformed-link"]) == ((Link("http://site.test/ok", "d"),), 1)


def test_links_past_the_limit_are_counted():
    found = outlinks("".join(f"<a href=/{n}>x</a>" for n in range(MAX_LINKS + 7)))
    assert (len(found.links), dict(found.dropped)["too-many-links"]) == (MAX_LINKS, 7)


@pytest.mark.parametrize("html", ["<a href=/a rel='UGC NoFollow'>", "<meta name=robots content=nofollow><a href=/a>"])
def test_nofollow(html):
    assert outlinks(html).links[0].nofollow


def test_context_is_gathered_only_on_request_and_changes_no_fact():
    html = "<nav><a href=/home>Home</a></nav><p>A novel by <a href=/austen>Austen</a> in three volumes."
    facts = {detail: Facts() for detail in Detail}
    found = {detail: outlinks(html, detail=detail, facts=facts[detail]).links for detail in Detail}
    assert " ".join(found[Detail.CONTEXT][1].nearby.split()) == "A novel by in three volumes."
    assert (found[Detail.NONE], found[Detail.LINKS][1].nearby) == ((), "")
    assert facts[Detail.NONE].bulk == facts[Detail.CONTEXT].bulk


def test_a_repeated_menu_costs_little_more_than_its_edges():
    menu, known = "".join(f"<a href=/genre/{n}>Genre {n}</a>" for n in range(200)), set()
    outlinks(menu, facts=Facts(known))
    outlinks(f"<a href=/new>New</a>{menu}", "http://site.test/second", facts=(facts := Facts(known)))
    lines = "".join(facts.bulk).splitlines()
    assert sum(OC.linksTo in line for line in lines) == 201
    assert len(lines) == 202


def test_the_graph_keeps_a_page_s_longest_anchor_for_a_target_and_the_frontier_hears_all():
    html = "<a href=/emma><img alt=Cover></a><a href=/emma>Emma, a novel</a><a href=/emma>More</a>"
    assert len(outlinks(html, facts=(facts := Facts())).links) == 3
    assert [line.split('"')[1] for line in facts.bulk if OC.anchor in line] == ["Emma, a novel"]


def test_a_refresh_header_is_a_link_whatever_the_body():
    page = parse_page(Response("http://site.test/a/b", 200, (("Content-Type", "text/plain"), ("Refresh", "0; url=c"))))
    assert extractor().extract(page, Facts(), Detail.LINKS).links == (Link("http://site.test/a/c"),)


def test_the_graph_has_the_canonical_url_and_the_targets_that_no_link_endorses():
    html, facts = "<a href=/a rel=nofollow></a><a href=/b rel=nofollow></a><a href=/b></a>", Facts()
    assert outlinks(f"<link rel=canonical href=/emma?utm_source=x>{html}", facts=facts).canonical.endswith("/emma")
    said = {line.split()[1]: line.split()[2] for line in "".join(facts.bulk).splitlines() if OC.linksTo not in line}
    assert said == {OC.canonical: "<http://site.test/emma>", OC.nofollowLink: "<http://site.test/a>"}
