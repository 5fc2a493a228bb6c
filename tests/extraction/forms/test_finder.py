import html5lib
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontocrawl.extraction.forms import find_forms
from tests.extraction.forms.reading import page_of


def owned(html, **options):
    return [(form.attr("id"), [each.name for each in form.controls]) for form in find_forms(page_of(html, **options))]


def test_a_form_between_table_and_row_keeps_its_controls():
    html = "<table><form id=f><tr><td><input name=a><td><select name=b></select></tr></form></table><input name=c>"
    assert owned(html) == [("f", ["a", "b"]), ("", ["c"])]


def test_a_misnested_form_keeps_its_nameless_button():
    assert owned("<table><form id=f><tr><td><input name=a><button></button></form></table>") == [("f", ["a", ""])]


def test_a_form_that_its_parent_closes_owns_controls_up_to_its_end_tag():
    assert owned("<div><form id=f><input name=a></div><p><input name=b></form>") == [("f", ["a", "b"])]


def test_an_end_tag_in_a_script_or_a_comment_ends_nothing():
    html = "<div><form id=f></div><script>'</form>'</script><!-- </form> --><input name=a></form>"
    assert owned(html) == [("f", ["a"])]


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\r\n"), ("utf-8", "\r"), ("shift_jis", "\n"), ("utf-16", "")]
)
def test_positions_hold_in_any_encoding_and_line_ending(encoding, newline):
    lines = ["<p>検索", "検索<table><form id=f>", "<tr><td>本<input name=a>本</form><input name=b>", "</table>"]
    assert owned(newline.join(lines), encoding=encoding) == [("f", ["a"]), ("", ["b"])]


def test_the_form_attribute_beats_the_tree():
    html = "<input name=a form=g><form id=f><input name=b form=g><input name=c></form><form id=g></form>"
    assert owned(html) == [("f", ["c"]), ("g", ["a", "b"])]


def test_a_form_attribute_that_names_no_form_leaves_the_control_ownerless():
    assert owned("<form id=f><input name=a form=nothing></form>") == [("f", []), ("", ["a"])]


def test_templates_and_svg_hold_no_controls():
    assert owned("<form id=f><template><input name=a></template><svg><input name=b /></svg></form>") == [("f", [])]


def test_boxes_in_no_form_are_grouped_around_their_buttons():
    html = """<header><div><span><select name=in></select></span><span><input name=q></span><button name=go></button>
        </div></header><main><input type=checkbox name=menu></main><footer><p><input type=email name=e></footer>"""
    assert owned(html) == [("", ["in", "q", "go"]), ("", ["e"])]


def owners_by_html5lib(html):
    """html5lib's tree builder keeps the form pointer, so note it as each input is made."""
    pointed = {}

    class Builder(html5lib.getTreeBuilder("etree")):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            plain = self.elementClass

            def noting(*parts):
                element = plain(*parts)
                pointed[element._element] = self.formPointer and self.formPointer._element
                return element

            self.elementClass = noting

    root = html5lib.HTMLParser(Builder, namespaceHTMLElements=False).parse(html)
    nearest = {control: form for form in root.iter("form") for control in form.iter("input")}
    owners = {
        each.get("name"): nearest.get(each) if pointed[each] is None else pointed[each] for each in root.iter("input")
    }
    return {name: form.get("id") for name, form in owners.items() if form is not None}


TAGS = [
    "<form id=#>",
    "</form>",
    "<input name=#>",
    "<input name=#>",
    "<table>",
    "</table>",
    "<tr>",
    "<td>",
    "<div>",
    "</div>",
    "<li>",
    "\n",
]


@given(st.lists(st.sampled_from(TAGS), max_size=25))
def test_ownership_agrees_with_html5lib(tags):
    html = "".join(tag.replace("#", f"n{number}") for number, tag in enumerate(tags))
    assert {name: form for form, names in owned(html) for name in names if form} == owners_by_html5lib(html)
