import pytest
import turbohtml

from ontocrawl.ontology.load import load_domain
from ontocrawl.web.canonical import UrlIdentity, without_stamp

PAGE = "http://shop.example/books/emma"


@pytest.fixture(scope="module")
def identity():
    return UrlIdentity(load_domain("books"))


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("/a?utm_source=mail&page=2&FBCLID=x", "/a?page=2"),
        ("/a;jsessionid=1F2E?page=2", "/a?page=2"),
        (f"/a?sid={'3c' * 16}", "/a"),
        ("/(S(lit3py55t21z5v55vlm25s55))/a", "/a"),
        ("/a?session_id=9fa3c07be1d24455&page=2", "/a?page=2"),
        ("/talk?session_id=3", "/talk?session_id=3"),
        ("/talk?session=keynote-2024", "/talk?session=keynote-2024"),
        ("/?s=9780306406157", "/?s=9780306406157"),
        ("/a?sid=12&s=emma", "/a?sid=12&s=emma"),
    ],
)
def test_session_and_tracking_parameters_are_cut_by_name(identity, written, kept):
    assert identity.strip(f"http://shop.example{written}") == f"http://shop.example{kept}"


@pytest.mark.parametrize(
    ("name", "value", "is_token"),
    [
        ("csrfmiddlewaretoken", "alpha", True),
        ("k", "9fa3c07b", True),
        ("k", "x7Kq2m", True),
        ("", "1166633515", True),
        ("", "550e8400-e29b-41d4-a716-446655440000", True),
        ("PHPSESSID", "1", True),
        ("session_id", "3", False),
        ("title", "Special:Search", False),
        ("", "mp3store", False),
        ("", "the-hitchhikers-guide-to-the-galaxy-1979", False),
        ("shelf", "12000", False),
    ],
)
def test_a_token_is_known_by_its_name_or_by_its_look(identity, name, value, is_token):
    assert identity.is_token(name, value) is is_token


def links(stamp, home="/"):
    return [f"{home}?{stamp}", *(f"/shelf/{number}?{stamp}&page=2" for number in range(12)), "/help"]


@pytest.mark.parametrize("token", ["8021934471205", "9fa3c07be1d24455", "104-2817465-9921034"])
@pytest.mark.parametrize("form", ["{path}?visit={token}", "{path}/{token}", "/{token}{path}", "{path};v={token}"])
@pytest.mark.parametrize("paths", [["/home", *(f"/shelf/{n}" for n in range(5))], [f"/{n}" for n in range(20)]])
def test_a_token_that_a_page_stamps_on_its_links_is_cut_wherever_it_stands(identity, token, form, paths):
    references = [form.format(path=path, token=token) for path in paths]
    assert identity.stamp([*references, "/help", "https://other.example/"], PAGE) == token
    assert [without_stamp(each, token) for each in references] == paths


@pytest.mark.parametrize(
    "back", ["/books/emma?page%3D2", "%2Fbooks%2Femma", "http%3A%2F%2Fshop.example%2Fbooks%2Femma"]
)
def test_the_way_back_to_a_list_is_cut_from_its_links(identity, back):
    references = [f"/books/emma/copy?id={n}&return={back}" for n in range(5)]
    stamp = identity.stamp([*references, *links("lang=en")], PAGE)
    assert [without_stamp(each, stamp) for each in references] == [f"/books/emma/copy?id={n}" for n in range(5)]


def test_a_list_that_passes_on_its_own_query_has_that_cut_and_no_other(identity):
    references = [f"/books/{n}/change/?filters=o%3D1%26p%3D2" for n in range(5)]
    assert without_stamp(references[0], identity.stamp(references, f"{PAGE}?o=1&p=2")) == "/books/0/change/"
    assert not identity.stamp(references, f"{PAGE}?o=2")


def test_a_form_action_loses_the_stamp_of_its_page_and_no_other_number(identity):
    page = turbohtml.parse("".join(f"<a href='{each}'>x</a>" for each in links("id=8021934471205")))
    assert identity.lasting("http://shop.example/find/8021934471205", PAGE, page) == "http://shop.example/find"
    assert identity.lasting("http://shop.example/buy/9780306406157", PAGE, page).endswith("157")


@pytest.mark.parametrize(
    ("references", "page"),
    [
        (links("lang=en"), PAGE),
        ([f"https://social{n}.example/share?url={PAGE}" for n in range(9)], PAGE),
        (links("folder=/books"), PAGE),
        (["/comments?on=/books/emma"] * 9, PAGE),
        (links("shop=8021934471205"), f"{PAGE}?shop=8021934471205"),
        (links("isbn=9780306406157", home="/reviews"), PAGE),
        (links("tag=8021934471205", home="http://other.example/"), PAGE),
        (links("id=8021934471205") + ["/plain"] * 20, PAGE),
        ([f"/?id=8021934471205&page={number}" for number in range(12)], PAGE),
        ([f"/{tab}/9780306406157" for tab in ("reviews", "sample", "offers", "editions", "quotes", "lists")], PAGE),
    ],
)
def test_a_value_that_may_choose_the_page_stays(identity, references, page):
    assert not identity.stamp(references, page)
