"""One site of the demo web: its pages, its paging and its search."""

import math
import secrets
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from urllib.parse import parse_qsl, urlencode

from aiohttp import web
from jinja2 import Template

Row = Mapping[str, str]

_PAGE_SIZE = 6


@dataclass(frozen=True, kw_only=True)
class Site:
    """One site of the demo web, which answers requests from a template. `sites/sites.toml` explains the fields."""

    home: str
    template: Template
    stock: Sequence[Row]
    views: Mapping[str, str]
    types: Mapping[str, str] = field(default_factory=dict)
    shown: int = 0
    search: Mapping[str, Sequence[str]] = field(default_factory=dict)
    bounds: tuple[str, str, str] = ("", "", "")
    token: str = ""
    robots: str = ""
    charset: str = "utf-8"
    _fresh_tokens: deque[str] = field(default_factory=lambda: deque(maxlen=1000))

    async def answer(self, request: web.BaseRequest) -> web.Response:
        if request.path == "/robots.txt" and self.robots:
            return web.Response(text=self.robots.format(home=self.home))
        view = next((view for path, view in self.views.items() if fnmatchcase(request.path, path)), None)
        if not view:
            raise web.HTTPNotFound
        posted = (await request.read()).decode("latin-1")
        fields = dict(parse_qsl(f"{request.rel_url.raw_query_string}&{posted}", encoding=self.charset))
        content = self._content(view, request.path, fields)
        page = self.template.render(content, view=view, stock=self.stock, shown=self._shown, token=self._new_token)
        kind = self.types.get(view, "text/html")
        return web.Response(text=page.lstrip(), content_type=kind, charset=self.charset)

    @property
    def _shown(self) -> Sequence[Row]:
        return self.stock[: self.shown]

    def _content(self, view: str, path: str, fields: dict[str, str]) -> Mapping[str, object]:
        match view:
            case "list":
                return self._page(self._shown, path, fields)
            case "results" if self.token and not self._spend(fields.pop(self.token, "")):
                return {"expired": True}
            case "results":
                return self._page(self._matching(fields), path, fields, signed=bool(self.token))
            case "item":
                return {"item": self._row(fields.get("id") or path.rpartition("/")[2])}
        return {}

    def _row(self, key: str) -> Row:
        """A row's key is its first column."""
        for row in self.stock:
            if next(iter(row.values())) == key:
                return row
        raise web.HTTPNotFound

    def _matching(self, fields: Mapping[str, str]) -> list[Row]:
        """The rows that hold every word given, within the bounds given. An empty search finds nothing."""
        wanted = [(word, self.search[name]) for name in fields if name in self.search for word in fields[name].split()]
        rows = [row for row in self.stock if all(_holds(row, *each) for each in wanted)]
        column, least, most = self.bounds
        if least in fields or most in fields:
            low, high = _number(fields.get(least, ""), -math.inf), _number(fields.get(most, ""), math.inf)
            return [row for row in rows if low <= float(row[column]) <= high]
        return rows if wanted else []

    def _page(self, rows: Sequence[Row], path: str, fields: Row, signed: bool = False) -> Mapping[str, object]:
        asked = fields.get("page", "")[:9]
        number = max(int(asked), 1) if asked.isdecimal() else 1
        end, more = number * _PAGE_SIZE, ""
        if end < len(rows):
            following = {**fields, "page": number + 1, **({self.token: self._new_token()} if signed else {})}
            more = f"{path}?{urlencode(following, encoding=self.charset, errors='replace')}"
        return {"items": rows[end - _PAGE_SIZE : end], "total": len(rows), "more": more}

    def _new_token(self) -> str:
        self._fresh_tokens.append(secrets.token_hex(16))
        return self._fresh_tokens[-1]

    def _spend(self, token: str) -> bool:
        if fresh := token in self._fresh_tokens:
            self._fresh_tokens.remove(token)
        return fresh


def _holds(row: Row, word: str, columns: Sequence[str]) -> bool:
    return any(word.casefold() in row[column].casefold() for column in columns)


def _number(text: str, otherwise: float) -> float:
    try:
        return float(text)
    except ValueError:
        return otherwise
