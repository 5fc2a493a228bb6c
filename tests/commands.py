"""The product as users call it: a process of its own."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from ontocrawl.store.reader import read_store

COMMAND = [sys.executable, "-m", "ontocrawl"]
ENVIRONMENT = {"PYTHONPATH": str(Path(__file__).parent.parent)}
_OF_THE_RUN = re.compile(r"urn:ontocrawl:run:|XMLSchema#dateTime>")


def start(*arguments, **options):
    command = [*COMMAND, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.Popen(command, env=os.environ | ENVIRONMENT, **pipes | options)


def call(*arguments, **options):
    with start(*arguments, **options) as process:
        try:
            output = process.communicate(timeout=120)
            return subprocess.CompletedProcess(arguments, process.returncode, *output)
        finally:
            process.kill()


def succeed(*arguments, **options):
    """What the command printed."""
    done = call(*arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def fail(*arguments, **options):
    """The one line of a command that refused."""
    done = call(*arguments, **options)
    assert done.returncode == 1, done.stdout + done.stderr
    (line,) = (line for line in done.stderr.splitlines() if not line.startswith(("Starting", "Crawling", "Ingesting")))
    return line


def export(what, store):
    return [json.loads(line) for line in succeed("export", what, "--store", store, "--format", "jsonl").splitlines()]


def select(store, query):
    """The rows of a query, as tuples of text."""
    with read_store(store) as reader:
        rows = reader.graph.store.query(query, prefixes=reader.graph.prefixes, use_default_graph_as_union=True)
        return sorted(tuple(term.value if term else "" for term in row) for row in rows)


def timeless(store):
    """A store's facts, less times, runs and the ontology: what two crawls of one web must agree on."""
    with read_store(store) as reader:
        quads = (str(quad) for quad in reader.graph.store if "ontologyGraph" not in str(quad.graph_name))
        return {quad for quad in quads if not _OF_THE_RUN.search(quad)}


def can_isolate(what):
    """Whether this machine lets a test have, say, a network of its own."""
    command = ["unshare", what, "--map-root-user", "true"]
    return bool(shutil.which("unshare")) and subprocess.run(command, capture_output=True).returncode == 0
