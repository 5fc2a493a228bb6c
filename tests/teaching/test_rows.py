from functools import cache

import pytest

from ontocrawl.errors import InputError
from ontocrawl.ontology.load import load_domain
from ontocrawl.ontology.shape import compile_shapes
from ontocrawl.teaching.rows import cells_of_pairs, known_records, read_rows

shapes = cache(lambda: compile_shapes(load_domain("books")))


def said(tmp_path, data, notes=None):
    path = tmp_path / "rows"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    found = known_records(read_rows(path), shapes(), (notes if notes is not None else []).append)
    return [(each.page, {field.key: typed for field, typed in each.values.items()}) for each in found]


@pytest.mark.parametrize(
    "data",
    [
        '{"page": "a.test/1", "price": 7.50, "author": ["Zoë Lee", "Bo Ray"], "publisher": null}\n',
        '\ufeff[\r\n {"Page": "a.test/1", "PRICE": "7.50",\r\n "author": "Zoë Lee; Bo Ray", "publisher": "-"}]',
        "page,price,author,publisher,isbn\na.test/1,7.50,Zoë Lee; Bo Ray,-,\n",
        'Our books\r\n\r\nPage; Price ;Author;Publisher\r\n a.test/1;7.50;"Zoë Lee\r\nBo Ray";\'-\r\n;;;\r\n',
        'page\tprice\tauthor\tpublisher\na.test/1\t7.50\t"[""Zoë Lee"", ""Bo Ray""]"\t-\n'.encode("utf-16"),
    ],
)
def test_rows_as_people_save_them(tmp_path, data):
    assert said(tmp_path, data) == [
        ("a.test/1", {"author": ("Zoë Lee", "Bo Ray"), "price": ("7.50",), "publisher": ()})
    ]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "has no rows"),
        ("url,price\na,1", "no column `page`"),
        ("page,price\n,1", "line 2: `page` is missing"),
        ("page,price\na,7,50", "line 2 has more cells than the header"),
        ('{"page": "a", "price": 1}\n{"page": ', "line 2: this is not JSON"),
        ('{"page": "a", "prize": 1}', "'prize' is no property of the ontology. Did you mean price"),
        ("[1]", "must be an object"),
        ("[" * 100_000, "too deep"),
        ("page,title\na,Zoë".encode("cp1252"), "not UTF-8"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, data, message):
    with pytest.raises(InputError, match=message):
        said(tmp_path, data)


def test_a_column_of_notes_is_passed_over_with_one_word(tmp_path):
    notes = []
    assert len(said(tmp_path, "page,price,remark\na,1,odd\nb,2,fine", notes)) == 2
    assert len(notes) == 1


def test_pairs_on_the_command_line():
    assert cells_of_pairs(["author=A", "author=B", "title=1=2", "isbn="]) == {
        "author": ["A", "B"],
        "title": "1=2",
        "isbn": "-",
    }
    with pytest.raises(InputError, match="not PROPERTY=VALUE"):
        cells_of_pairs(["Murray"])
