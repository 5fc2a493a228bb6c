import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontocrawl.extraction.forms.extractor import MAX_CONTROLS, MAX_FORMS
from ontocrawl.rdf import Facts
from tests.extraction.forms.reading import decide, forms, page_of, select, stages

CASES = {
    "label for": ("<input name=a id=x><p><label for=x>Title *</label>", ["Title"]),
    "label around": ("<label>Format <select name=a><option>Any</select> <small>see help</small></label>", ["Format"]),
    "label for a name": ("<input name=a><label for=a>Title</label><br><input name=b>", ["Title", None]),
    "label with a hint": ("<label for=x>Arrive <span>(dd/mm/yyyy)</span></label><input id=x>", ["Arrive"]),
    "aria": ("<b id=l>Author</b> or <input aria-labelledby=l><input aria-label=Title>", ["Author", "Title"]),
    "placeholder": ("<h2>Find</h2><input placeholder='Title or ISBN'>", ["Title or ISBN"]),
    "sample placeholder": ("<p>Author</p><input placeholder='e.g. Austen'>", ["Author"]),
    "value as a prompt": ("<input value='Your keywords'>", ["Your keywords"]),
    "left": ("<b>T</b>itle: <input> Author: <input>", ["Title", "Author"]),
    "cell to the left": (
        "<table><tr><th>Year<td><input> such as 1851<tr><th>Title<td><input></table>",
        ["Year", "Title"],
    ),
    "cell above": ("<table><tr><td>Title<td>Author<tr><td><input><td><input></table>", ["Title", "Author"]),
    "range in the cells above": (
        "<table><tr><td>From<td>To<td>Adults<tr><td><input><td><input><td><input></table>",
        ["From", "To", "Adults"],
    ),
    "sample under the label": ("<table><tr><td>Publisher<br>e.g. Penguin<td><input></table>", ["Publisher"]),
    "block above": (
        "<div><p>Title</p><input><p>No articles</p></div><div><p>Author</p><input></div>",
        ["Title", "Author"],
    ),
    "block below": ("<div><input><p>Title</p></div><div><input><p>Author</p></div>", ["Title", "Author"]),
    "definition list": ("<dl><dt>Title<dd><input><dt>Author<dd><input></dl>", ["Title", "Author"]),
    "right of a checkbox": ("<input type=checkbox name=a> Signed<br>Title<br><input>", ["Signed", "Title"]),
    "link in a sentence": (
        "<input type=checkbox> I accept the <a href=t>terms</a> of sale",
        ["I accept the terms of sale"],
    ),
    "left of a checkbox": ("<table><tr><td>Signed<td><input type=checkbox name=a></table>", ["Signed"]),
    "legend": (
        "<fieldset><legend>Binding</legend><input type=radio name=a> Cloth <input type=radio name=a> Paper</fieldset>",
        ["Binding"],
    ),
    "caption of a group": (
        "Condition: <label><input type=checkbox name=a>New</label><label><input type=checkbox name=a>Used</label>",
        ["Condition"],
    ),
    "first option": ("<select><option value=''>-- Language --<option>Latin</select>", ["Language"]),
    "first option that is a choice": ("<select><option>Latin<option>Greek</select>", [None]),
    "parts on one line": ("Date <select name=a></select> / <select name=b></select>", ["Date", "Date"]),
    "hidden message": ("Title <span style='display:none'>is required</span><input>", ["Title"]),
    "words for screen readers": ("<label>From<span class=sr-only>, city or airport</span><input></label>", ["From"]),
    "only words for screen readers": ("<label for=x class=sr-only>Search</label><input id=x>", ["Search"]),
    "required": (
        "<label for=x>From , required.</label><input id=x><label>To (required)<input></label>",
        ["From", "To"],
    ),
    "link in a label": ("<label for=x>Subject <a href=/list>browse all</a></label><input id=x>", ["Subject"]),
    "link that opens a label": ("<label for=x><a href=/tags>Tag</a> filter:</label><input id=x>", ["Tag filter"]),
    "link after a caption": ("<p>Language <a href=#>Reset</a><select><option value=''>Any</select>", ["Language"]),
    "caption over two boxes": ("<p>Year</p><div><input name=a></div><div><input name=b></div>", ["Year", "Year"]),
    "picture": ("<img alt=Author src=a.gif><input>", ["Author"]),
}


@pytest.mark.parametrize(("html", "labels"), CASES.values(), ids=CASES)
def test_labels(html, labels):
    (form,) = forms(f"<form>{html}</form>")
    assert [field["label"] for field in form["fields"]] == labels


@pytest.mark.parametrize(
    "html",
    [
        "<table><tr><td>Title:<td><form><input></form></table>",
        "<table><form><tr><td>Title<td><input></tr></form></table>",
        "<label for=x>Title</label><hr><p>Other words<form><input id=x></form>",
        "<form id=f></form><p>Title <input form=f>",
        "<div>Title <input><button>Go</button></div>",
    ],
)
def test_a_label_outside_the_form_element(html):
    assert [field["label"] for form in forms(html) for field in form["fields"]] == ["Title"]


def test_forms_past_the_limits_are_left_out_with_a_reason_and_the_rest_are_read():
    graph = decide(
        f"<form>{'<input name=a>' * 10 * MAX_CONTROLS}</form><form><button></button></form><form><input></form>"
    )
    assert select(graph, "SELECT ?why { ?page oc:formsLeftOut ?why }") == [("nothing-to-fill",), ("too-many-fields",)]
    assert len(select(graph, "SELECT ?form { ?form a oc:Form }")) == 1
    graph = decide("".join(f"<form action=/{n}><input></form>" for n in range(MAX_FORMS + 1)))
    assert select(graph, "SELECT ?why { ?page oc:formsLeftOut ?why }") == [("too-many-forms",)]


def test_a_search_form_after_a_cart_form_for_each_item_is_read():
    cart = "<form method=post action=/buy/book-{}><input name=qty><button>Add to cart</button></form>"
    carts = "".join(cart.format(chr(97 + n % 26) + chr(97 + n // 26)) for n in range(MAX_FORMS + 20))
    found = forms(f"{carts}<form action=/find>Author <input name=a> ISBN <input name=b><button>Search</button></form>")
    assert [form["action"] for form in found if form["entry"]] == ["http://shop.test/find"]


def test_a_form_is_labelled_by_its_button_and_its_first_fields():
    graph = decide("<form>Author <input name=a> ISBN <input name=b><button>Search</button></form><form><input></form>")
    assert select(graph, "SELECT ?label { [] a oc:Form ; rdfs:label ?label }") == [("Form",), ("Search: Author, ISBN",)]


PARTS = "<form> </form> <label> </label> <table> <tr> <td> <input> <select> <option> </select> <textarea> </textarea>"
PARTS += (
    " <div> </div> <fieldset> <legend> <button> <br> from to Title 著者 ( \x00 <svg> <template> <a/href> <img/alt=x>"
)
PARTS += " <input/type=radio> <input/type='radio'name=r> <input/form=f> <form/id=f> <input/type=hidden> <h1>"


@given(st.lists(st.sampled_from(PARTS.split()), max_size=30))
def test_any_markup_is_read_the_same_the_second_time(parts):
    observer, page = stages("books")[1], page_of(" ".join(parts))
    first, second = Facts(), Facts()
    observer.extract(page, first)
    observer.extract(page, second)
    assert (first.evidence, first.bulk) == (second.evidence, second.bulk)
