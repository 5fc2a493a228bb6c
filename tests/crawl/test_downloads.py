import asyncio
import html
import re

import pytest

import ontocrawl
from ontocrawl.crawl.downloads import prepare_folder, save_files
from ontocrawl.errors import InputError
from ontocrawl.ontology.load import load_domain
from ontocrawl.pipeline.progress import Progress
from ontocrawl.pipeline.replay import OntologyChoice, open_store
from ontocrawl.settings import Settings
from tests.commands import select
from tests.servers import Reply, serve

LIST = 'List<String> names = new ArrayList<>();\nif (names.isEmpty()) {\n    names.add("Zoë");\n}'
HELLO = 'class Hello {\r\n    void greet() {\r\n        System.out.println("¡Hola!");\r\n    }\r\n}\r\n'
LOOP = "for (int i = 0; i < n; i++) {\n    total.add(i);\n}"
JAVA_PROSE = "<title>Java programming</title><p>The JVM and the JDK run a Java program that javac compiles."
OTHER_CODE = [
    "def greet():\n    print('hello')",
    '#include <stdio.h>\nint main() {\n    printf("hello");\n}',
    'using System;\npublic class A {\n    void B() { Console.WriteLine("hello"); }\n}',
    "const names = new Map();\nnames.set(1, 2);",
    "<dependency>\n  <groupId>junit</groupId>\n</dependency>",
    "new ArrayList<>().clear();",
]


def pre(code):
    return f"<pre><code>{html.escape(code)}</code></pre>"


def numbered(code):
    lines = (f"<span class=lineno>{n}</span>  {html.escape(line)}" for n, line in enumerate(code.splitlines()))
    return f"<pre>{'<br>'.join(lines)}</pre>"


ROUTES = {
    "/lists": JAVA_PROSE + pre(LIST) + pre(HELLO) + "".join(map(pre, OTHER_CODE)),
    "/more-lists": JAVA_PROSE + numbered(LIST),
    "/src/Hello.java": Reply(HELLO.encode("cp1252"), type="text/x-java; charset=windows-1252"),
    "/get": Reply(
        "import java.util.Map;\ninterface Odd {}",
        headers={"Content-Disposition": 'attachment; filename="../..\\\\.con$(x).JAVA"'},
        type="application/octet-stream",
    ),
    "/Missing.java": "<h1>No such file</h1>",
    "/Coffee.java": Reply("A cup of coffee from the island of Java.", type="text/plain"),
    "/island": "<title>Java</title><p>The island of Java, in Indonesia, lies west of Bali." + pre(LOOP),
}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("java") / "store"
    with serve(ROUTES) as site:
        ontocrawl.run(map(site.url, ROUTES), store=folder, ontology="java", delay=0, workers=1)
    return folder


def save(store, folder):
    async def main():
        async with open_store(store, OntologyChoice(), Settings(workers=1), Progress()) as opened:
            return save_files(opened, folder)

    return asyncio.run(main())


def test_only_java_is_saved_once_each_under_safe_names(store, tmp_path):
    assert save(store, tmp_path / "code") == 3
    files = [file for file in tmp_path.rglob("*") if file.is_file()]
    assert {file.parent for file in files} == {tmp_path / "code"}
    assert {re.sub("-[0-9a-f]{12}", "", file.name): file.read_bytes() for file in files} == {
        "Hello.java": HELLO.encode("cp1252"),
        "lists.java": f"{LIST}\n".encode(),
        "con-x.java": ROUTES["/get"].body.encode(),
    }
    about_lists = "SELECT ?page ?name { ?page oc:hasProgram [ dcterms:subject java:Collections ; oc:savedAs ?name ] }"
    rows = select(store, about_lists)
    assert [page.rpartition("/")[2] for page, _ in rows] == ["lists", "more-lists"]
    assert all((tmp_path / "code" / name).exists() for _, name in rows)


def test_saving_again_restores_what_is_missing_and_replaces_nothing(store, tmp_path):
    save(store, tmp_path)
    edited, removed, _ = sorted(tmp_path.iterdir())
    edited.write_text("mine")
    removed.unlink()
    assert save(store, tmp_path) == 1
    assert edited.read_text() == "mine" and removed.exists()


def test_a_download_that_cannot_work_is_refused_at_once(tmp_path):
    with pytest.raises(InputError, match="--ontology java"):
        prepare_folder(load_domain("books"), tmp_path / "code")
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="Cannot make the folder"):
        prepare_folder(load_domain("java"), tmp_path / "file")
