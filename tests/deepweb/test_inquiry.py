"""Sites that answer in every way, and what `search` makes of each."""

from contextlib import ExitStack

import pytest
from stdnum import isbn

import ontocrawl
from benchmarks.catalogue import card
from ontocrawl.api.deepweb import rule_entry
from ontocrawl.errors import InputError
from tests.commands import select
from tests.deepweb.shops import AUSTEN, BOOKS, World, cards, form, matching, own_page, own_pages, page, shop
from tests.servers import Reply, redirect, serve

ABSENT = "9780141439587"
BOT_CHECK = "<title>Making sure you are not a bot!</title><h1>Making sure you are not a bot!</h1>"
BOX = '<input name="q" placeholder="Search books">'
SHELF = cards(BOOKS[5:])


def titles(seen):
    """A list that shows too little to make records."""
    links = "".join(f'<li><a href="/book/{each["isbn"]}">{each["title"]}</a>' for each in matching(seen.query))
    return f'<title>Results</title><nav><a href="/about">About</a></nav><ul>{links}</ul>'


def jumping(seen):
    found = matching(seen.query)
    return redirect(f"/book/{found[0]['isbn']}") if len(found) == 1 else titles(seen)


def echoing(seen):
    said = " ".join(seen.query.values())
    return titles(seen) if matching(seen.query) else f"<title>Search</title><h1>Books</h1><p>ISBN: {said}<p>No results."


def boasting(seen):
    """Its header repeats the question, and looks like a record."""
    header = card({**BOOKS[6], "title": "Search tips", "isbn": seen.query["q"]}).replace("/book/", "/help/")
    return f"{titles(seen)}<ol>{header}</ol>"


def recommending(seen):
    """Other known books stand beside each answer, and in place of an empty one. No own page has a publisher."""
    picks = BOOKS[5:] if "Austen" in seen.query["q"] else BOOKS[6:]
    links = "".join(f'<p><a href="/book/{each["isbn"]}">{each["title"]}</a>' for each in picks)
    hits = "".join(f'<li><a href="/book/{b["isbn"]}">{b["title"]}</a> {b["author"]}' for b in matching(seen.query))
    return f"<title>Results</title><ul>{hits}</ul><div>{links}</div>"


def shelf(seen):
    """The whole catalogue, under the form that narrows it."""
    found = matching(seen.query) if seen.query.get("q") else BOOKS
    links = "".join(f'<li><a href="/book/{each["isbn"]}">{each["title"]}</a>' for each in found)
    return page(f"<form>{BOX}<button>Search</button></form><ul>{links}</ul>")


def menu(query=""):
    """Its first link leads to a book, and its second changes with the question."""
    return f'<div><a href="/daily">Book of the day</a> <a href="/cloud{len(query)}">Tags</a></div>'


def boxed(seen):
    hit = '<div><div><h2><a href="/book/{isbn}">{title}</a></h2></div><div>{author}</div></div>'
    return (
        f"<title>Results</title>{menu(seen.query['q'])}<div>{''.join(map(hit.format_map, matching(seen.query)))}</div>"
    )


def hyphenating(seen):
    found = [book for book in BOOKS if seen.query["q"] in (isbn.format(book["isbn"]), book["author"].split()[1])]
    return page(cards(found))


def feed(books, links=""):
    entry = """<entry><title>{title}</title><author><name>{author}</name></author><id>urn:isbn:{isbn}</id>
    <link rel="http://opds-spec.org/acquisition" href="/{isbn}.epub"/></entry>"""
    entries = "".join(map(entry.format_map, books))
    return Reply(f'<feed xmlns="http://www.w3.org/2005/Atom">{links}{entries}</feed>', type="application/atom+xml")


def opds():
    return {
        "/": feed(BOOKS[5:], '<link rel="search" type="application/atom+xml" href="/find/{searchTerms}"/>'),
        "/find/Austen": feed(BOOKS[:3], '<link rel="next" href="/find/Austen/2"/>'),
        "/find/Austen/2": feed(BOOKS[3:5]),
    }


