"""The named reasons why a request gets no usable answer."""

from enum import StrEnum

from ontocrawl.errors import CrawlError
from ontocrawl.web.messages import Response


class Problem(StrEnum):
    """Why a request got no answer that can be read."""

    ROBOTS = "robots"
    ROBOTS_UNREACHABLE = "robots-unreachable"
    HOST_PAUSED = "host-paused"
    ADDRESS = "guarded-address"
    BAD_URL = "bad-url"
    DNS = "dns"
    CONNECTION = "connection"
    PROXY = "proxy"
    TLS = "tls"
    TIMEOUT = "timeout"
    BROKEN = "broken-reply"
    TOO_LARGE = "too-large"
    TOO_MANY_REDIRECTS = "too-many-redirects"
    NEEDS_HEADER = "needs-header"


class StandIn(StrEnum):
    """What a site sent in place of the page that was asked for."""

    BOT_CHECK = "bot-check"
    LOGIN = "login-wall"
    CONSENT = "consent-wall"
    FORBIDDEN = "forbidden"
    MAINTENANCE = "maintenance"
    NOT_FOUND = "soft-404"
    PLACEHOLDER = "placeholder"
    """Next to nothing, where there was a page before."""


FAULTS: frozenset[str] = frozenset({Problem.DNS, Problem.CONNECTION, Problem.PROXY, Problem.TIMEOUT, Problem.BROKEN})
"""Worth trying again in a moment."""

TRANSIENT: frozenset[str] = (
    FAULTS
    | {Problem.ROBOTS_UNREACHABLE, Problem.HOST_PAUSED, Problem.TLS, Problem.ADDRESS, Problem.NEEDS_HEADER}
    | set(StandIn)
) - {StandIn.NOT_FOUND}
"""Worth trying again in a later run, which may have other seeds and trust other certificates."""

BUSY = frozenset({408, 429, 500, 502, 503, 504})
"""Statuses that say more about the moment than about the page."""


class FetchError(CrawlError):
    """Carries a problem up to the fetcher, which hands it on as a response."""

    def __init__(self, problem: Problem, detail: str) -> None:
        super().__init__(detail)
        self.problem = problem

    def response(self, url: str) -> Response:
        return Response(url, problem=self.problem.value, detail=str(self))
