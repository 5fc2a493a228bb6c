import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontocrawl.text.wordnet import wordnet


def first(word):
    return wordnet().senses(word)[0].synset


@pytest.mark.parametrize(
    ("phrase", "lemma"),
    [
        ("Geese", "goose"),
        ("finches", "finch"),
        ("steam  locomotives", "steam locomotive"),
        ("quickly", None),
        ("", None),
    ],
)
def test_finds_the_dictionary_form(phrase, lemma):
    assert wordnet().lemma(phrase) == lemma


def test_synonyms_share_a_synset():
    assert first("writer") == first("authors")


def test_kinds_and_instances_lie_below_their_hypernyms():
    assert (
        wordnet().descendants(first("bird"))[first("penguin")] == wordnet().ancestors(first("penguin"))[first("bird")]
    )
    assert first("Beethoven") in wordnet().descendants(first("composer"))


def test_shares_allow_for_other_parts_of_speech():
    assert sum(sense.share for sense in wordnet().senses("penguin")) == 1
    assert sum(sense.share for sense in wordnet().senses("have")) < 0.01


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.integers(0, 82_114))
def test_each_lemma_leads_back_to_its_synset(number):
    for lemma in wordnet().synset(number).lemmas:
        assert number in [sense.synset for sense in wordnet().senses(lemma)]
