"""The pages for ontology authors, followed as a reader would."""

import re
import shlex
from pathlib import Path

import pytest

from tests.commands import succeed

DOCS = Path(__file__).parents[2] / "docs"
FILE_NAME = re.compile(r"(?:#|<!--) ([\w/.-]+\.\w+)(?: -->)?\n")


def squeezed(text):
    return "".join(" ".join(line.split()) + "\n" for line in text.splitlines())


def follow(session, folder):
    for step in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
        command, _, shown = step.partition("\n")
        printed = squeezed(succeed(*shlex.split(command)[1:], cwd=folder))
        expected = "(?:.*\n)*".join(map(re.escape, squeezed(shown).split("...\n")))
        assert re.fullmatch(expected, printed), f"{command}\n{printed}"
        yield command


@pytest.mark.parametrize("page", ["tutorial.md", "ontologies.md", "your-domain.md", "records.md", "items.md"])
def test_the_page_does_what_it_says(page, tmp_path):
    """A block that opens with a file's name is added to that file, and Python is run.

    In a console block, ... stands for any lines.
    """
    commands = []
    for kind, block in re.findall(r"^```(\w+)\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.MULTILINE | re.DOTALL):
        if kind == "console":
            commands += follow(block, tmp_path)
        elif kind == "python":
            exec(block, {})
        else:
            path = tmp_path / FILE_NAME.match(block)[1]
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("a", encoding="utf-8") as file:
                file.write(block)
    assert any(word in command for command in commands for word in ("reload", "query", "export"))
