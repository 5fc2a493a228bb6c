import re

from hypothesis import given, settings
from hypothesis import strategies as st

from ontocrawl.text.phrases import PhraseIndex, any_of

TEXT = st.text("ab.$( é", max_size=5)
WORDS = st.lists(st.sampled_from("abc"), min_size=1, max_size=3).map(tuple)


def test_a_phrase_hides_those_inside_it():
    index = PhraseIndex([("price", "own"), ("list price", "former"), ("Préis", "own")], plurals=True)
    assert index.find("List prices, price and preis") == [(0, 2, "former"), (2, 3, "own"), (4, 5, "own")]
    assert index.find("list price", nested=True) == [(1, 2, "own"), (0, 2, "former")]


def test_either_side_may_spell_an_umlaut_out():
    index = PhraseIndex([("Müller", 1), ("Buecher", 2), ("poet", 3)])
    assert [meaning for _, _, meaning in index.find("Mueller, Muller, Müller: Bücher, pot")] == [1, 1, 1, 2]


def test_finds_phrases_in_unspaced_text_and_by_stem():
    assert PhraseIndex([("저자", 1), ("著者", 2)]).find("저자는 本の著者") == [(0, 2, 1), (5, 7, 2)]
    assert PhraseIndex([("Taschenbuch", 1)], stemmed="de").exactly("Taschenbücher") == (1,)


@settings(max_examples=200, derandomize=True)
@given(st.sets(WORDS, max_size=5), st.lists(st.sampled_from("abc"), max_size=8).map(tuple))
def test_finds_what_trying_every_span_would(phrases, text):
    index = PhraseIndex((" ".join(phrase), phrase) for phrase in phrases)
    every = {(a, b, text[a:b]) for b in range(len(text) + 1) for a in range(b) if text[a:b] in phrases}
    outer = [one for one in every if not any(other[0] <= one[0] and one[1] <= other[1] for other in every - {one})]
    assert set(index.find(text, nested=True)) == every
    assert index.find(text) == sorted(outer)


@settings(max_examples=200, derandomize=True)
@given(st.lists(TEXT.filter(bool), max_size=8), TEXT)
def test_any_of_matches_the_longest_of_its_texts(texts, text):
    match = re.match(any_of(texts), text)
    assert (match and match[0]) == max(filter(text.startswith, texts), key=len, default=None)
