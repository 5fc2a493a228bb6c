from functools import cache

import pytest

from ontocrawl.extraction.extractor import Extractor
from ontocrawl.extraction.outlinks import Detail
from ontocrawl.extraction.programs import FileExtractor
from ontocrawl.ontology.load import load_domain
from ontocrawl.rdf import OC, Facts
from ontocrawl.web.messages import Response, Role

FORM = "<form action=/find><label>Author <input name=a></label><button>Search</button></form>"
SITEMAP = b"<urlset><url><loc>http://site.test/listed</loc></url></urlset>"


@cache
def extractor():
    return Extractor(load_domain("books"))


def page(name, padding=0):
    html = f"<title>{name}</title><nav><a href=/>Home</a>{FORM}</nav><p>A novel. <a href=/{name}/2>More</a>"
    return Response(f"http://site.test/{name}", 200, body=html.encode() + b" " * padding, fetched_at="2020-01-01")


def extracted(*batches):
    facts = Facts()
    outlinks = [each for batch in batches for each in extractor().extract_all(batch, facts, Detail.CONTEXT)]
    return set("".join(facts.evidence + facts.bulk).splitlines()), outlinks


def test_responses_give_the_same_together_as_alone():
    responses = [
        page("emma"),
        Response("http://site.test/gone", 404),
        page("large", padding=1_200_000),
        Response("http://site.test/map", 200, body=SITEMAP, role=Role.SITEMAP),
        page("persuasion"),
    ]
    facts, outlinks = extracted(responses)
    assert (facts, outlinks) == extracted(*([each] for each in responses))
    assert [each.summary.opening.partition("\n")[0] for each in outlinks] == ["emma", "", "large", "", "persuasion"]
    assert [len(each.links) for each in outlinks] == [2, 0, 2, 1, 2]


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        ("<div>" * 497, None),
        ("<div>" * 498, "too-deep"),
        (f"<base href=/{'a' * 1900}/>", None),
        (f"<base href=/{'a' * 2000}/>", "base-too-long"),
    ],
    ids=range(4),
)
def test_a_page_past_a_limit_is_left_with_a_reason(html, reason):
    facts, (outlinks,) = extracted([Response("http://site.test/", 200, body=f"<a href=next>Next</a>{html}".encode())])
    assert [line.split('"')[1] for line in facts if OC.reason in line] == ([reason] if reason else [])
    assert len(outlinks.links) == (not reason)


def test_a_page_that_trips_an_extractor_costs_the_others_nothing(monkeypatch):
    def trip(self, page, facts):
        if page.title == "bad":
            raise RuntimeError("tripped")

    sound, _ = extracted([page("emma"), page("persuasion")])
    monkeypatch.setattr(FileExtractor, "extract", trip)
    facts, outlinks = extracted([page("bad"), page("emma"), page("persuasion")])
    assert {line for line in facts if not line.startswith("<http://site.test/bad>")} == sound
    assert f'<http://site.test/bad> {OC.reason} "analysis-failed" .' in facts
    assert [len(each.links) for each in outlinks] == [0, 2, 2]
