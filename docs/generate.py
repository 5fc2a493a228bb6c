#!/usr/bin/env python3
"""Write the pages that follow from the code: commands.md from the command line, vocabulary.md from the OWL files."""

import re
from collections.abc import Iterator
from enum import EnumType
from inspect import unwrap
from pathlib import Path
from typing import Any, get_args, get_type_hints

import pyoxigraph as ox
import typer

from ontocrawl.cli.app import app
from ontocrawl.ontology.names import local_name
from ontocrawl.ontology.project import vocabulary_files
from ontocrawl.rdf import OC, RDF, RDFS, iri_of

DOCS = Path(__file__).parent
NOTICE = "<!-- Written by docs/generate.py. Edit {}, then run `make docs`. -->"
KINDS = {
    "Class": "class",
    "ObjectProperty": "relation",
    "DatatypeProperty": "value",
    "AnnotationProperty": "annotation",
    "NamedIndividual": "individual",
}
DIAGRAM = """\
flowchart LR
    Page[oc:Page] -- prov:wasGeneratedBy --> Run[oc:Run]
    Page -- oc:site --> Site[oc:Site]
    Page -- oc:linksTo --> URL([a URL])
    Page -- oc:mentions --> Tally([a tally]) -- oc:counts --> Concept([a class or property of your ontology])
    Page -- oc:hasForm --> Form["oc:Form<br>oc:DeepWebEntry"] -- oc:hasField --> Field[oc:Field]
    Field -- oc:hasMatch --> Match[oc:ConceptMatch] -- oc:concept --> Concept
    Page -- oc:hasRecord --> Record["oc:Record<br>book:Book"] -- book:edition --> Edition[book:Edition]
    Record -- "book:title, book:price, ..." --> Value([values])"""
OTHER_PARTS = {
    "evidence": "How each decision was reached. `explain` and the queries in `queries/decide/` read these.",
    "settings": "The thresholds, weights and word lists in `ontologies/weights/`, which a project may override.",
}
HEADING = re.compile(r"^# (.+)\n\n", re.MULTILINE)


def commands_page() -> Iterator[str]:
    commands = dict(leaves(typer.main.get_command(app)))
    yield from ("# Commands", "", NOTICE.format("ontocrawl/cli/"), "")
    yield "Results go to standard output, and progress to standard error. The exit status is 0 for success, 1 for an"
    yield from ("error and 2 for a mistake in the command line.", "", "| Command | What it does |", "|---|---|")
    for name, command in commands.items():
        yield row(f"[`{name}`](#{name.replace(' ', '-')})", re.split(r"(?<=\.)\s", command.help)[0])
    for name, command in commands.items():
        arguments = [spelling(command, each) for each in command.params if each.param_type_name == "argument"]
        yield from ("", f"## {name}", "", f"    {' '.join(['ontocrawl', name, *arguments])} [OPTIONS]", "")
        yield from (command.help.strip(), "", "| Parameter | Meaning | Default |", "|---|---|---|")
        yield from (
            row(f"`{spelling(command, each)}`", each.help, default(each)) for each in command.params if not each.hidden
        )


def leaves(group: Any, words: str = "") -> Iterator[tuple[str, Any]]:
    for name, command in sorted(group.commands.items()):
        if hasattr(command, "commands"):
            yield from leaves(command, f"{words}{name} ")
        elif not command.hidden:
            yield words + name, command


def spelling(command: Any, parameter: Any) -> str:
    hint = get_type_hints(unwrap(command.callback))[parameter.name]
    choices = "|".join(each.value for kind in (hint, *get_args(hint)) if isinstance(kind, EnumType) for each in kind)
    value = parameter.metavar or choices or parameter.name.upper()
    if parameter.param_type_name == "argument":
        return value
    return ", ".join(parameter.opts + parameter.secondary_opts) + ("" if parameter.is_flag else f" {value}")


def default(parameter: Any) -> str:
    if isinstance(parameter.show_default, str):
        return parameter.show_default
    value = parameter.default
    return (
        ""
        if value is None or value is False or parameter.required
        else f"`{value:g}`"
        if isinstance(value, float)
        else f"`{value}`"
    )


def vocabulary_page() -> Iterator[str]:
    yield from ("# Vocabulary", "", NOTICE.format("ontologies/ontocrawl.ttl or ontologies/vocabulary/"), "")
    yield f"`oc:` is `{iri_of(OC[''])}`. Start with the diagram: most questions need no other terms, and the"
    yield from ("[cookbook](querying.md#cookbook) shows them in use.", "", "```mermaid", DIAGRAM, "```", "")
    yield "A *relation* leads to a thing and a *value* to a literal. An *annotation* is something to state in an"
    yield "ontology or a weights file."
    files = vocabulary_files()
    for heading, terms in sections(*files["core"]).items():
        yield from ("", f"## {heading}", "", "| Term | Kind | Meaning |", "|---|---|---|", *terms)
    yield from ("", "## The other terms", "")
    yield "Each is described in its file, and by `ontocrawl query views/describe --bind thing=oc:matchScore`."
    yield from ("", "| Part | What for | Files |", "|---|---|---|")
    for part, purpose in OTHER_PARTS.items():
        links = (f"[{path.stem}](../ontologies/vocabulary/{part}/{path.name})" for path in files[part])
        yield row(part.title(), purpose, ", ".join(links))


def sections(path: Path) -> dict[str, list[str]]:
    """The rows under each heading comment of a vocabulary file."""
    prefixes, *parts = HEADING.split(path.read_text(encoding="utf-8"))
    found = {name: list(term_rows(prefixes + turtle)) for name, turtle in zip(parts[::2], parts[1::2], strict=True)}
    return {heading: rows for heading, rows in found.items() if rows}


def term_rows(turtle: str) -> Iterator[str]:
    triples = [[term.value for term in quad.triple] for quad in ox.parse(turtle, ox.RdfFormat.TURTLE)]
    comments = {subject: value for subject, predicate, value in triples if predicate == iri_of(RDFS.comment)}
    for subject, predicate, value in triples:
        if subject in OC and predicate == iri_of(RDF.type) and local_name(value) in KINDS:
            yield row(f"`oc:{local_name(subject)}`", KINDS[local_name(value)], comments.get(subject, ""))


def row(*cells: str | None) -> str:
    return (
        "| "
        + " | ".join(" ".join((cell or "").replace("|", "\\|").replace("<", "&lt;").split()) for cell in cells)
        + " |"
    )


def pages() -> dict[Path, str]:
    made = {"commands.md": commands_page(), "vocabulary.md": vocabulary_page()}
    return {DOCS / name: "\n".join(lines) + "\n" for name, lines in made.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
