"""docs/querying.md and docs/results.md, on the demo's store."""

import csv
import json
import re

import pytest

import ontocrawl
from ontocrawl.ontology.project import Project
from tests.commands import succeed
from tests.pages import DOCS, commands

COOKBOOK = (DOCS / "querying.md").read_text(encoding="utf-8")
RECIPES = dict(re.findall(r"^### (.+?)\n.*?^```sparql\n(.*?)^```", COOKBOOK, re.DOTALL | re.MULTILINE))


@pytest.fixture(scope="module")
def store(demo_store):
    with ontocrawl.Store(demo_store) as store:
        yield store


def printed_by(page, store):
    store = store.rename(store.with_name("ontocrawl-store"))
    return [succeed(*arguments, cwd=store.parent) for arguments in commands(page)]


def test_the_commands_that_query(demo_copy, tmp_path):
    listed, sites, shown, _, described = printed_by("querying.md", demo_copy)
    assert "price-history" in listed and "127.0.0.1" in sites and "SELECT" in shown and "owl:Class" in described
    assert "Dracula" in (tmp_path / "titles.csv").read_text(encoding="utf-8")


def test_the_commands_that_export_and_find(demo_copy, tmp_path):
    _, austen, _, _, found = printed_by("results.md", demo_copy)
    rows = list(csv.DictReader((tmp_path / "books.csv").read_text(encoding="utf-8-sig").splitlines()))
    described = (DOCS / "results.md").read_text(encoding="utf-8")
    assert [key for key in list(rows[0])[-7:] if f"`{key}`" not in described] == []
    assert json.loads(austen) and "Jane Austen" in austen and "Bram Stoker" not in austen
    notes = [page.read_text(encoding="utf-8") for page in tmp_path.glob("notes/*/*.md")]
    assert notes and all(note.startswith('---\npage: "http://127.0.0.1:') for note in notes)
    assert (tmp_path / "results.owl").stat().st_size
    assert "Pride and Prejudice\n  http://127.0.0.1:" in found


@pytest.mark.parametrize("question", RECIPES)
def test_each_recipe_has_an_answer_in_every_column(store, question):
    rows = store.query(RECIPES[question])
    assert rows
    assert None not in rows[0].values()


def test_the_cheapest_offer_is_the_cheapest(store):
    rows = store.query(RECIPES["Where is each edition cheapest?"])
    assert {row["currency"] for row in rows if row["title"] == "Pride and Prejudice"} == {"USD"}  # 7.99, £6.50, 7.80 €


@pytest.mark.parametrize("name", [name for name in Project().queries() if "/" not in name])
def test_each_named_query_asks_a_question_and_runs(store, name):
    assert store.queries()[name].endswith("?")
    assert isinstance(store.query(name), list)


def test_the_summaries_add_up(store):
    status = store.status()
    for name in ("sites", "harvest"):
        rows = store.query(name)
        assert [sum(row[key] for row in rows) for key in ("pages", "relevant")] == [status.pages, status.relevant]
    sites = store.query("sites")
    assert [sum(row[key] for row in sites) for key in ("entries", "records")] == [status.entries, status.records]
    assert status.last_run["pages"] == status.pages == len(list(store.pages()))
    relevances = [row["relevance"] or 0 for row in store.query("pages")]
    assert relevances == sorted(relevances, reverse=True)
