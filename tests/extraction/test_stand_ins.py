import pytest

from ontocrawl.extraction.page import parse_page
from ontocrawl.extraction.stand_ins import StandInJudge
from ontocrawl.ontology.load import load_domain
from ontocrawl.web.messages import Response
from tests.crawl.pages import book, page

MENU = "<nav>" + "<a href=/shelf>Shelf</a>" * 30 + "</nav>"
LOGIN = "<form method=post><input name=user><input type=password name=word><button>OK</button></form>"
NOTICES = {
    "<title>Just a moment...</title><script src=/check.js></script>": "bot-check",
    "<title>shop.example</title><p>Checking your browser before accessing the shop.": "bot-check",
    "<meta charset=utf-8><h1>Подтвердите, что вы не робот</h1>": "bot-check",
    f"<title>Lantern Books</title>{MENU}<h1>We'll be back soon</h1><p>Sorry for the trouble.": "maintenance",
    "<meta charset=utf-8><title>店</title><p>ただいまメンテナンス中です。": "maintenance",
    f"<title>Seite nicht gefunden</title>{MENU}<p>Bitte nutzen Sie die Suche.<input name=q>": "soft-404",
    "<h1>We value your privacy</h1><p>We and our partners store data.<button>Accept all</button>": "consent-wall",
    f"<h1>Sign in to continue</h1>{LOGIN}": "login-wall",
    "<title>Shop</title><p>Type these letters, so that we know you're not a robot.<input name=code>": "bot-check",
    "<h1>Access denied</h1>": "forbidden",
}
WALLS = {
    f"<title>Ingia</title>{MENU}{LOGIN}": "login-wall",
    "<title>Tutarudi</title><h1>Tutarudi hivi karibuni</h1><p>Tovuti inafanyiwa matengenezo.": "placeholder",
    "": "placeholder",
    f"{MENU}<h1>This title is no longer available</h1><h2><a href=/9>Winter Ferry</a></h2><p>$9.99": "soft-404",
}
"""Pages in their own right, unless they come in place of another."""
PAGES = [
    book("Just a Moment"),
    "<title>Page Not Found</title><h1>Page Not Found</h1><p>Author: Nora Vale<p>Publisher: Heron Press",
    "<h1>Zen and the Art of Motorcycle Maintenance</h1><p>by Robert Pirsig",
    "<h1>How to mend a 404 error</h1>" + "<p>Sorry, but there is a good deal to say about it." * 20,
    "<h1>Write to us</h1><form><textarea></textarea><label>I am not a robot <input name=sum></label></form>",
    f"<h1>Search</h1>{MENU}<p>Sorry, no results were found.",
]


@pytest.fixture(scope="module")
def judge():
    return StandInJudge(load_domain("books"))


def response(text, status=200, path="/emma"):
    return Response(f"https://shop.example{path}", status, (("Content-Type", "text/html"),), text.encode())


def test_a_notice_is_named_at_first_sight(judge):
    for text, reason in NOTICES.items():
        sent = response(text)
        assert judge.reason(sent) == judge.reason(sent, parse_page(sent).document) == reason, text


def test_a_page_that_only_sounds_like_a_notice_is_a_page(judge):
    assert [text for text in [*PAGES, *WALLS] if judge.reason(response(text))] == []


def test_a_page_is_not_replaced_by_a_wall_or_by_next_to_nothing(judge):
    assert {text: judge.in_place_of(response(book()), response(text)) for text in WALLS} == WALLS


def test_a_page_may_change_beyond_recognition(judge):
    for text in (book("Persuasion", "5.00"), page("/a", "/b", "/c", "/d"), "<title>Emma</title><h1>Emma</h1>Sold out"):
        assert not judge.in_place_of(response(book()), response(text))


def test_a_login_page_is_a_wall_only_where_it_was_not_asked_for(judge):
    assert not judge.reason(response(f"<h1>Sign in to continue</h1>{LOGIN}", path="/account/login"))
    assert judge.reason(response(LOGIN), unexpected_login=True) == "login-wall"
    assert not judge.reason(response(book() + LOGIN), unexpected_login=True)


def test_a_status_names_a_stand_in_unless_the_words_say_more(judge):
    assert [judge.reason(response("No", status)) for status in (401, 403, 404)] == ["login-wall", "forbidden", ""]
    assert judge.reason(response("<title>Just a moment...</title>", 403)) == "bot-check"
