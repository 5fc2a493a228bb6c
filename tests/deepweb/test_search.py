"""One web of shops, friendly and otherwise, is crawled and then asked a few questions."""

import json
from contextlib import ExitStack
from itertools import pairwise

import pytest

import ontocrawl
from ontocrawl.api.deepweb import dry_run, search
from ontocrawl.deepweb.limits import Limits
from ontocrawl.errors import InputError
from tests.commands import select, timeless
from tests.deepweb.shops import AUSTEN, BOOKS, FIELDS, World, cards, form, page, posting_shop, shop, signed_shop
from tests.servers import Reply, in_turn, redirect, serve

LOGIN = '<form action="/login"><input name="user"><input type="password" name="pw"><button>Log in</button></form>'
NEWSLETTER = '<form action="/join"><label>Email <input type="email" name="e"></label><button>Subscribe</button></form>'
MARKUP = json.dumps({"@type": "WebSite", "potentialAction": {"@type": "SearchAction", "target": "/search?q={words}"}})
UNSAFE = {
    "password": '<input type="password" name="pw">',
    "upload": '<input type="file" name="cover">',
    "card": '<p><label>Card number <input name="n"></label>',
}
DELAY = 0.02


def changing(later):
    return {**shop(), "/": in_turn(page(form()), page(later))}


def routes(tokens):
    return {
        "plain": shop(form() + LOGIN + NEWSLETTER + form('<input name="q" placeholder="Title, author or ISBN">')),
        "signed": signed_shop(tokens),
        "posting": posting_shop(),
        "one box": shop(
            form('<input name="q" placeholder="Search books">') + cards(BOOKS[5:]), lambda seen: page(cards(BOOKS))
        ),
        "declared": shop(f'<script type="application/ld+json">{MARKUP}</script>{cards(BOOKS[4:])}'),
        "session": {**shop(search=redirect("/found", 303)), "/found": page(cards(BOOKS[:3]))},
        "endless": shop(search=lambda seen: page(f'{cards(BOOKS[:3])}<a rel="next" href="?p={len(seen.path)}x">+</a>')),
        "isbn only": shop(form('<label>ISBN <input name="isbn"></label>')),
        "broken": shop(search=Reply(status=500)),
        "robots": {**shop(), "/robots.txt": Reply("User-agent: *\nDisallow: /search", type="text/plain")},
        "post button": shop(form(button='<button formmethod="post">Search</button>')),
        "cart button": shop(form(button='<button formaction="/cart/add">Search</button>')),
        "gone": changing("Closed for the night."),
        "redesigned": changing(form(FIELDS + '<p><label>Publisher <input name="publisher"></label>')),
        "now a card": changing(form().replace('name="isbn"', 'name="isbn" autocomplete="cc-number"')),
        **{name: shop(form(FIELDS + field)) for name, field in UNSAFE.items()},
        **{f"now {name}": changing(form(FIELDS + field)) for name, field in UNSAFE.items()},
    }


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    with ExitStack() as stack:
        tokens = []
        sites = {name: stack.enter_context(serve(own)) for name, own in routes(tokens).items()}
        world = World(sites, tmp_path_factory.mktemp("search") / "store", tokens)
        ontocrawl.run([site.url() for site in sites.values()], store=world.store, delay=0, max_depth=0, workers=1)
        for site in sites.values():
            assert set(site.paths) <= {"/robots.txt", "/"}, "run never submits a form"
            site.requests.clear()
        world.findings = world.ask("author=Austen")
        world.seen = {
            name: [each for each in site.requests if each.path != "/robots.txt"] for name, site in sites.items()
        }
        yield world


@pytest.mark.parametrize("site", ["plain", "signed", "one box", "declared", "redesigned"])
def test_every_page_of_every_entry_that_can_answer_is_merged(world, site):
    assert world.titles(site) == AUSTEN


def test_the_table_is_ordered_by_name(world):
    titles = [row["title"] for row in world.findings.records]
    assert titles == sorted(titles)


def test_a_search_is_asked_once_through_its_best_form_and_no_other_form_is_touched(world):
    paths = [seen.path for seen in world.seen["plain"] if not seen.path.startswith("/book/")]
    assert paths == ["/", "/search?title=&author=Austen&isbn=", "/search?title=&author=Austen&isbn=&page=2"]
    assert world.seen["isbn only"] == []


def test_records_that_contradict_the_question_are_counted_and_left_out(world):
    assert world.answer("one box").unmatched == 2


def test_paging_ends_when_a_page_only_repeats(world):
    assert (world.answer("endless").pages, world.titles("endless")) == (1, AUSTEN[:3])


def test_records_are_stored_with_their_entry(world):
    query = f"SELECT ?title {{ ?page oc:answers <{world.answer('plain').entry}> ; oc:hasRecord/book:title ?title }}"
    assert [title for (title,) in select(world.store, query)] == AUSTEN


