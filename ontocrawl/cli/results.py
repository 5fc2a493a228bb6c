"""A query's results as the command line shows them: a table unless another format is asked for."""

from collections.abc import Mapping
from itertools import chain, islice
from typing import IO

import pyoxigraph as ox

from ontocrawl.cli.table import print_table
from ontocrawl.cli.wording import tell
from ontocrawl.ontology.names import prefixed
from ontocrawl.store.graph import Node, Results, python_value
from ontocrawl.store.query.formats import Format, term_rows, utf8, write_results

_SCREEN_ROWS = 25


def show_results(
    results: Results, format: Format | None, out: IO[bytes], prefixes: dict[str, str], limit: int | None
) -> bool:
    """Write the results. False if they are a table with no rows."""
    format = format or (Format.TURTLE if isinstance(results, ox.QueryTriples) else Format.TABLE)
    if format is not Format.TABLE:
        write_results(results, format, out, prefixes, limit or None)
    elif isinstance(results, ox.QueryBoolean):
        out.write(b"true\n" if results else b"false\n")
    else:
        with utf8(out) as text:
            return _write_table(
                results, text, prefixes, _SCREEN_ROWS if limit is None and out.isatty() else limit or None
            )
    return True


def _write_table(results: Results, out: IO[str], prefixes: Mapping[str, str], limit: int | None) -> bool:
    names, rows = term_rows(results)
    first = list(islice(rows, 1))
    print_table(names, ([_shown(term, prefixes) for term in row] for row in islice(chain(first, rows), limit)), out)
    out.flush()
    if first and next(rows, None) is not None:
        tell(f"These are the first {limit:,} rows. --limit 0 shows all.")
    return bool(first)


def _shown(term: Node | None, prefixes: Mapping[str, str]) -> object:
    return prefixed(term.value, prefixes) if isinstance(term, ox.NamedNode) else python_value(term)
