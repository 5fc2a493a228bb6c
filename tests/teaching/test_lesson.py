"""Teaching a store on disk."""

import shutil

import pytest

import ontocrawl
from ontocrawl import parallel
from ontocrawl.errors import InputError
from ontocrawl.explain.report import explain_stored
from ontocrawl.store.decide import rereading
from ontocrawl.store.reader import read_store
from tests.commands import call, succeed, timeless
from tests.teaching import shop

EMMA = shop.url("Emma")
PUBLISHERS = {title: maker for title, (_, _, maker) in shop.BOOKS.items()}


@pytest.fixture(scope="module")
def untaught(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shops")
    shop.ingest(folder, shop.pages() | shop.pages("other.test"))
    return folder / "store"


@pytest.fixture
def store(untaught, tmp_path):
    return shutil.copytree(untaught, tmp_path / "store", ignore=shutil.ignore_patterns("snapshot*"))


def test_a_lesson_changes_its_own_site_survives_a_reload_and_can_be_undone(store, monkeypatch):
    before = timeless(store)
    lesson = ontocrawl.teach(EMMA, publisher="John Murray", format=None, store=store)
    assert str(lesson) == "removed format on 5 pages; filled publisher on 4 pages"
    assert (shop.url("Kim"), "Kim", "publisher", None, "Macmillan") in lesson.corrections
    assert shop.column(store, "publisher") == PUBLISHERS
    assert not any(shop.column(store, "publisher", "other.test").values())
    assert [(row["property"], row["label"], row["gives"]) for row in ontocrawl.examples(store)] == [
        ("format", None, 0),
        ("publisher", "Issuer", 4),
    ]
    with read_store(store) as reader:
        assert f'taught as "John Murray" on {EMMA}' in str(explain_stored(reader, shop.url("Kim")))

    taught = timeless(store)
    assert str(ontocrawl.reload(store=store, workers=1)) == "no verdict changed"
    assert timeless(store) == taught
    monkeypatch.setattr(parallel, "WORTH_CHILDREN", 1)
    assert str(ontocrawl.unteach(lesson)) == "filled format on 5 pages; removed publisher on 4 pages"
    assert timeless(store) == before


def test_examples_hold_for_later_pages_and_say_when_they_no_longer_fit(store, tmp_path):
    ontocrawl.teach({"page": EMMA, "publisher": "John Murray"}, store=store)
    redesigned = "<title>Kim | Books</title><h1>Kim</h1><p>Author: Rudyard Kipling<p>ISBN 9780141439587<p>Price: £9"
    later = {
        EMMA: shop.page("Emma", "Jane Austen", "5.00", "Egerton"),
        shop.url("Heidi"): shop.page("Heidi", "Johanna Spyri", "3.00", "Perthes"),
        shop.url("Kim"): redesigned,
    }
    notes = shop.ingest(tmp_path, later)
    assert shop.column(store, "publisher") == PUBLISHERS | {"Emma": "Egerton", "Heidi": "Perthes", "Kim": None}
    assert any(f"do not fit 1 of its pages, such as {shop.url('Kim')}" in note for note in notes)


def test_examples_are_written_out_removed_and_taken_back(store, tmp_path):
    done = call("teach", EMMA, "publisher=John Murray", "isbn=9780141439587", "--store", store)
    assert done.stdout == "Learned 1 example:\n  filled publisher on 4 pages\n"
    assert "The isbn '9780141439587' is not on" in done.stderr
    (tmp_path / "kept.ttl").write_text(succeed("examples", "--format", "turtle", "--store", store))
    with pytest.raises(InputError, match="no example of price"):
        ontocrawl.unteach(EMMA, "price", store=store)
    assert str(ontocrawl.unteach(EMMA, "publisher", store=store)) == "removed publisher on 4 pages"
    assert str(ontocrawl.teach(tmp_path / "kept.ttl", store=store)) == "filled publisher on 4 pages"


def test_in_an_edited_export_only_the_edits_count(store):
    with ontocrawl.Store(store) as opened:
        rows = [
            row | {"publisher": "Harper"} if row["page"] == shop.url("Nostromo") else row for row in opened.records()
        ]
    lesson = ontocrawl.teach(rows, store=store)
    assert {each.page for each in lesson.added} == {shop.url("Nostromo")}
    assert str(lesson) == "filled publisher on 4 pages"


def test_an_example_that_leaned_on_a_removed_one_is_learned_anew(store):
    rows = [{"page": shop.url(title), "publisher": PUBLISHERS[title]} for title in ("Emma", "Kim")]
    ontocrawl.teach(rows, store=store)
    assert str(ontocrawl.unteach(EMMA, store=store)) == "no record changed"


def test_a_taught_label_is_proposed_and_then_helps_on_other_sites(store):
    ontocrawl.teach(EMMA, publisher="John Murray", store=store)
    best = succeed("learn", "--format", "csv", "--limit", "1", "--store", store)
    assert all(part in best for part in ("issuer", "synonym", "publisher", "stands beside its value in 1 example"))
    succeed("learn", "--accept", "issuer", "--workers", "1", "--store", store)
    assert shop.column(store, "publisher", "other.test") == PUBLISHERS


def test_evaluate_scores_each_property_and_learns_nothing(untaught):
    rows = [
        {"page": EMMA, "price": "£7.50", "author": ["jane austen"], "publisher": "John Murray"},
        {"page": shop.url("Kim"), "price": 1, "format": None},
        {"page": shop.url("Lost"), "price": 1},
    ]
    scored = ontocrawl.evaluate(rows, store=untaught)
    figures = {
        row["property"]: (row["precision"], row["recall"]) for row in scored.scores if row["site"] == "shop.test"
    }
    assert figures == {"author": (1, 1), "price": (0.5, 0.5), "publisher": (None, 0), "format": (0, None)}
    assert sorted(each.property for each in scored.mistakes) == ["format", "price", "publisher"]
    assert "Lost is not among the pages" in scored.notes[0]
    assert not ontocrawl.examples(untaught)


def test_evaluate_alone_says_what_is_missing_and_where_to_teach(untaught):
    found = ontocrawl.evaluate(store=untaught)
    assert [(row["site"], row["records"], row["price"], row["publisher"]) for row in found.sites] == [
        ("other.test", 5, 1, 0),
        ("shop.test", 5, 1, 0),
    ]
    assert [("publisher" in each.lacks, each.alike) for each in found.suggestions] == [(True, 5)] * 2


def test_reload_says_which_site_and_property_an_edit_harmed(store, tmp_path):
    (tmp_path / "mine.ttl").write_text("""
        <urn:mine> a <http://www.w3.org/2002/07/owl#Ontology> ;
            <http://www.w3.org/2002/07/owl#imports> <https://w3id.org/ontocrawl/books> .
        <https://w3id.org/ontocrawl/books#author> <https://w3id.org/ontocrawl/ns#pattern> "^J.*" .""")
    changes = ontocrawl.reload(tmp_path / "mine.ttl", store=store, workers=1)
    assert ("shop.test", "author", 0, 3, 0) in changes.values
    assert "6 values lost" in str(changes)


def test_a_lesson_that_is_cut_short_is_finished_by_the_next_command(store, tmp_path, monkeypatch):
    def write_once(*arguments):
        monkeypatch.setattr(rereading, "replace_triples", lambda *arguments: 1 / 0)
        write(*arguments)

    write = rereading.replace_triples
    monkeypatch.setattr(parallel, "PAGES_IN_A_JOB", 2)
    monkeypatch.setattr(rereading, "replace_triples", write_once)
    with pytest.raises(ZeroDivisionError):
        ontocrawl.teach(EMMA, publisher="John Murray", store=store)
    assert shop.column(store, "publisher") != PUBLISHERS
    monkeypatch.undo()
    shop.ingest(tmp_path, shop.pages("third.test"))
    assert shop.column(store, "publisher") == PUBLISHERS
