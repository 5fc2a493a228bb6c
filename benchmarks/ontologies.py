"""Does every ontology under a folder load, and to the same domain as the OWL API's copy of it in each syntax?

python -m benchmarks.ontologies DATA/ontologies
"""

import sys
import tempfile
import time
from pathlib import Path

from ontocrawl.errors import OntologyError
from ontocrawl.ontology.domain import Imports
from ontocrawl.ontology.load import load_domain
from tests.ontology.owlapi import SYNTAXES, protege_complaints


def agreeing_syntaxes(path: Path) -> str:
    with tempfile.TemporaryDirectory() as folder:
        if any(line.startswith("ERROR") for line in protege_complaints(path, save_into=folder)):
            return "not compared: the OWL API stops at it"
        copies = [load_domain(Path(folder, f"{syntax}.owl"), imports=Imports.SKIP).concepts for syntax in SYNTAXES]
    return f"{copies.count(copies[0])} of {len(copies)} syntaxes agree"


def main(folder: Path) -> None:
    for path in sorted(folder.rglob("*.*")):
        if path.name not in ("SOURCE.txt", "catalog-v001.xml"):
            start = time.process_time()
            try:
                concepts = len(load_domain(path, imports=Imports.SKIP).concepts)
                result = f"{concepts:5} concepts {time.process_time() - start:5.2f} s  {agreeing_syntaxes(path)}"
            except OntologyError as error:
                result = f"FAILED {error}"
            print(f"{path.relative_to(folder)!s:48}{result}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
