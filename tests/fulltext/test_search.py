import io
import json
import os
import shutil
from unittest.mock import Mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ontocrawl
from ontocrawl import parallel
from ontocrawl.errors import InputError
from ontocrawl.fulltext import documents, index

BOOKS = {
    "a.example/eyre": ("Jane Eyre", "Charlotte Brontë", "9780141441146", "A governess runs away."),
    "a.example/pride": ("Pride and Prejudice", "Jane Austen", "9780141439518", "Five sisters; compare Jane Eyre."),
    "b.example/time": ("The Time Machine", "H. G. Wells", "9780143038412", "An e-book of the far future."),
    "b.example/worlds": (
        "The War of the Worlds",
        "Herbert George Wells",
        "9780141441030",
        "ISBN 0-8044-2957-X was it.",
    ),
    "b.example/atem": ("Atemschaukel", "Herta Müller", "9783446233911", "日本語の翻訳もあります。"),
}


def save(folder, url, title, author, isbn, blurb):
    book = {"@context": "https://schema.org", "@type": "Book", "name": title, "author": author, "isbn": isbn}
    (path := folder / f"{url.replace('/', '-')}.html").write_text(
        f'<meta charset=utf-8><base href="https://{url}"><title>{title}</title><nav>Basket</nav>'
        f"<script type=application/ld+json>{json.dumps(book)}</script><h1>{title}</h1><p>A novel by {author}"
        f"<p>{blurb}<p>Paperback, from a publisher of books. ISBN: {isbn}",
        encoding="utf-8",
    )
    return path


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    saved = tmp_path_factory.mktemp("saved")
    for url, book in BOOKS.items():
        save(saved, url, *book)
    (saved / "soup.html").write_text('<base href="https://c.example/soup"><title>Soup</title><p>Boil the leeks.')
    return ontocrawl.ingest(saved, store=tmp_path_factory.mktemp("text") / "ontocrawl-store", workers=1).store


@pytest.fixture(scope="module")
def store(folder):
    with ontocrawl.Store(folder) as opened:
        yield opened


def names(rows):
    return [row["page"].rpartition("/")[2] for row in rows]


def exported(store, what, format="jsonl", **selection):
    store.export(what, out := io.BytesIO(), format, **selection)
    return [json.loads(line) for line in out.getvalue().splitlines()] if format == "jsonl" else out.getvalue().decode()


@pytest.mark.parametrize("kind", ["item", "page"])
@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("bronte", "eyre"),
        ("austen pride", "pride"),
        ("Austen, Jane", "pride"),
        ('"jane austen"', "pride"),
        ("AUST*", "pride"),
        ("H.G. Wells machines", "time"),
        ("HG Wells time", "time"),
        ("978-0-14-303841-2", "time"),
        ("ISBN 978 0 14 303841 2", "time"),
        ("wells 0143038419", "time"),
        ("Mueller", "atem"),
        ("muller", "atem"),
    ],
)
def test_a_book_is_found_as_people_type_it(store, kind, words, found):
    assert names(store.find(words, kind)) == [found]


def test_initials_stand_for_the_names_of_an_item(store):
    assert sorted(names(store.find("H.G. Wells"))) == sorted(names(store.find("H. G. Wells"))) == ["time", "worlds"]
    assert names(store.find("J. Austen")) == ["pride"] and not store.find("T.W.")


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("翻訳", ["atem"]),
        ("訳翻", []),
        ("9780804429573", ["worlds"]),
        ("running", ["eyre"]),
        ("basket", []),
        ('"austen jane"', []),
    ],
)
def test_pages_are_searched_by_their_own_text(store, words, found):
    assert names(store.find(words, "page")) == found


def test_a_title_ranks_first_and_a_snippet_marks_the_words(store):
    assert names(store.find("eyre", "page")) == ["eyre", "pride"]
    (row,) = found = store.find("eyre", "page", limit=1, offset=1)
    assert found.total == 2 and [row["snippet"][start:end] for start, end in row["marks"]] == ["Eyre"]


