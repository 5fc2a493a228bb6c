"""What the written pages name exists: links, options, vocabulary terms and files."""

import re

import pytest
from typer.main import get_command

from docs.generate import leaves
from ontocrawl.cli.app import app
from ontocrawl.ontology.project import vocabulary_files
from ontocrawl.ontology.value_types import ValueType
from tests.pages import DOCS

ROOT = DOCS.parent
MANUAL = [page for page in sorted(DOCS.glob("*.md")) if page.stem not in ("benchmarks", "commands", "vocabulary")]


def found(pattern, *pages):
    return {name for page in pages for name in re.findall(pattern, page.read_text(encoding="utf-8"))}


def anchors(page):
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in found(r"(?m)^#+ (.+)", page)}


@pytest.mark.parametrize("page", [*sorted(DOCS.glob("*.md")), *sorted(ROOT.glob("*.md"))], ids=lambda page: page.name)
def test_each_link_leads_somewhere(page):
    for path, anchor in found(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    assert found(r"\(docs/([\w-]+\.md)", ROOT / "README.md") == {page.name for page in DOCS.glob("*.md")}


def test_each_option_exists():
    options = {name for _, command in leaves(get_command(app)) for each in command.params for name in each.opts}
    assert found(r"(?<=[ `])--[a-z][a-z-]+", *MANUAL) - options == set()


def test_each_term_is_in_the_vocabulary():
    files = [path for paths in vocabulary_files().values() for path in paths]
    assert found(r"\boc:\w+", *MANUAL) - found(r"\boc:\w+", *files) == set()


def test_each_file_for_contributors_exists():
    homes = [ROOT, ROOT / "ontocrawl", ROOT / "benchmarks", ROOT / "ontologies/weights"]
    names = found(r"`([\w.-][\w./-]*(?:/|\.(?:py|rq|ttl|json|sh)))`", DOCS / "architecture.md")
    assert [name for name in names if not any((home / name).exists() for home in homes)] == []


def test_each_value_type_is_described():
    assert set(ValueType) - found(r"`([\w-]+)`", DOCS / "ontologies.md") <= {ValueType.RECORD}
