"""Run Google's robots.txt test suite: `robots.py FOLDER`, where FOLDER holds its .textproto files."""

import ast
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from protego import Protego

from ontocrawl.web.robots import Rules

STRING = rb'"(?:[^"\\\n]|\\.)*"'
TOKEN = re.compile(rb"#[^\n]*|(\w+)\s*:\s*((?:" + STRING + rb"\s*)+|\w+)|(\})")


def unquoted(value: bytes) -> bytes:
    strings = re.findall(STRING, value)
    return b"".join(ast.literal_eval(s.decode("latin-1")).encode("latin-1") for s in strings) if strings else value


def cases(file: Path) -> Iterator[dict[str, bytes]]:
    fields: dict[str, bytes] = {}
    for name, value, closing in TOKEN.findall(file.read_bytes()):
        if name:
            fields[name.decode()] = unquoted(value)
        elif closing and "expected_outcome" in fields:
            yield fields
            fields = {"robotstxt": fields["robotstxt"]}


def main() -> None:
    totals, ours, protego = Counter[str](), Counter[str](), Counter[str]()
    for file in sorted(Path(sys.argv[1]).glob("*.textproto")):
        for case in cases(file):
            text, url, agent = case["robotstxt"], case["testurl"].decode(), case["useragent"].decode()
            expected, kind = case["expected_outcome"] == b"ALLOWED", case.get("test_type", b"STANDARD").decode()
            right = Rules(text, agent).allow(url) == expected
            totals[kind] += 1
            ours[kind] += right
            protego[kind] += Protego.parse(text.decode("utf-8", "ignore")).can_fetch(url, agent) == expected
            if not right:
                print(f"{kind} {file.stem}: {agent!r} {url} should be {case['expected_outcome'].decode()} by {text!r}")
    for kind, total in totals.items():
        print(f"{kind}: {ours[kind]} of {total} (Protego alone: {protego[kind]})")


if __name__ == "__main__":
    main()
