"""What the web page shows that one SPARQL query cannot give: searches, texts, explanations and downloads.

A view takes a snapshot and, as keywords, the parameters of its URL. It runs in a child process of the server.
"""

import inspect
import json
from collections.abc import Callable, Mapping
from typing import IO

from ontocrawl.errors import InputError
from ontocrawl.serve.snapshot import OpenSnapshot
from ontocrawl.serve.views import editor, lists, things

_VIEWS: Mapping[str, Callable[..., object]] = {
    "answer": editor.answer,
    "mistakes": editor.mistakes,
    "items": lists.items,
    "pages": lists.pages,
    "download": lists.download,
    "index": lists.index,
    "item": things.item,
    "page": things.page,
    "explanation": things.explanation,
    "description": things.description,
    "classes": things.classes,
}


def write_view(name: str, parameters: Mapping[str, str], snapshot: OpenSnapshot, out: IO[bytes]) -> str:
    """A view gives a value to send as JSON, or a function that writes a file."""
    try:
        inspect.signature(view := _VIEWS[name]).bind(snapshot, **parameters)
    except (KeyError, TypeError):
        raise InputError(f"There is no view {name} that takes {', '.join(parameters) or 'nothing'}.") from None
    if callable(result := view(snapshot, **parameters)):
        result(out)
        return "application/octet-stream"
    out.write(json.dumps(result, default=float).encode())
    return "application/json"
