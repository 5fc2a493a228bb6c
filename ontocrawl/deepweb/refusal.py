"""Why an entry was not asked, or gave no answer. It is reported, and the other entries go on."""

from ontocrawl.errors import CrawlError
from ontocrawl.web.messages import Response
from ontocrawl.web.problems import BUSY, FAULTS

CHANGED = "form-changed"
REQUIRED = "required-field"


class RefusalError(CrawlError):
    def __init__(self, reason: str, detail: str, status: int = 0) -> None:
        super().__init__(detail)
        self.reason = reason
        self.status = status

    @property
    def may_pass(self) -> bool:
        """Whether another query may fare better."""
        return self.status in BUSY or self.reason in FAULTS

    @classmethod
    def of(cls, response: Response, what: str) -> "RefusalError":
        """The failure to fetch `what`."""
        if response.problem:
            return cls(response.problem, f"{what} could not be fetched: {response.detail}")
        return cls("http-error", f"{what} gave HTTP {response.status}", response.status)
