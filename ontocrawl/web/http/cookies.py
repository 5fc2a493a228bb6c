"""Cookies last for one run and stay with the site that set them."""

from collections import defaultdict
from collections.abc import Sequence
from http.cookies import BaseCookie

from aiohttp import CookieJar, DummyCookieJar
from yarl import URL

from ontocrawl.web import urls


class SiteCookies(DummyCookieJar):
    """A jar for each site. One shared jar would hand a cookie with `Domain=co.uk` to every British site."""

    def __init__(self) -> None:
        super().__init__()
        # "Unsafe" only means that hosts which are IP addresses may set cookies too.
        self._jars: dict[str, CookieJar] = defaultdict(lambda: CookieJar(unsafe=True, quote_cookie=False))

    def update_cookies_from_headers(self, headers: Sequence[str], response_url: URL) -> None:
        self._jars[urls.site(str(response_url))].update_cookies_from_headers(headers, response_url)

    def filter_cookies(self, request_url: URL) -> "BaseCookie[str]":
        jar = self._jars.get(urls.site(str(request_url)))
        return jar.filter_cookies(request_url) if jar else BaseCookie()
