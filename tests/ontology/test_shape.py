import json

import pyshacl
import pytest
import rdflib

from ontocrawl.errors import OntologyError
from ontocrawl.ontology.io.schema import Notation, render_schema
from ontocrawl.ontology.load import load_domain
from ontocrawl.ontology.shape import compile_shapes
from tests.commands import fail, succeed
from tests.extraction.records.extracting import books

PREFIXES = """@prefix : <http://example.org/tea#> . @prefix oc: <https://w3id.org/ontocrawl/ns#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> . @prefix book: <https://w3id.org/ontocrawl/books#> .
<http://example.org/tea> a owl:Ontology . :Tea a owl:Class .
"""


def shapes_of(tmp_path, turtle):
    (tmp_path / "tea.ttl").write_text(PREFIXES + turtle)
    return compile_shapes(load_domain(tmp_path / "tea.ttl"))


def test_the_book_shape_follows_the_restrictions():
    (book,) = compile_shapes(books())
    assert [field.name for field in book.fields if field.necessary] == ["title", "author", "price"]
    assert [field.name for field in book.fields if field.is_list] == ["author"]


def test_a_subclass_in_focus_inherits_the_shape():
    (novel,) = compile_shapes(load_domain("books", focus=["Novel"]))
    assert novel.name == "Novel"
    assert [field.name for field in novel.fields] == [field.name for field in compile_shapes(books())[0].fields]


def test_plain_properties_take_their_types_from_their_names_and_ranges(tmp_path):
    (tea,) = shapes_of(
        tmp_path,
        """:Oolong rdfs:subClassOf :Tea . :price a owl:DatatypeProperty ; rdfs:domain :Tea .
        :grams a owl:DatatypeProperty ; rdfs:domain :Oolong ; rdfs:range xsd:int .
        :type a owl:DatatypeProperty ; rdfs:domain [ owl:unionOf ( :Tea ) ] .""",
    )
    types = {field.key: field.value_type for field in tea.fields}
    assert types == {"label": "name", "price": "money", "currency": "currency", "grams": "integer", "type_": "text"}


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *[("releaseDate", "date"), ("dateOfBirth", "date"), ("runningTime", "duration"), ("entryFee", "money")],
        *[("trailerUrl", "url"), ("seatCount", "integer"), ("director", "person"), ("update", "text")],
    ],
)
def test_a_word_of_its_name_gives_a_property_its_type(tmp_path, name, kind):
    (tea,) = shapes_of(tmp_path, f":{name} a owl:DatatypeProperty ; rdfs:domain :Tea .")
    assert tea.fields[1].value_type == kind


def test_an_unknown_value_type_is_refused_with_the_choices(tmp_path):
    with pytest.raises(OntologyError, match=r"oc:valueType of cost is 'cash'. Give one of: name, .*money"):
        shapes_of(tmp_path, ':cost a owl:DatatypeProperty ; rdfs:domain :Tea ; oc:valueType "cash" .')


def test_the_dtd_marks_cardinalities():
    assert "<!ELEMENT Book (title, author+, price, format?," in render_schema(compile_shapes(books()), Notation.DTD)


@pytest.mark.parametrize(
    ("facts", "conforms"),
    [
        ('book:title "Emma" ; book:author "Jane Austen" ; book:price 7.5', True),
        ('book:title "Emma" ; book:price 7.5 ; oc:incomplete true', True),
        ('book:title "Emma" ; book:price 7.5', False),
        ('book:title "Emma" ; book:isbn "0141439580" ; oc:incomplete true', False),
    ],
)
def test_the_shacl_shape_excuses_a_missing_item_only_if_it_is_marked(facts, conforms):
    shapes = rdflib.Graph().parse(data=render_schema(compile_shapes(books()), Notation.SHACL), format="turtle")
    data = rdflib.Graph().parse(data=f"{PREFIXES} :emma a book:Book ; {facts} .", format="turtle")
    assert pyshacl.validate(data, shacl_graph=shapes)[0] is conforms


