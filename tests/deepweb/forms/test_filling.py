"""From a form's markup, through its search action, to the query that a question becomes."""

from urllib.parse import unquote_plus

import pytest

import ontocrawl
from ontocrawl.deepweb.limits import Limits
from ontocrawl.deepweb.preview import preview_search
from ontocrawl.errors import InputError
from ontocrawl.web.archive.archive import Archive
from ontocrawl.web.messages import Response
from tests.commands import select
from tests.deepweb.shops import FIELDS, form, page


def box(label, name, more=""):
    return f'<label>{label} <input name="{name}" {more}></label> '


def menu(label, name, *options):
    return f'<label>{label} <select name="{name}">{"".join(f"<option {each}" for each in options)}</select></label> '


KEY = "<p>" + box("ISBN", "i") + "<p>"
BY = ('value="ti">Title', 'value="au">Author', 'value="nb">ISBN')
FORMS = {
    "range": form(KEY + box("Price from", "lo") + box("to", "hi")),
    "ceiling": form(KEY + box("Max price", "hi")),
    "steps": form(
        KEY
        + menu("Price from", "lo", 'value="">Any', "value=a>$5", "value=b>$10")
        + menu("to", "hi", 'value="">Any', "value=c>$20", "value=d>$1,000")
    ),
    "bands": form(KEY + menu("Price", "p", 'value="">Any', "value=1>$0 - $9.99", "value=2>$10 - $25")),
    "dates": form(KEY + box("Publication date from", "a", "type=date") + box("to", "b", "type=date")),
    "written": form(KEY + box("Publication date", "a", 'placeholder="TT.MM.JJJJ"')),
    "years": form(KEY + menu("Publication date (dd/mm/yyyy)", "a", "value=x>1850", "value=y>1851")),
    "names": form(KEY + box("Author first name", "f") + box("Author last name", "l")),
    "by": form(menu("Search by", "by", *BY) + '<input name="w">'),
    "by-all": form(menu("Search by", "by", *BY, 'value="kw">All fields') + '<input name="w">'),
    "choices": form(
        KEY
        + menu("Subject", "s", 'value="">Any', "value=7>Science fiction", "value=8>Fiction", "disabled>Poetry")
        + "<p>Format: <input type=radio name=f value=p checked> Paperback <input type=radio name=f value=h> Hardcover"
    ),
    "keywords": form(KEY + box("Keywords", "k") + "<p>" + box("Coupon", "c")),
    "prompt": form(
        KEY + box("Title", "t", """value="Any title" onfocus="this.value=''" """) + "<p>" + box("Author", "a")
    ),
    "required": form(KEY + box("Title", "t", "required") + "<p>" + box("Author", "a")),
    "buttons": form(FIELDS, button='<input type=submit name=x value="Clear"><input type=submit name=y value="Search">'),
    "twins": form(
        KEY + "".join(f"<div>{box(f'Published date {end}', end)}<input class=hidden></div>" for end in ("from", "to"))
    ),
    "operator": form(
        f"<div>{box('Search', 'q', 'type=search')}</div><div><div>{menu('', 'by', *BY)}</div>"
        f"<div>{menu('', 'op', 'value=eq>=', 'value=has>contains')}</div><input name=w></div>"
    ),
    "filtered": form(KEY + box("Author", "a") + box("Publisher", "p", "value=Penguin") + box("Rows", "n", "value=20")),
    "page-wide": form(
        f"<div><input name=quick><input type=submit name=x value=Search></div>{FIELDS}",
        button="<input type=submit name=y value=Go>",
    ),
    "compared": form(KEY + "<p>".join(box(f"Price is {how} than or equal to", how) for how in ("greater", "less"))),
    "exact": form(KEY + box("Title", "t") + "<p>" + box("Title contains", "c")),
    "loose": form(box("Search our fine publishers", "w")) + form(KEY + box("Publisher", "p"), "method=dialog"),
    "nameless": form('<input placeholder="Title, author or ISBN">'),
    "postback": form(FIELDS, 'method="post"', """<a href="javascript:__doPostBack('go','')">Search</a>"""),
    "hidden": form("<input type=hidden name=in value=books><input type=hidden name=csrf value=f00d1234>" + FIELDS),
}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("filling")
    archive = Archive(folder)
    for name, html in FORMS.items():
        archive.append(Response(f"http://{name}.example/", 200, (("Content-Type", "text/html"),), page(html).encode()))
    archive.close()
    ontocrawl.ingest(folder / "000001.warc.gz", store=folder / "store", workers=1)
    return folder / "store"