@settings(max_examples=60)
@given(
    st.text(alphabet='"*()^:+-.,\0 aÄ字½') | st.sampled_from(["a AND", "NEAR(a b)", "title: a", "a OR b"]) | st.text()
)
def test_nothing_that_is_typed_is_syntax(store, typed):
    try:
        assert store.find(typed).total <= len(BOOKS)
    except InputError as error:
        assert "a word or a number" in str(error)


def test_exports_are_narrowed_by_words_site_class_and_relevance(store):
    assert names(exported(store, "text")) == ["eyre", "pride", "atem", "time", "worlds", "soup"]
    assert exported(store, "text", site="WWW.c.example")[0]["text"] == "Boil the leeks."
    assert names(exported(store, "text", relevant=True)) == names(exported(store, "text", of_class="book"))
    assert "soup" not in names(store.texts(relevant=True))
    assert sorted(names(exported(store, "pages", words="jane", site=["https://a.example/x"]))) == ["eyre", "pride"]
    assert names(exported(store, "items", words="wells", of_class="Book")) == ["time", "worlds"]
    assert names(exported(store, "records", words="eyre", of_class="book:Book")) == ["eyre"]
    assert len(json.loads(exported(store, "records", "jsonld", site="b.example"))["@graph"]) == 3


@pytest.mark.parametrize(
    ("what", "options", "advice"),
    [
        ("text", {"site": "a.exampel"}, "Did you mean a.example"),
        ("records", {"of_class": "Bok"}, "Did you mean Book"),
        ("graph", {"words": "jane"}, "cannot be narrowed"),
        ("text", {"format": "markdown"}, "--output DIR"),
        ("text", {"format": "turtle"}, "Choose from"),
    ],
)
def test_a_mistake_is_named(store, what, options, advice):
    with pytest.raises(InputError, match=advice):
        exported(store, what, **options)


def test_the_cores_give_the_same_text_as_one_process(store, monkeypatch):
    alone = exported(store, "text")
    monkeypatch.setattr(parallel, "WORTH_CHILDREN", 1)
    monkeypatch.setattr(parallel, "PAGES_IN_A_JOB", 2)
    assert exported(store, "text") == alone != []


def test_the_index_follows_the_store_and_reads_only_what_changed(folder, tmp_path, monkeypatch):
    copy = shutil.copytree(folder, tmp_path / "store", ignore=shutil.ignore_patterns("snapshots"))
    before = ontocrawl.Store(copy)
    assert before.find("governess", "page") and before.find("bronte")
    ontocrawl.ingest(
        save(tmp_path, "d.example/new", "Villette", "Charlotte Brontë", "9780140434798", "A teacher."),
        store=copy,
        workers=1,
    )
    read, parse = [], documents.parse_page
    monkeypatch.setattr(documents, "parse_page", lambda response: read.append(response.url) or parse(response))
    with ontocrawl.Store(copy) as after:
        assert not after.find("nowhere", "page") and read == ["https://d.example/new"]
        assert sorted(names(after.find("bronte"))) == ["eyre", "new"]
        assert names(before.find("bronte")) == ["eyre"]
    os.utime(changed := save(tmp_path, "d.example/new", "Shirley", "Currer Bell", "9780141439860", "A mill."))
    ontocrawl.ingest(changed, store=copy, workers=1)
    with ontocrawl.Store(copy) as after:
        assert not after.find("villette", "page") and not after.find("villette") and after.find("mill", "page")


def test_a_nested_record_is_searched_and_shown_by_its_values(tmp_path):
    job = {"@type": "JobPosting", "title": "Weaver", "description": "We weave.", "hiringOrganization": {"name": "Mill"}}
    (page := tmp_path / "job.html").write_text(f"<script type=application/ld+json>{json.dumps(job)}</script><h1>Weaver")
    with ontocrawl.Store(ontocrawl.ingest(page, ontology="jobs", store=tmp_path / "s", workers=1).store) as store:
        assert "Mill" in store.find("mill")[0]["snippet"] and not store.find("name")


def test_a_damaged_or_unwritable_index_is_built_anew(store, folder, monkeypatch):
    (folder / "page-search.sqlite").write_bytes(b"not a database" * 100)
    assert names(store.find("leeks", "page")) == ["soup"]
    monkeypatch.setattr(index, "locked", Mock(side_effect=PermissionError))
    assert names(store.find("leeks", "page")) == ["soup"]
