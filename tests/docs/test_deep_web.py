"""The examples in docs/deep-web.md, run on the demo from an empty folder."""

import csv
import re

import pytest

from tests.commands import call, fail, select
from tests.pages import blocks, commands


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("deep-web")


@pytest.fixture(scope="module")
def printed(folder):
    done = [call(*arguments, cwd=folder) for arguments in commands("deep-web.md")]
    assert not [each.stderr for each in done if each.returncode]
    return done


def test_search_prints_one_table_and_reports_each_entry(printed):
    assert re.search(r"(?m)^Pride and Prejudice +Jane Austen +7\.80 EUR", printed[0].stdout)
    assert "needs --allow-post" in printed[0].stderr


def test_surface_finds_new_records(printed):
    assert re.search(r"(?m)^127\.0\.0\.1:\d+ +10 +\d+ +[1-9]\d* +\d+ +the budget is spent", printed[1].stdout)


def test_a_range_holds_on_every_site_that_has_prices(printed):
    found = list(csv.DictReader(printed[3].stdout.splitlines()))
    rows = [row for row in found if row["price"]]
    assert {row["unchecked"] for row in found if row not in rows} == {"price"}
    assert {row["priceCurrency"] for row in rows} == {"USD", "GBP", "EUR"}
    assert all(float(row["price"]) <= 10 and row["author"] == "Jane Austen" for row in rows)


def test_entries_show_what_they_were_verified_by(printed):
    assert re.search(r"author.* 20\d\d-\d\d-\d\dT", printed[2].stdout)


def test_the_dry_run_and_the_queries(printed, folder):
    assert "/found.asp formkey=FRESH-TOKEN&T1=&T2=Austen&T3=" in printed[4].stdout
    assert "min: price (Lower)" in printed[5].stdout and "{searchTerms}" in printed[5].stdout
    assert "Emma" in {title for _, title in select(folder / "ontocrawl-demo", blocks("deep-web.md", "sparql")[0])}


def test_a_newcomer_who_forgets_demo_is_told(printed, folder):
    assert "add --demo" in fail("search", "author=Austen", cwd=folder)
