"""Politeness: how often, and how many at a time, one host is asked."""

import asyncio
import math
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from time import monotonic

from ontocrawl.web.messages import Response
from ontocrawl.web.problems import FetchError, Problem

PATIENCE = 120.0
"""The longest wait for a host, in seconds, beyond the user's own delay. After that its URLs are left for later."""
REFUSALS = 10
SILENCE = 300.0
"""A host is left alone for an hour once it says "not now" that many times in a row, or is silent for so many seconds.

Otherwise every URL in its queue would wait its full time, and the run would never end.
"""
_HOUR = 3600.0
_YEAR = 365 * 24 * _HOUR


def retry_after(value: str) -> float | None:
    """The seconds that a Retry-After header asks for, as a number or a date (RFC 9110, 10.2.3)."""
    try:
        seconds = float(value)
    except ValueError:
        try:
            date = parsedate_to_datetime(value)
            seconds = (date.replace(tzinfo=date.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
        except (ValueError, OverflowError):
            return None
    return None if math.isnan(seconds) else min(max(seconds, 0.0), _YEAR)


class Host:
    """One host's rate limit. `async with host:` waits for a turn and holds it.

    The delay runs from one request's sending to the next.
    """

    def __init__(self, name: str, at_once: int) -> None:
        self._name = name
        self._delay = 0.0
        self._patience = PATIENCE
        self._slots = asyncio.Semaphore(at_once)
        self._last_sent = self._paused_until = -math.inf
        self._refusals = 0
        self._silences = 0
        self._silent_since = 0.0

    def wait(self) -> float:
        """Seconds until a request gets its turn. 0 also when it would be turned away at once."""
        seconds = self._remaining()
        return seconds if 0 < seconds <= self._patience else 0.0

    def set_delay(self, delay: float) -> None:
        """Take the user's delay, which is sat out however long it is. Of several sites on a host, the longest holds."""
        self._patience = max(self._patience, delay + PATIENCE)
        self.slow_to(delay)

    def slow_to(self, delay: float) -> None:
        self._delay = max(self._delay, delay)

    def sent(self, moment: float) -> None:
        """Count the delay from when the request really left: looking up and connecting come first."""
        self._last_sent = max(self._last_sent, moment)

    def heed(self, response: Response, back_off: float) -> None:
        """Pause if the response asks for it, or if the host seems to be gone."""
        if response.problem in (Problem.TIMEOUT, Problem.CONNECTION):
            self._note_silence()
            return
        self._silences = 0
        asked = retry_after(response.header("retry-after")) if response.status >= 300 else None
        if asked is None and response.status != 429:
            self._refusals = 0
            return
        # Requests that were in flight together are refused together, which counts once.
        self._refusals += response.status >= 400 and self._paused_until <= monotonic()
        self._pause(back_off if asked is None else asked)
        if self._refusals >= REFUSALS:
            self._pause(_HOUR)

    async def __aenter__(self) -> None:
        await self._slots.acquire()
        try:
            while (seconds := self._remaining()) > 0:
                if seconds > self._patience:
                    raise FetchError(Problem.HOST_PAUSED, self._excuse(seconds))
                await asyncio.sleep(seconds)
        except BaseException:
            self._slots.release()
            raise
        self._last_sent = monotonic()

    async def __aexit__(self, *exception: object) -> None:
        self._slots.release()

    def _remaining(self) -> float:
        return max(self._last_sent + self._delay, self._paused_until) - monotonic()

    def _note_silence(self) -> None:
        if not self._silences:
            self._silent_since = monotonic()
        self._silences += 1
        if self._silences >= REFUSALS and monotonic() - self._silent_since >= SILENCE:
            self._pause(_HOUR)

    def _pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, monotonic() + seconds)

    def _excuse(self, seconds: float) -> str:
        if self._delay > self._patience:
            return f"{self._name} asks for {self._delay:g} s between requests; to wait that long, set --delay to it"
        if self._silences >= REFUSALS:
            return f"{self._name} has stopped answering; run again later"
        return f"{self._name} wants no request for {seconds:.0f} s; run again later"