def routes():
    return {
        "thin": shop(form(BOX), titles) | own_pages(),
        "jump": shop(form(BOX), jumping) | own_pages(),
        "echo": shop(form() + SHELF, echoing) | own_pages(),
        "deaf": shop(form() + SHELF, page(cards(BOOKS[:3]))),
        "empty": shop(form() + SHELF, page("<p>Nothing here.")),
        "second form": shop(form().replace("/search", "/lost") + form(BOX) + SHELF) | {"/lost": page("<p>Nothing.")},
        "header": shop(form(BOX), boasting) | own_pages(),
        "picks": shop(form(BOX), recommending)
        | {path: own.replace("<p>Publisher: Lantern Classics", "") for path, own in own_pages().items()},
        "daily": {"/": menu() + page(form(BOX)), "/search": boxed, "/daily": own_page(BOOKS[6]), **own_pages()},
        "hyphens": shop(form(BOX), hyphenating),
        "opds": opds(),
        "bot check": shop(search=BOT_CHECK),
        "cut": shop(search=lambda seen: page(f"<p>Results 1 - 3 of 40</p>{cards(matching(seen.query)[:3])}")),
        "twice": shop(form(BOX), lambda seen: f"<p>10 results{titles(seen) * 2}") | own_pages(),
        "dates only": shop(form("<p>Publication date <input name=d><p>Price <input name=p><p>ISBN <input name=i>")),
        "no price": shop(
            search=page(f"<ul>{card(BOOKS[0])}{card(BOOKS[2]).replace('$7.25', '')}{card(BOOKS[4])}</ul>")
        ),
    }


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    with ExitStack() as stack:
        sites = {name: stack.enter_context(serve(own)) for name, own in routes().items()}
        world = World(sites, tmp_path_factory.mktemp("inquiry") / "store")
        ontocrawl.run([site.url() for site in sites.values()], store=world.store, delay=0, max_depth=0, workers=1)
        picks = [sites["picks"].url(f"/book/{book['isbn']}") for book in BOOKS[5:]]
        ontocrawl.run(picks, store=world.store, delay=0, max_depth=0, workers=1)
        world.findings = world.ask("author=Austen")
        yield world


@pytest.fixture(scope="module")
def absent(world):
    return world.ask(f"isbn={ABSENT}", sites=["thin", "echo", "deaf", "empty"])


def test_hits_that_are_only_links_are_followed_and_answered_as_items(world):
    rows = [row for row in world.findings.records if row["site"] == world.name("thin")]
    assert [(row["title"], row["isbn"], row["unchecked"]) for row in rows] == [
        (book["title"], book["isbn"], []) for book in BOOKS[:5]
    ]
    assert rows[0]["page"] == world.sites["thin"].url(f"/book/{BOOKS[0]['isbn']}")
    assert "/about" not in world.sites["thin"].paths


def test_an_own_page_is_fetched_only_if_the_store_lacks_it_and_the_budget_allows(world):
    site = world.sites["thin"]
    site.requests.clear()
    findings = world.ask("Emma", sites=["thin"])
    assert (findings.answers[0].outcome, findings.records[0]["isbn"]) == ("single-hit", BOOKS[0]["isbn"])
    assert not [path for path in site.paths if path.startswith("/book/")]

    site.requests.clear()
    (answer,) = world.ask("publisher=Lantern", sites=["thin"], budget=3).answers
    assert len([path for path in site.paths if path != "/robots.txt"]) == 3
    assert "budget" in answer.cut_short


def test_a_jump_to_the_things_own_page_is_its_one_hit(world):
    findings = world.ask("author=Melville", sites=["jump"])
    assert (findings.answers[0].outcome, [row["title"] for row in findings.records]) == ("jump", ["Moby-Dick"])


@pytest.mark.parametrize(
    ("site", "outcome", "reason"),
    [
        ("thin", "no-hits", ""),
        ("echo", "no-hits", ""),
        ("deaf", "ignored", "question-ignored"),
        ("empty", "failed", "failed-verification"),
    ],
)
def test_only_a_form_that_works_can_say_that_there_is_nothing(world, absent, site, outcome, reason):
    (answer,) = (each for each in absent.answers if each.site == world.name(site))
    assert (answer.outcome, answer.reason, answer.records) == (outcome, reason, ())


def test_an_echo_of_the_question_is_no_book(world, absent):
    assert select(world.store, f'SELECT ?book {{ ?book book:isbn "{ABSENT}" }}') == []


def test_a_catalogue_feed_is_searched_as_it_declares(world):
    assert (world.titles("opds"), world.answer("opds").pages) == (AUSTEN, 2)


def test_a_things_own_page_beats_a_record_that_repeats_the_isbn_asked_for(world):
    assert [row["title"] for row in world.ask(f"isbn={BOOKS[5]['isbn']}", sites=["header"]).records] == ["Moby-Dick"]


