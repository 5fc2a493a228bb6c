# /// script
# dependencies = ["warcio"]
# ///
"""Run the small cases in a folder, and name those that fail: `cases.py FOLDER [NAME...]`.

`expected.jsonl` gives, for each page, the export to read, its number of rows (null: any), and the values that
matter (null: no value). Each `*.py` starts its own loopback site, and exits with 0 if the product is right.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from common import Row, export, ontocrawl, read_jsonl


def fits(expected: Row, row: Row) -> bool:
    return all(
        row.get(key) in (None, []) if value is None else row.get(key) == value for key, value in expected.items()
    )


def page_fault(folder: Path, case: Row) -> str | None:
    ontology = folder / case["ontology"] if "ontology" in case else "books"
    with tempfile.TemporaryDirectory() as scratch:
        ontocrawl("ingest", folder / case["file"], "--ontology", ontology, "--store", Path(scratch, "store"))
        rows = export(case["export"], Path(scratch, "store"))
    if case["count"] in (None, len(rows)) and all(any(fits(each, row) for row in rows) for each in case["expect"]):
        return None
    keys = {key for each in case["expect"] for key in each} or {"title"}
    return (
        f"expected {case['count']} with {case['expect']}, got {[{key: row.get(key) for key in keys} for row in rows]}"
    )


def script_fault(script: Path) -> str | None:
    done = subprocess.run([sys.executable, script], capture_output=True, encoding="utf-8")
    return " ".join((done.stdout + done.stderr).splitlines()[-2:]) if done.returncode else None


def main() -> None:
    folder, names = Path(sys.argv[1]), tuple(sys.argv[2:]) or ("",)
    pages = read_jsonl((folder / "expected.jsonl").read_text(encoding="utf-8"))
    faults = {case["file"]: page_fault(folder, case) for case in pages if case["file"].startswith(names)}
    faults |= {
        script.name: script_fault(script) for script in sorted(folder.glob("*.py")) if script.name.startswith(names)
    }
    for name, fault in faults.items():
        if fault:
            print(name, fault, file=sys.stderr)
    print(json.dumps({"cases": len(faults), "passed": sum(not fault for fault in faults.values())}))


if __name__ == "__main__":
    main()
