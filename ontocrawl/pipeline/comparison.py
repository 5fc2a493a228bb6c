"""Compare two responses for one URL: whether the later may replace the earlier, and whether anything changed."""

import re

from ontocrawl.extraction.stand_ins import StandInJudge
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.weights import any_pattern
from ontocrawl.rdf import OC
from ontocrawl.web.canonical import UrlIdentity
from ontocrawl.web.messages import Response
from ontocrawl.web.problems import BUSY

DEFINITE = frozenset({301, 308, 404, 410})
"""The statuses that retire a page."""
_WHOLE = frozenset({200, 203})
_PIECE = re.compile(r"<!--.{0,2000}?-->|(<?[^<]+)", re.DOTALL)
"""A tag and the text after it, unless it is a comment."""
_NAME = re.compile(r"""\sname=["']?([^\s"'>]+)""")
_PAIR = re.compile(r"""(?<![\w-])([\w-]{1,40})["']? ?[=:] ?["']?([\w+/.%-]+=*)""")


class Comparison:
    """Reads both bodies, so it is for pages that come a second time."""

    def __init__(self, domain: Domain) -> None:
        self.stand_ins = StandInJudge(domain)
        self._identity = UrlIdentity(domain)
        self._volatile = any_pattern(domain, OC.volatileText)

    def objection(self, earlier: Response, later: Response) -> str:
        """The named reason why the earlier response holds, or nothing if the later takes its place."""
        is_page = earlier.status in _WHOLE and not self.stand_ins.reason(earlier)
        if later.status in DEFINITE or not (is_page or earlier.status in DEFINITE):
            return ""
        if not later.status or later.status in BUSY:
            return "refresh-failed"
        if later.status not in _WHOLE:
            return self.stand_ins.reason(later) or ("temporary-redirect" if later.location else "refresh-failed")
        if not is_page or later.entry:
            return ""
        if not earlier.truncated and (later.truncated or _is_cut_short(earlier.body, later.body)):
            return "truncated"
        if earlier.rendered and not later.rendered:
            return self.stand_ins.reason(later) or "not-rendered"
        return self.stand_ins.in_place_of(earlier, later)

    def is_unchanged(self, earlier: Response, later: Response) -> bool:
        """Whether they differ at most in tokens, comments and the time of day."""
        if _kind(earlier) != _kind(later) or later.entry:
            return False
        if earlier.body == later.body or "html" not in later.media_type or later.role:
            return earlier.body == later.body
        old, new = (list(filter(None, _PIECE.findall(each.body.decode("latin-1")))) for each in (earlier, later))
        return len(old) == len(new) and all(
            one == other or self._lasting(one) == self._lasting(other) for one, other in zip(old, new, strict=True)
        )

    def _lasting(self, piece: str) -> str:
        """A tag and its text without what is volatile. In text that readers see, a long number is no token."""
        is_code = piece.startswith("<script") and "ld+json" not in piece[:200]
        tag, _, text = (piece, "", "") if is_code else piece.partition(">")
        named = _NAME.search(tag)

        def without_token(pair: re.Match[str]) -> str:
            name = named[1] if named and pair[1] in ("value", "content") else pair[1]
            return name if self._identity.is_token(name, pair[2]) else pair[0]

        return self._volatile.sub("", f"{_PAIR.sub(without_token, tag)}>{text}")


def _kind(response: Response) -> tuple[object, ...]:
    return response.status, response.location, response.problem, response.rendered, response.truncated, response.role


def _is_cut_short(whole: bytes, body: bytes) -> bool:
    """For a capture that does not say so: it breaks off in mid-text, where the other went on."""
    if len(body) >= len(whole) or body.rstrip().endswith(b">") or not body.lstrip().startswith(b"<"):
        return False
    return whole.startswith(body) or (b"</html>" in whole.lower() and b"</html>" not in body.lower())