@pytest.mark.parametrize(
    ("site", "reason"),
    [
        ("robots", "robots"),
        ("posting", "needs-allow-post"),
        ("post button", "needs-allow-post"),
        ("cart button", "unsafe-form"),
        ("now a card", "unsafe-form"),
        ("gone", "form-gone"),
    ],
)
def test_an_entry_that_may_not_be_submitted_is_reported(world, site, reason):
    assert world.answer(site).reason == reason
    assert {seen.path for seen in world.seen[site]} <= {"/"}


@pytest.mark.parametrize("site", [*UNSAFE, *(f"now {name}" for name in UNSAFE)])
def test_no_form_with_a_password_payment_or_upload_field_is_submitted(world, site):
    assert {seen.path for seen in world.seen[site]} <= {"/"}


def test_a_failing_site_is_reported_and_leaves_no_page_for_a_crawl_to_retry(world):
    assert world.answer("broken").detail == "the results gave HTTP 500"
    assert select(world.store, "SELECT ?page { ?page oc:answers [] ; oc:status ?status FILTER(?status != 200) }") == []


def test_tokens_stay_out_of_the_graph(world):
    facts = "\n".join(timeless(world.store)) + (world.store / "journal.nt").read_text()
    assert len(world.tokens) == 3
    assert not [token for token in world.tokens if token in facts]
    assert f"<{world.sites['signed'].url('/search?shelf=all&title=&author=Austen&isbn=')}>" in facts


def test_a_dry_run_lists_requests_and_sends_none(world):
    before = [len(site.requests) for site in world.sites.values()]
    limits = Limits(sites=(world.name("signed"), world.name("posting")), allow_post=True)
    planned = {
        (each.method, each.url.split("/", 3)[3], each.body)
        for each in dry_run(["title=Emma"], world.store, False, limits)
    }
    assert planned == {
        ("GET", "", ""),
        ("GET", "search?shelf=all&k=FRESH-TOKEN&title=Emma&author=&isbn=", ""),
        ("POST", "search", "title=Emma&author=&isbn="),
    }
    assert [len(site.requests) for site in world.sites.values()] == before


def test_answers_at_one_url_do_not_replace_each_other_and_survive_a_reload(world):
    posting = world.sites["posting"]
    posting.requests.clear()
    first = world.ask("author=Austen", "price=7..12", sites=["posting"], allow_post=True, delay=DELAY)
    assert [row["title"] for row in first.records] == AUSTEN[1:4]
    assert all(later.at - earlier.at > DELAY / 2 for earlier, later in pairwise(posting.requests))

    second = world.ask("isbn=978-1-9999-4741-5", sites=["posting", "session"], allow_post=True)
    assert [row["title"] for row in second.records] == ["Moby-Dick"]
    pages = {
        url.split("/", 3)[3] for (url,) in select(world.store, "SELECT ?page { ?page oc:answers [] }") if "#" in url
    }
    assert pages >= {
        *("search#author=Austen", "search#author=Austen;2", "search#isbn=9781999947415"),
        *("found#author=Austen", "found#isbn=9781999947415"),
    }

    before, asked = timeless(world.store), select(world.store, "SELECT * { [] oc:submittedValues ?values }")
    ontocrawl.reload(store=world.store, workers=1)
    assert timeless(world.store) == before
    assert select(world.store, "SELECT * { [] oc:submittedValues ?values }") == asked


def test_a_form_that_changes_after_it_was_asked_leaves_no_action_behind(world):
    world.sites["redesigned"].routes["/"] = page(form(FIELDS + '<p><label>Series <input name="series"></label>'))
    assert len(world.ask("author=Austen", sites=["redesigned"]).records) == len(AUSTEN)
    templates = [text for (text,) in select(world.store, "SELECT ?text { [] schema:urlTemplate ?text }")]
    own = [text for text in templates if text.startswith(world.sites["redesigned"].url())]
    assert own == [world.sites["redesigned"].url("/search{?title,author,isbn,series}")]


def test_a_later_crawl_repeats_no_submission(world):
    for site in world.sites.values():
        site.requests.clear()
    ontocrawl.run(store=world.store, delay=0, refresh=0, max_depth=3, include=["/search|/found"], retries=0, workers=1)
    submitted = {path for seen in world.seen.values() for path in [each.path for each in seen if each.path != "/"][:1]}
    again = [seen for site in world.sites.values() for seen in site.requests]
    assert again and not [seen.path for seen in again if seen.method != "GET" or seen.path in submitted]


def test_only_the_users_own_seeds_open_private_addresses(world, tmp_path):
    ontocrawl.ingest(world.store / "archive" / "000001.warc.gz", store=tmp_path / "store", workers=1)
    world.sites["plain"].requests.clear()
    (answer,) = search("author=Austen", store=tmp_path / "store", sites=world.name("plain"), workers=1).answers
    assert (answer.reason, world.sites["plain"].requests) == ("guarded-address", [])


def test_a_question_that_no_entry_takes_says_what_they_do_take(world):
    with pytest.raises(InputError, match=r"No entry can search by pages\. They search by .*isbn"):
        dry_run(["pages=100"], world.store, False, Limits())
    with pytest.raises(InputError, match=r"No entry is known on shop\.example"):
        dry_run(["Emma"], world.store, False, Limits(sites=("shop.example",)))
