import unicodedata
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontocrawl.ontology.lexicon import Lexicon
from ontocrawl.ontology.load import load_domain
from ontocrawl.ontology.names import local_name

PREFIXES = """@prefix : <http://example.org/t#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""
BIRDS = """:Bird a owl:Class . :Seabird rdfs:subClassOf :Bird . :BirdOfPrey rdfs:subClassOf :Bird .
:Goose rdfs:subClassOf :Bird . :Feather a owl:Class . :Crane rdfs:subClassOf :Bird ."""


@pytest.fixture
def lexicon_of(tmp_path):
    def build(turtle):
        (tmp_path / "topic.ttl").write_text(PREFIXES + turtle)
        return Lexicon(load_domain(tmp_path / "topic.ttl"))

    return build


@cache
def books():
    return Lexicon(load_domain("books"))


def counted(lexicon, text, language=""):
    return {local_name(iri): round(count) for iri, count in lexicon.count(text, language).items()}


def test_counts_plurals_and_prefers_the_longest_phrase(lexicon_of):
    text = "GEESE, a goose’s feathers and birds of prey—birds!"
    assert counted(lexicon_of(BIRDS), text) == {"Goose": 2, "Feather": 1, "BirdOfPrey": 1, "Bird": 1}


def test_folds_a_kind_into_the_nearest_concept(lexicon_of):
    assert counted(lexicon_of(BIRDS), "An albatross, an osprey and a woodpecker") == {
        "Seabird": 1,
        "BirdOfPrey": 1,
        "Bird": 1,
    }


def test_the_other_concepts_choose_the_sense(lexicon_of):
    text = "A whooping crane sat on the davit."
    machines = ":LiftingDevice a owl:Class . :Crane rdfs:subClassOf :LiftingDevice . :Hoist a owl:Class ."
    assert counted(lexicon_of(BIRDS), "davit") == {}
    assert counted(lexicon_of(BIRDS), text) == {"Crane": 1}
    assert counted(lexicon_of(machines), "davit") == {"Crane": 1}


def test_a_sense_without_support_brings_no_kinds(lexicon_of):
    assert counted(lexicon_of(":Class a owl:Class . :Thread a owl:Class ."), "dental floss for the bourgeoisie") == {}


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("Neue Taschenbücher der Verlage", "de-at", {"Paperback": 1, "publisher": 1}),
        ("Новые книгами издательства", "ru", {"Book": 1, "publisher": 1}),
        ("Издательство", "", {"publisher": 1}),
        ("この電子書籍の著者は図書館にいる", "ja", {"EBook": 1, "author": 1, "Library": 1}),
        ("출판사에서", "en", {"publisher": 1}),
        (unicodedata.normalize("NFD", "ÉDITEUR"), "fr", {"publisher": 1}),
        ("ＩＳＢＮ: paper\u00adback", "", {"isbn": 1, "Paperback": 1}),
        ("editorial", "es", {"publisher": 1}),
        ("editorial", "en", {"Nonfiction": 1}),
        ("written by", "en", {}),
    ],
)
def test_reads_each_language(text, language, expected):
    assert counted(books(), text, language) == expected


def test_unspaced_text_has_a_length_in_words():
    assert books().read("図書館で本を読む" * 50).length > 100


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text(st.characters(), max_size=80))
def test_a_term_is_found_after_any_text(text):
    assert counted(books(), f"{text} . cookbooks")["Cookbook"] >= 1


def test_a_term_matches_however_its_letters_are_spelt(lexicon_of):
    lexicon = lexicon_of(':Buecher a owl:Class . :X a owl:Class ; rdfs:label "Straße"@de , "cœur"@fr , "thé"@fr .')
    assert counted(lexicon, "BÜCHER in the Strasse, coeur") == {"Buecher": 1, "X": 2}
