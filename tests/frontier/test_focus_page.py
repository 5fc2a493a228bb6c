"""The examples of docs/focus.md."""

import pytest

from ontocrawl.ontology.load import load_domain
from ontocrawl.pipeline.analysis import Analyser
from ontocrawl.pipeline.batches import Batch
from ontocrawl.web.messages import Response
from tests.commands import select, succeed
from tests.pages import blocks, commands


@pytest.mark.parametrize("query", blocks("focus.md", "sparql"))
def test_each_query_has_answers(query, demo_store):
    assert select(demo_store, query)


def test_the_commands_list_near_duplicates_and_dropped_urls(demo_store):
    tables = [succeed(*command, "--store", demo_store, "--format", "csv") for command in commands("focus.md")]
    assert [table.split()[0] for table in tables] == ["page,original", "reason,url"]


def test_the_ontology_steers_the_verdict(tmp_path):
    (tmp_path / "birds.ttl").write_text(*blocks("focus.md", "turtle"))
    texts = {"coast": "An albatross and a penguin", "shop": "Penguin Books", "angry-birds": "Birds, birds and seabirds"}
    pages = [Response(f"https://example.org/{name}", 200, body=text.encode()) for name, text in texts.items()]
    outcomes = Analyser(load_domain(tmp_path / "birds.ttl")).analyse(Batch(pages)).outcomes
    assert [outcome.relevant for outcome in outcomes] == [True, False, False]