def test_the_command_prints_a_json_schema_of_an_exported_row():
    schema = json.loads(succeed("ontology", "schema", "books", "--format", "json-schema"))
    assert schema["properties"]["author"] == {"type": "array", "items": {"type": "string"}}
    assert set(schema["then"]["properties"]) == {"author", "price"}


def test_the_command_says_when_there_are_no_records(tmp_path):
    (tmp_path / "tea.ttl").write_text(PREFIXES)
    assert "describes no records" in fail("ontology", "schema", tmp_path / "tea.ttl")


SCHEMA = "@prefix schema: <https://schema.org/> .\n"


@pytest.mark.parametrize(
    ("said", "value_type", "is_list"),
    [
        ("rdfs:range xsd:duration", "duration", False),
        ("rdfs:range xsd:anyURI", "url", False),
        ("rdfs:range xsd:anyURI ; oc:mapsTo schema:image", "image", False),
        ("rdfs:range xsd:string ; oc:mapsTo schema:articleBody", "long-text", False),
        ("oc:mapsTo schema:recipeIngredient", "text", True),
        ("oc:mapsTo schema:availability", "enumeration", False),
        ('rdfs:range [ owl:oneOf ( "green" "black" ) ]', "enumeration", False),
        ("oc:mapsTo schema:weight", "quantity", False),
        ('rdfs:label "weight"', "text", False),
        ('rdfs:label "phone"', "phone", False),
        ('oc:valueType "ISSN"', "identifier", False),
        ('oc:valueType "Long text"', "long-text", False),
    ],
)
def test_a_type_follows_from_the_range_and_the_mapping(tmp_path, said, value_type, is_list):
    (tea,) = shapes_of(tmp_path, f"{SCHEMA} :it a owl:DatatypeProperty ; rdfs:domain :Tea ; {said} .")
    assert (tea.fields[1].value_type, tea.fields[1].is_list) == (value_type, is_list)


def test_an_object_property_holds_records_or_chooses_among_individuals(tmp_path):
    (tea,) = shapes_of(
        tmp_path,
        """:name a owl:DatatypeProperty ; rdfs:domain [ owl:unionOf ( :Tea :Garden ) ] . :Garden a owl:Class .
        :grownIn a owl:ObjectProperty ; rdfs:domain :Tea ; rdfs:range :Garden .
        :Season a owl:Class . :Spring a :Season .
        :flush a owl:ObjectProperty ; rdfs:domain :Tea ; rdfs:range :Season .""",
    )
    _, flush, grown_in = tea.fields
    assert [option.iri for option in flush.options] == ["http://example.org/tea#Spring"]
    assert (grown_in.is_list, [field.name for field in grown_in.nested.fields]) == (True, ["name"])


def test_a_class_of_schema_org_has_its_usual_properties_and_its_offer_s_price(tmp_path):
    loose = {"name": "Thing", "sameAs": "Thing", "offers": "Product", "sku": "Product", "mileage": "Vehicle"}
    turtle = "".join(
        f"schema:{name} a rdf:Property ; schema:domainIncludes schema:{owner} ; schema:rangeIncludes schema:Text .\n"
        for name, owner in loose.items()
    )
    (tmp_path / "schema.ttl").write_text(
        f"""{PREFIXES} {SCHEMA} @prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> . {turtle}
        schema:Thing a rdfs:Class . schema:Product a rdfs:Class ; rdfs:subClassOf schema:Thing .
        schema:Vehicle a rdfs:Class ; rdfs:subClassOf schema:Product ."""
    )
    (product,) = compile_shapes(load_domain(tmp_path / "schema.ttl", focus=["Product"]))
    assert {field.name for field in product.fields} == {
        "name",
        "sku",
        "offers",
        "price",
        "priceCurrency",
        "availability",
    }
