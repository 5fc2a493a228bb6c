"""docs/querying.md and docs/cookbook.md, on the demo's store."""

import re

import pytest

import ontocrawl
from ontocrawl.ontology.project import Project
from tests.commands import succeed
from tests.pages import DOCS, commands

COOKBOOK = (DOCS / "cookbook.md").read_text(encoding="utf-8")
RECIPES = dict(re.findall(r"^### (.+?)\n.*?^```sparql\n(.*?)^```", COOKBOOK, re.DOTALL | re.MULTILINE))


@pytest.fixture(scope="module")
def store(demo_store):
    with ontocrawl.Store(demo_store) as store:
        yield store


def test_the_commands_run(demo_store, tmp_path):
    (tmp_path / "ontocrawl-demo").symlink_to(demo_store)
    for arguments in commands("querying.md"):
        printed = succeed(*arguments, cwd=tmp_path)
        assert (
            (tmp_path / arguments[arguments.index("--output") + 1]).stat().st_size
            if "--output" in arguments
            else printed
        )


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
