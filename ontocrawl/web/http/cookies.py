"""Cookies, which last for one run and stay with the site that set them."""

from collections import defaultdict
from collections.abc import Sequence

from aiohttp import CookieJar
from yarl import URL

from ontocrawl.web import urls
from ontocrawl.web.messages import Request


class SiteCookies:
    """A cookie jar for each site, and another for each other site whose scripts call it.

    One shared jar would hand a cookie with `Domain=co.uk` to every British site, and would let any page's script act
    with our session elsewhere. Partitioned like this, as in Firefox, every cookie is as safe as `SameSite=Strict`.
    """

    def __init__(self) -> None:
        # "Unsafe" only means that hosts which are IP addresses may set cookies too.
        self._jars: dict[tuple[str, str], CookieJar] = defaultdict(lambda: CookieJar(unsafe=True, quote_cookie=False))

    def keep(self, request: Request, set_cookies: Sequence[str]) -> None:
        if set_cookies:
            self._jars[_partition(request)].update_cookies_from_headers(set_cookies, URL(request.url, encoded=True))

    def header(self, request: Request, given: str) -> str:
        """The Cookie header of a request: the user's `given` cookies, less those that the site has set anew."""
        if not (jar := self._jars.get(_partition(request))):
            return given
        cookies = jar.filter_cookies(URL(request.url, encoded=True))
        kept = [pair.strip() for pair in given.split(";") if pair and pair.partition("=")[0].strip() not in cookies]
        return "; ".join([*kept, *(f"{name}={cookie.coded_value}" for name, cookie in cookies.items())])


def _partition(request: Request) -> tuple[str, str]:
    return urls.site(request.url), urls.site(request.initiator or request.url)
