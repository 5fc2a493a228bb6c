"""The right values of some pages, as a user gives them: rows in the shape of `export records`."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

import webencodings

from ontocrawl.errors import InputError
from ontocrawl.ontology.shape import Field, RecordShape
from ontocrawl.rdf import MINTED, printable
from ontocrawl.text.tokens import words
from ontocrawl.wording import closest, did_you_mean

NOTHING = "-"
"""In a spreadsheet or on the command line: the page has no such value. An empty cell says nothing."""

_ROW_KEYS = {name.lower(): name for name in ("page", "main", "type", "record", "incomplete", "detailPage")}
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_UNSAID = ("", "nan", "NaN", "#N/A")
"""An empty cell, also as a data frame or a failed look-up in a spreadsheet writes it."""
_LONGEST_CELL = 10_000_000

RawRow = tuple[str, Mapping[str, Any]]
"""Where a row stands, for messages, and its cells."""


@dataclass(frozen=True)
class KnownRecord:
    """What one row says of one record."""

    where: str
    page: str
    shape: RecordShape
    values: Mapping[Field, tuple[str, ...]]
    """As the user wrote them. An empty tuple says that there is no value."""
    main: bool | None = None
    is_record: bool = True
    record: str = ""
    """The IRI that an export gave it."""

    def unread(self) -> str:
        """The message for a row whose page the store lacks."""
        return self.problem(f"{self.page} is not among the pages that the store has read.")

    def problem(self, message: str) -> str:
        """A message about this row, with its place in the file."""
        return _at(self.where, message)

    @property
    def name(self) -> str:
        return "".join(self.values.get(self.shape.name_field, ())[:1])


def read_text(path: Path) -> str:
    try:
        text: str = webencodings.decode(path.read_bytes(), "utf-8", errors="strict")[0]
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as JSON Lines, or as 'CSV UTF-8'.") from error
    return text


def read_rows(path: Path) -> list[RawRow]:
    """The rows of a file of JSON Lines, JSON or CSV."""
    text = read_text(path)
    is_json = text.lstrip()[:1] in ("{", "[") or path.suffix.lower().startswith((".json", ".ndjson"))
    numbered = _json_rows(text, path) if is_json else _csv_rows(text, path)
    if not (rows := [(f"{path}, line {number}", cells) for number, cells in numbered]):
        raise InputError(f"{path} has no rows. Each needs `page` and the right value of some properties.")
    return rows


def _json_rows(text: str, path: Path) -> Iterator[tuple[int, Mapping[str, Any]]]:
    decoder, at, line = json.JSONDecoder(parse_float=Decimal, strict=False), 0, 1
    while (start := json.decoder.WHITESPACE.match(text, at).end()) < len(text):  # type: ignore[attr-defined]
        line += text.count("\n", at, start)
        try:
            value, at = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise InputError(f"{path}, line {error.lineno}: this is not JSON ({error.msg}).") from None
        except (RecursionError, ValueError):
            raise InputError(f"{path}, line {line}: this JSON is too deep, or has too long a number.") from None
        yield from ((line, row) for row in (value if isinstance(value, list) else [value]))
        line += text.count("\n", start, at)


def _csv_rows(text: str, path: Path) -> Iterator[tuple[int, Mapping[str, Any]]]:
    """The header is the first row with a cell `page`, which also shows the separator."""
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
        try:
            header = next((row for row in reader if "page" in map(_spelling, row)), None)
            if header is None:
                continue
            for row in reader:
                cells = [(name, cell.strip()) for name, cell in zip(header, row, strict=False) if cell.strip()]
                if "".join(row[len(header) :]).strip():
                    problem = f"has more cells than the header. Put quotes around a value with {delimiter!r} in it"
                    raise InputError(f"{path}, line {reader.line_num} {problem}.")
                if cells and row != header and not row[0].startswith("#"):
                    # The export puts an apostrophe before what a spreadsheet would take for a formula.
                    yield reader.line_num, {name: _without_guard(cell) for name, cell in cells}
        except csv.Error as error:
            raise InputError(f"{path}, line {reader.line_num}: {error}.") from None
        return
    if text.strip():
        raise InputError(f"{path} has no column `page`. Rows are in the shape of `ontocrawl export records`.")


def _without_guard(cell: str) -> str:
    return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell


def cells_of_pairs(pairs: Sequence[str]) -> dict[str, Any]:
    """The cells of a row, from `price=7.99` and the like. A name that is repeated makes a list."""
    cells: dict[str, Any] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"{pair!r} is not PROPERTY=VALUE. Put quotes around a value with spaces in it.")
        cells[name] = [*_as_list(cells[name]), value] if name in cells else value or NOTHING
    return cells


def known_records(
    rows: Iterable[RawRow], shapes: Sequence[RecordShape], notify: Callable[[str], None]
) -> list[KnownRecord]:
    """Each row in the ontology's terms. A column that names no property is reported once, and passed over."""
    if not shapes:
        raise InputError("The store's ontology has no class with data properties, so there are no records.")
    fields = [field for shape in shapes for field in shape.fields]
    keys = {_spelling(term.text): field.key for field in fields for term in field.terms}
    keys |= {_spelling(field.key): field.key for field in fields} | _ROW_KEYS | {each.key: each.key for each in fields}
    found, unknown = [], set[str]()
    for where, cells in rows:
        if not isinstance(cells, Mapping):
            raise InputError(f'{where}: a row must be an object, such as {{"page": "https://...", "price": 7.99}}.')
        known = {keys.get(name) or keys.get(_spelling(name)): cell for name, cell in cells.items()}
        answer = _known_record(where, known, shapes)
        for name in sorted(name for name in cells.keys() - unknown - keys.keys() if _spelling(name) not in keys):
            unknown.add(name)
            names = [each.key for each in fields]
            advice = did_you_mean(closest(name, names), f"It has {', '.join(names)}.")
            problem = _at(where, f"{name!r} is no property of the ontology.{advice}")
            if not answer.values and answer.is_record:
                raise InputError(problem)
            notify(f"{problem} The column is passed over.")
        found.append(answer)
    return found


