"""The error for an entry that was not asked, or gave no answer. It is reported, and the other entries go on."""

from ontocrawl.errors import CrawlError
from ontocrawl.web.problems import BUSY, FAULTS, StandIn

CHANGED = "form-changed"
REQUIRED = "required-field"
NEEDS_SCRIPT = "needs-script"
OVER_BUDGET = "over-budget"


class RefusalError(CrawlError):
    """A named reason, and the same in words."""

    def __init__(self, reason: str, detail: str, status: int = 0) -> None:
        super().__init__(detail)
        self.reason = reason
        self.status = status

    @classmethod
    def needs_script(cls) -> "RefusalError":
        return cls(NEEDS_SCRIPT, "only a script can submit it, which needs --render auto")

    @property
    def may_pass(self) -> bool:
        """Whether another query may fare better."""
        return self.status in BUSY or self.reason in FAULTS

    @property
    def may_mean_no_hits(self) -> bool:
        """Some sites answer so when a query finds nothing, or is too short."""
        return self.status in (400, 404, 422) or self.reason == StandIn.NOT_FOUND