def test_recommendations_neither_hide_the_hits_nor_pass_for_them(world):
    assert world.titles("picks") == AUSTEN
    assert world.ask("publisher=Heron", sites=["picks"]).records == ()


def test_a_catalogue_that_stands_under_its_form_is_surfaced(tmp_path):
    with serve({"/": shelf, **own_pages()}) as site:
        ontocrawl.run(site.url(), store=tmp_path, delay=0, max_depth=0, workers=1)
        (harvest,) = ontocrawl.surface(store=tmp_path, budget=9, workers=1)
    assert harvest.new == len(BOOKS)


def test_a_menu_that_leads_to_a_book_is_not_taken_for_the_hits(world):
    assert [row["title"] for row in world.ask("author=Melville", sites=["daily"]).records] == ["Moby-Dick"]
    assert world.titles("daily") == AUSTEN
    assert "/daily" not in world.sites["daily"].paths


def test_an_isbn_is_also_asked_for_with_its_hyphens(world):
    assert [row["title"] for row in world.ask(f"isbn={BOOKS[5]['isbn']}", sites=["hyphens"]).records] == ["Moby-Dick"]


def test_a_bot_check_is_a_failure(world):
    assert (world.answer("bot check").outcome, world.answer("bot check").reason) == ("failed", "bot-check")


def test_after_a_doubtful_answer_the_next_form_is_tried_and_next_time_it_goes_first(world):
    site = world.sites["second form"]
    assert world.titles("second form") == AUSTEN
    assert any(path.startswith("/lost") for path in site.paths)
    with ontocrawl.Store(world.store) as store:
        verified = {row["action"]: row["verifiedBy"] for row in store.query("entries")}
    assert (verified[site.url("/search")], verified[site.url("/lost")]) == ("author", None)

    site.requests.clear()
    assert len(world.ask("author=Shelley", sites=["second form"]).records) == 1
    assert not any(path.startswith("/lost") for path in site.paths)


def test_the_user_can_choose_an_entry_or_rule_it_out(world):
    site = world.sites["second form"]
    (answer,) = world.ask("author=Shelley", entries=site.url("/lost")).answers
    assert answer.reason == "failed-verification"

    assert rule_entry(answer.entry, False, store=world.store) is False
    with pytest.raises(InputError, match="No entry is called"):
        world.ask("author=Shelley", entries=answer.entry)
    assert rule_entry(answer.entry, None, store=world.store) is True
    with pytest.raises(InputError, match="has no form"):
        rule_entry("> <", True, store=world.store)


def test_an_answer_short_of_the_stated_total_says_so(world):
    answer = world.answer("cut")
    assert (answer.hits, answer.total, answer.cut_short) == (3, 40, "no way to the rest was found")


def test_a_total_that_counts_each_hit_twice_raises_no_alarm(world):
    assert (world.titles("twice"), world.answer("twice").cut_short) == (AUSTEN, "")


def test_a_site_that_cannot_take_the_question_is_named(world):
    assert world.findings.unasked == (world.name("dates only"),)


def test_each_hit_is_checked_against_the_whole_question_or_marked(world):
    findings = world.ask("author=Austen", "price=..10", sites=["no price"])
    assert [(row["title"], row["unchecked"]) for row in findings.records] == [("Emma", []), ("Persuasion", ["price"])]


def test_a_catalogue_on_another_host_counts_for_the_site_whose_form_asks_it(tmp_path):
    with serve({"/search": titles, **own_pages()}) as catalogue:
        home = page(form().replace("/search", catalogue.url("/search")) + cards(BOOKS[:1]))
        with serve({"/": home}) as library:
            ontocrawl.run([library.url(), catalogue.url()], store=tmp_path, delay=0, max_depth=0, workers=1)
            (harvest,) = ontocrawl.surface(store=tmp_path, budget=14, workers=1)
    assert harvest.new == len(BOOKS)


def test_a_header_goes_only_to_the_site_that_the_command_names(world):
    with pytest.raises(InputError, match="--site"):
        world.ask("author=Austen", headers={"X-Token": "secret"})
    with serve({"/found": own_page(BOOKS[0])}) as other:
        world.sites["jump"].routes["/search"] = redirect(other.url("/found"))
        world.ask("title=Emma", sites=["jump"], headers={"X-Token": "secret"})
    assert other.requests and not any("X-Token" in seen.headers for seen in other.requests)
    assert {name for name, site in world.sites.items() if any("X-Token" in s.headers for s in site.requests)} == {
        "jump"
    }