def _known_record(where: str, cells: Mapping[str | None, Any], shapes: Sequence[RecordShape]) -> KnownRecord:
    page = cells.get("page")
    if not isinstance(page, str) or not page.strip():
        raise InputError(f"{where}: `page` is missing. Give the URL of the page that has these values.")
    named = [shape for shape in shapes if _spelling(shape.name) == _spelling(str(cells.get("type")))]
    shape = max(named or shapes, key=lambda shape: sum(bool(cells.get(field.key)) for field in shape.fields))
    values = {
        each: _texts(cells[each.key], each) for each in shape.fields if str(cells.get(each.key, "")) not in _UNSAID
    }
    main = cells.get("main")
    if main not in (None, "") and str(main).lower() not in _BOOLEANS:
        raise InputError(_at(where, f"`main` is {main!r}. Give true, or false for an item of a listing."))
    record = str(cells.get("record", ""))
    is_denied = record.lower() in ("none", "false", "no", NOTHING) and not (record == "None" and any(values.values()))
    iri = record if record.startswith(MINTED) else ""
    return KnownRecord(where, page.strip(), shape, values, _BOOLEANS.get(str(main).lower()), not is_denied, iri)


def _texts(cell: Any, field: Field) -> tuple[str, ...]:
    if isinstance(cell, str) and field.is_list:
        cell = _json_list(cell) or cell.split("\n" if "\n" in cell else "; ")
    # A nested record is known by its name, which comes first.
    members = (next(iter(each.values()), None) if isinstance(each, Mapping) else each for each in _as_list(cell))
    texts = tuple(
        text
        for each in members
        if each is not None and (text := printable(str(each)).replace("\t", " ").strip()) not in ("", NOTHING)
    )
    return texts if field.is_list or len(texts) < 2 else ("\n".join(texts),)


def _json_list(cell: str) -> list[Any]:
    """The list in a cell that is JSON. The CSV export writes one if a member has a semicolon or is nested."""
    try:
        return json.loads(cell) if cell.startswith("[") else []
    except (ValueError, RecursionError):
        return []


def _at(where: str, message: str) -> str:
    return f"{where}: {message}" if where else message


def _as_list(cell: Any) -> Sequence[Any]:
    return cell if isinstance(cell, list | tuple) else [cell]


def _spelling(name: str) -> str:
    return "".join(words(str(name)))
