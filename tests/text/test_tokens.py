import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontocrawl.text.tokens import accented_words, spans, spellings, split_humps, stems, word_count, words

AWKWARD = "aZ9 -_ßİıüØœé\u0301\u0308\u00ad½⁄ﬁ²٣저\u110c\u1165著テ\u3099ﾃกิำनिΣςـ\ud800"
TEXT = st.text(st.sampled_from(AWKWARD) | st.characters(), max_size=20)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Straße", "STRASSE"),
        ("Yazarı", "YAZARI"),
        ("İçindekiler", "icindekiler"),
        ("Sorby", "Sørby"),
        ("Soerby", "Sørby"),
        ("Mueller", "Müller"),
        ("Muller", unicodedata.normalize("NFD", "MÜLLER")),
        ("coeur", "Cœur"),
        ("Łódź", "Lodz"),
        ("ΤΊΤΛΟΣ", "τιτλος"),
        ("저자", unicodedata.normalize("NFD", "저자")),
        ("ＩＳＢＮ１３", "isbn-13"),
        ("كِتَاب ٣", "کتاب 3"),
        ("paper\u00adback", "paperback"),
    ],
)
def test_texts_that_a_reader_takes_for_the_same_share_a_spelling(one, other):
    assert set(spellings(one)) & set(spellings(other))


@pytest.mark.parametrize(("one", "other"), [("poet", "pot"), ("かき", "かぎ"), ("किताब", "कताब")])
def test_different_words_stay_different(one, other):
    assert not set(spellings(one)) & set(spellings(other))


def test_words_are_runs_of_letters_or_digits_or_unspaced_characters():
    assert words("Straße 12b, 著者: किताब™") == ("strasse", "12", "b", "著", "者", "किताब")
    assert accented_words("Éditeur: MÜLLER") == ("éditeur", "müller")


def test_stemming_sees_the_accents():
    assert stems("Yazarı kitapları", "tr-TR") == stems("yazar kitap", "tr")
    assert stems("Éditeurs", "no such language") == ("editeurs",)


def test_unspaced_text_has_a_length_in_words():
    text = "図書館で本を読む a b"
    assert word_count(text, words(text)) == 6


@pytest.mark.parametrize("spaced", ["txt ISBN Code", "my URLs", "Bird Of Prey", "grande École", "min_price"])
def test_identifiers_part_at_their_humps(spaced):
    assert split_humps(spaced.replace(" ", "")) == spaced


@settings(max_examples=400, derandomize=True, deadline=None)
@given(TEXT)
def test_every_view_of_a_text_has_one_item_for_each_word(text):
    views = [*spellings(text), accented_words(text), stems(text, "de"), spans(text)]
    assert {len(view) for view in views} == {len(words(text))}
    assert all(word in words(text[start:end]) for word, (start, end) in zip(words(text), spans(text), strict=True))


@settings(max_examples=400, derandomize=True, deadline=None)
@given(TEXT)
def test_a_long_text_has_the_words_of_its_parts(text):
    assert words(f"{text} {'x ' * 30}") == words(text) + ("x",) * 30
