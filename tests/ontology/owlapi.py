"""The OWL API, which is the library under Protégé, as Debian's libowlapi-java installs it."""

import atexit
import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest

from ontocrawl.ontology.io.imports import catalog

JARS = Path("/usr/share/java")
_NEEDED = """owlapi-api owlapi-apibinding owlapi-impl owlapi-parsers owlapi-rio owlapi-tools owlapi-oboformat
rdf4j-*[a-z] caffeine guava hppcrt atinject-jsr330-api slf4j-api slf4j-nop xz commons-io commons-rdf-api commons-codec
commons-logging jsonld-java jackson-core jackson-databind jackson-annotations httpclient httpclient-cache httpcore"""
SYNTAXES = ("rdfxml", "turtle", "owlxml", "functional", "manchester", "jsonld")

needs_owlapi = pytest.mark.skipif(
    not (shutil.which("javac") and (JARS / "owlapi-api.jar").exists()),
    reason="needs a JDK and the OWL API: apt install default-jdk-headless libowlapi-java",
)


@cache
def _process():
    jars = os.pathsep.join(str(jar) for name in _NEEDED.split() for jar in JARS.glob(f"{name}.jar"))
    quick_start = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Dfile.encoding=UTF-8"]
    command = ["java", *quick_start, "-cp", jars, str(Path(__file__).with_name("OwlApi.java"))]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
    atexit.register(process.communicate)
    return process


def protege_complaints(path, save_into=None):
    """Open a file offline, with the catalog beside it. Returns all that keeps it from being OWL 2 DL."""
    imports = [part for pair in catalog(path.parent).items() for part in pair]
    print(path, save_into or "-", *imports, sep="\t", file=_process().stdin, flush=True)
    complaints = []
    while (line := _process().stdout.readline()) != "END\n":
        assert line, "the OWL API has stopped"
        complaints.append(line.strip())
    return complaints
