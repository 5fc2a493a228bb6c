"""The pages that docs/generate.py writes."""

import re

import typer

from docs.generate import DIAGRAM, leaves, pages, sections
from ontocrawl.cli.app import app
from ontocrawl.ontology.project import VOCABULARY, bundled_file


def test_the_generated_pages_are_up_to_date():
    stale = [path.name for path, text in pages().items() if path.read_text(encoding="utf-8") != text]
    assert stale == [], "Run `make docs`."


def test_every_command_and_parameter_has_help():
    commands = dict(leaves(typer.main.get_command(app)))
    assert "ontology check" in commands
    assert [name for name, command in commands.items() if not command.help] == []
    assert [(name, each.name) for name, command in commands.items() for each in command.params if not each.help] == []


def test_the_diagram_uses_only_core_terms():
    declared = {row.split("`")[1] for rows in sections(bundled_file(VOCABULARY)).values() for row in rows}
    assert set(re.findall(r"oc:\w+", DIAGRAM)) <= declared
