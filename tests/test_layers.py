"""Imports point one way, and each public class has one meaning, which it states."""

import ast
from collections import Counter
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "ontocrawl"
LAYERS = [
    {"errors", "paths", "rdf", "children", "memo", "walks", "wording"},
    {"settings", "demo", "text", "network", "parallel"},
    {"ontology"},
    {"web"},
    {"extraction"},
    {"store"},
    {"pipeline", "fulltext"},
    {"frontier"},
    {"crawl"},
    {"deepweb", "learn", "explain", "teaching"},
    {"serve"},
    {"api"},
    {"cli"},
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names}


@pytest.mark.parametrize("part", sorted(path.stem for path in PACKAGE.glob("[a-z]*") if path.suffix in ("", ".py")))
def test_a_part_imports_only_from_those_below_it(part):
    for path in [*PACKAGE.glob(f"{part}.py"), *PACKAGE.glob(f"{part}/**/*.py")]:
        imports = (node.module for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.ImportFrom))
        used = {module.split(".")[1] for module in imports if module.startswith("ontocrawl.")} - {part}
        assert not {other for other in used if LEVEL[other] >= LEVEL[part]}, path


def test_each_public_class_has_a_docstring_and_a_name_of_its_own():
    nodes = (node for path in PACKAGE.rglob("*.py") for node in ast.parse(path.read_text()).body)
    classes = [node for node in nodes if isinstance(node, ast.ClassDef) and not node.name.startswith("_")]
    assert [each.name for each in classes if not ast.get_docstring(each)] == []
    assert [name for name, count in Counter(each.name for each in classes).items() if count > 1] == []
