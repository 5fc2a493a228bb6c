"""Imports point one way."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "ontocrawl"
LAYERS = [
    {"errors", "paths", "rdf", "children", "memo", "walks"},
    {"settings", "demo", "text", "network"},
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
