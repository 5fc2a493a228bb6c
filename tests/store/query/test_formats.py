import csv
import io
import json
from decimal import Decimal

import pyoxigraph as ox
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontocrawl.errors import InputError
from ontocrawl.rdf import printable
from ontocrawl.store.files.output import replacing
from ontocrawl.store.query.formats import write_results, write_rows

TEXT = st.text(st.sampled_from("=+-@ \t\n\"',;\\aé1")).map(printable)
TERMS = st.one_of(
    st.one_of(TEXT, st.integers(-(2**62), 2**62), st.booleans(), st.floats(allow_nan=False)).map(ox.Literal),
    st.sampled_from(["5", "-0.5", "0.0000001"]).map(
        lambda digits: ox.Literal(digits, datatype=ox.NamedNode("http://www.w3.org/2001/XMLSchema#decimal"))
    ),
)


def results(terms):
    return ox.Store().query(f"SELECT ?x {{ VALUES ?x {{ {' '.join(map(str, terms))} }} }}")


def written(terms, format, limit=None):
    out = io.BytesIO()
    write_results(results(terms), format, out, {}, limit)
    return out.getvalue()


@given(st.lists(TERMS, max_size=4), st.sampled_from(["tsv", "json"]), st.sampled_from([None, 2]))
def test_tsv_and_json_lose_nothing(terms, format, limit):
    back = ox.parse_query_results(written(terms, format, limit), ox.QueryResultsFormat.from_extension(format))
    assert [row[0] for row in back] == [row[0] for row in results(terms)][:limit]


@given(TEXT, st.sampled_from([("csv", csv.excel), ("tsv", csv.excel_tab)]))
def test_no_text_reaches_a_spreadsheet_as_a_formula(text, format):
    name, dialect = format
    _, (cell, *_) = csv.reader(io.StringIO(written([ox.Literal(text)], name).decode(), newline=""), dialect)
    assert not cell.lstrip().startswith(tuple("=+-@"))


def test_rows_keep_numbers_and_join_lists():
    rows = [{"price": Decimal("-7.5"), "author": ["A", "B"], "main": True, "fields": [{"name": "q"}], "isbn": None}]
    out = io.BytesIO()
    write_rows(rows, (), "csv", out)
    assert out.getvalue() == b'price,author,main,fields,isbn\r\n-7.5,A; B,true,"[{""name"": ""q""}]",\r\n'


@pytest.mark.parametrize("count", [0, 1, 2])
def test_rows_as_json_are_one_array(count):
    out = io.BytesIO()
    write_rows([{"price": Decimal("7.5")}] * count, (), "json", out)
    assert json.loads(out.getvalue()) == [{"price": 7.5}] * count


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("old")
    with pytest.raises(InputError, match="disk is full"), replacing(path) as out:
        out.write(b"half")
        raise OSError("The disk is full")
    assert [(each, each.read_text()) for each in tmp_path.iterdir()] == [(path, "old")]
