"""The pages for ontology authors, followed as a reader would."""

import re
import shlex

from ontocrawl.ontology.load import load_domain
from ontocrawl.pipeline.analysis import Analyser
from ontocrawl.pipeline.batches import Batch
from ontocrawl.web.messages import Response
from tests.commands import succeed
from tests.pages import DOCS

FILE_NAME = re.compile(r"(?:#|<!--) ([\w/.-]+\.\w+)(?: -->)?\n")


def squeezed(text):
    return "".join(" ".join(line.split()) + "\n" for line in text.splitlines())


def follow(session, folder):
    """Runs each command, and compares what it prints. In what the page shows, ... stands for any text."""
    for step in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
        command, _, shown = step.partition("\n")
        printed = squeezed(succeed(*shlex.split(command)[1:], cwd=folder))
        expected = "(?s:.*?)".join(map(re.escape, squeezed(shown).split("...\n")))
        assert re.fullmatch(expected, printed), f"{command}\n{printed}"
        yield command


def read(page, folder):
    """A block that opens with a file's name is added to that file, and a console block is followed."""
    commands = []
    for kind, block in re.findall(r"^```(\w+)\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.MULTILINE | re.DOTALL):
        if kind == "console":
            commands += follow(block, folder)
        else:
            path = folder / FILE_NAME.match(block)[1]
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("a", encoding="utf-8") as file:
                file.write(block)
    return commands


def test_the_tutorial(tmp_path):
    assert "ontocrawl reload" in read("tutorial.md", tmp_path)


def test_the_page_on_ontologies(tmp_path):
    assert len(read("ontologies.md", tmp_path)) == 3
    texts = {"shop": "Oolong and other teas", "politics": "The Tea Party"}
    pages = [Response(f"https://example.org/{name}", 200, body=text.encode()) for name, text in texts.items()]
    outcomes = Analyser(load_domain(tmp_path / "tea/ontology.ttl")).analyse(Batch(pages)).outcomes
    assert [outcome.relevant for outcome in outcomes] == [True, False]
