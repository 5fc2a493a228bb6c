import asyncio

import pytest

import ontocrawl
from ontocrawl.learn.labels import shape
from ontocrawl.learn.review import Verdicts, learn
from ontocrawl.pipeline.progress import Progress
from ontocrawl.settings import Settings
from tests.commands import select

BOOK = "https://w3id.org/ontocrawl/books#"
WORKS = [
    ("Emma", "Jane Austen", "Murray Press", "9780141439587", "320 g"),
    ("Dracula", "Bram Stoker", "Constable Press", "9780141439846", "410 g"),
    ("Middlemarch", "George Eliot", "Blackwood Press", "9780141439549", "650 g"),
    ("Frankenstein", "Mary Shelley", "Lackington Press", "9780141439471", "240 g"),
]
FORM = """<form action="/find"><label>Author <input name="a"></label><label>ISBN <input name="i"></label>
<label>Keywords <input name="k"></label><label>Brought out through <select name="p">{}</select></label>
<button>Search</button></form>"""


@pytest.fixture
def store(tmp_path):
    """Three shops. One has a label of its own for the publisher, and all have two labels that no property has."""
    for site, label in {"a": "Publisher", "b": "Publisher", "c": "Issuer"}.items():
        for number, (title, author, publisher, isbn, weight) in enumerate(WORKS):
            pairs = {
                "Author": author,
                label: publisher,
                "ISBN": isbn,
                "Heft": weight,
                "Chosen for us": WORKS[number - 1][1],
            }
            table = "".join(f"<tr><th>{name}</th><td>{value}</td></tr>" for name, value in pairs.items())
            form = FORM.format("".join(f"<option>{work[2]}" for work in WORKS))
            (tmp_path / f"{site}{number}.html").write_text(
                f'<html lang="en"><link rel="canonical" href="http://{site}.test/{number}"><title>{title}</title>'
                f"<header>{form}</header><main><h1>{title}</h1><p>Price: £7.5{number}</p><table>{table}</table></main>"
            )
    ontocrawl.ingest(sorted(tmp_path.glob("*.html")), store=tmp_path / "store", workers=1)
    return tmp_path / "store"


def test_labels_become_synonyms_and_properties_which_are_then_extracted(store):
    def run(**verdicts):
        return asyncio.run(learn(store, Verdicts(**verdicts), Settings(workers=1), Progress())).proposals

    found = {each.term: (each.kind, each.parent) for each in run() if each.score > 0.5}
    assert found["issuer"] == ("synonym", BOOK + "publisher")
    assert found["brought out through"] == ("synonym", BOOK + "publisher")
    assert found["heft"] == ("property", BOOK + "Book")
    assert found["chosen for us"] == (
        "property",
        BOOK + "Book",
    )  # Its values are authors, but each stands beside another.
    assert "keywords" not in found

    run(accept=["issuer", "heft"])
    rows = select(
        store, "SELECT ?by ?heft { <http://c.test/0> oc:hasRecord [ book:publisher ?by ; learned:heft ?heft ] }"
    )
    assert rows == [("Murray Press", "320 g")]


def test_values_of_one_sort_have_one_shape():
    assert shape("Jane Austen") == shape("Bram Stoker") != shape("12 March 1851")
    assert shape("978-0-14-143958-7") == shape("9780141439846") != shape("0141439580")