def planned(store, site, question):
    return preview_search(question.split("; "), store, Limits(sites=(f"{site}.example",), allow_post=True))[-1]


@pytest.mark.parametrize(
    ("site", "question", "query"),
    [
        ("range", "price=5..20", "i=&lo=5&hi=20"),
        ("range", "price<=20; isbn=0-14-143958-0", "i=0141439580&lo=&hi=20"),
        ("range", "price=8", "i=&lo=8&hi=8"),
        ("ceiling", "price=5..20", "i=&hi=20"),
        ("steps", "price=7..30", "i=&lo=a&hi=d"),
        ("bands", "price=12..20", "i=&p=2"),
        ("dates", "datePublished=1851..1852-02", "i=&a=1851-01-01&b=1852-02-29"),
        ("written", "datePublished=1851-10-18", "i=&a=18.10.1851"),
        ("years", "datePublished=1851-10-18", "i=&a=y"),
        ("names", "author=Austen", "i=&f=&l=Austen"),
        ("names", "author=Arthur Conan Doyle", "i=&f=Arthur Conan&l=Doyle"),
        ("names", "writer=Austen, Jane", "i=&f=Jane&l=Austen"),
        ("by", "author=Austen", "by=au&w=Austen"),
        ("by", "author=Austen; title=Emma", "by=au&w=Austen"),
        ("by-all", "publisher=Lantern", "by=kw&w=Lantern"),
        ("choices", "subject=fiction; format=hardcover", "i=&s=8&f=h"),
        ("keywords", "author=Austen; Emma", "i=&k=Austen Emma&c="),
        ("prompt", "author=Austen", "i=&t=&a=Austen"),
        ("twins", "datePublished=2010-03..2010-04", "i=&from=2010-03-01&to=2010-04-30"),
        ("operator", "author=Austen", "q=&by=au&op=has&w=Austen"),
        ("filtered", "author=Austen", "i=&a=Austen&p=&n=20"),
        ("page-wide", "author=Austen", "quick=&title=&author=Austen&isbn=&y=Go"),
        ("compared", "price=5..20", "i=&greater=5&less=20"),
        ("exact", "title=Emma", "i=&t=&c=Emma"),
        ("loose", "author=Austen", "w=Austen"),
        ("buttons", "title=Emma", "title=Emma&author=&isbn=&y=Search"),
    ],
)
def test_terms_go_to_their_fields(store, site, question, query):
    assert unquote_plus(planned(store, site, question).url.partition("?")[2]) == query


@pytest.mark.parametrize(
    ("site", "question", "reason"),
    [
        ("choices", "subject=Poetry", "no-such-option"),
        ("required", "author=Austen", "required-field"),
        ("nameless", "author=Austen", "needs-script"),
        ("postback", "author=Austen", "needs-script"),
    ],
)
def test_a_form_that_cannot_take_the_question_is_passed_over(store, site, question, reason):
    assert planned(store, site, question).reason == reason


def test_a_range_alone_does_not_stand_in_for_a_name(store):
    with pytest.raises(InputError, match="No entry can search by author and price"):
        planned(store, "range", "author=Austen; price=5..20")


def test_an_action_has_a_template_with_the_hidden_constants_and_no_token(store):
    query = """SELECT ?method ?template ?fresh {
      ?form a oc:DeepWebEntry ; schema:potentialAction [ a schema:SearchAction ;
      oc:readFromForm ?fresh ; schema:target [ schema:httpMethod ?method ; schema:urlTemplate ?template ] ] }"""
    assert select(store, query) == [("GET", "http://hidden.example/search?in=books{&csrf,title,author,isbn}", "csrf")]


def test_the_named_query_finds_the_sites_with_isbn_and_price(store):
    with ontocrawl.Store(store) as reader:
        sites = [row["site"] for row in reader.query("isbn-and-price")]
    assert sites == [f"{name}.example" for name in ("bands", "ceiling", "compared", "range", "steps")]
