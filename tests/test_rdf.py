from decimal import Decimal

import pyoxigraph as ox
from hypothesis import given
from hypothesis import strategies as st

from ontocrawl.rdf import OC, Facts, literal, mint, printable
from ontocrawl.store.graph import python_value


def stored(value):
    facts = Facts()
    facts.add(mint("thing"), OC.reason, literal(value))
    (quad,) = ox.parse("".join(facts.evidence).encode(), ox.RdfFormat.N_TRIPLES)
    return quad


@given(st.text(st.characters(exclude_categories=()) | st.sampled_from('"\\\n\r\x1b\0<>. ')))
def test_any_text_stays_one_literal_that_xml_can_carry(text):
    quad = stored(text)
    assert quad.object.value == printable(text)
    assert not {"\x1b", "\0", "\r"} & set(quad.object.value)
    (back,) = ox.parse(ox.serialize([quad], format=ox.RdfFormat.RDF_XML), ox.RdfFormat.RDF_XML)
    assert back.object.value.strip() == quad.object.value.strip()


def test_numbers_and_booleans_keep_their_type():
    for value in (True, 3, 0.25, Decimal("1E+3")):
        back = python_value(stored(value).object)
        assert (back, type(back)) == (value, type(value))


def test_undoing_a_page_lets_the_next_describe_what_they_share():
    facts, shared = Facts(), mint("form")
    mark = facts.mark()
    assert (facts.once(shared), facts.once(shared), facts.first(shared), facts.first(shared)) == (True, False) * 2
    facts.add(shared, OC.reason, literal("x"))
    facts.undo(mark)
    assert (facts.evidence, facts.once(shared), facts.first(shared)) == ([], True, True)
