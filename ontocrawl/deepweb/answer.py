"""What one site answered to a question."""

from dataclasses import dataclass
from enum import StrEnum

from ontocrawl.store.graph import Row
from ontocrawl.wording import counted


class AnswerKind(StrEnum):
    """What kind of answer a site gave. Only `NO_HITS` means that it has nothing."""

    HITS = "hits"
    SINGLE_HIT = "single-hit"
    JUMP = "jump"
    """It went straight to the thing's own page."""
    NO_HITS = "no-hits"
    IGNORED = "ignored"
    """It shows the same things whatever is asked."""
    FAILED = "failed"


@dataclass(frozen=True, kw_only=True)
class Answer:
    """What one site gave, and through which entry."""

    site: str
    entry: str
    address: str
    outcome: AnswerKind = AnswerKind.FAILED
    verified: bool | None = None
    """Whether the entry finds what the site is known to hold. None if the store knows of nothing to ask for."""
    pages: int = 0
    records: tuple[Row, ...] = ()
    unmatched: int = 0
    """Hits that do not answer the question. They are stored all the same."""
    hits: int = 0
    total: int | None = None
    """How many hits the site says that it has."""
    cut_short: str = ""
    """Why there are results that were not read, in words."""
    reason: str = ""
    """Why it was not asked, or stopped answering."""
    detail: str = ""

    @property
    def more(self) -> bool:
        return bool(self.cut_short)

    def __str__(self) -> str:
        """What the site answered, in one line."""
        if self.reason.startswith("needs-") and not self.pages:
            return f"not asked, as {self.detail}."
        if self.reason and not self.records:
            return f"no answer ({self.reason}), as {self.detail}."
        if not self.records:
            parts = ["0 records"]
            if self.verified is None:
                parts.append("the form could not be verified, as too little is known of the site")
        elif self.outcome is AnswerKind.JUMP:
            parts = ["1 record, on its own page"]
        else:
            found = len(self.records)
            parts = [f"{counted(found, 'record')} on {counted(self.pages, 'page')}"]
        if unchecked := sum(bool(row["unchecked"]) for row in self.records):
            parts.append(f"{unchecked:,} could not be checked in full")
        if self.unmatched:
            parts.append(f"{self.unmatched:,} more did not match")
        if self.cut_short:
            of_total = (
                f" after {self.hits:,} of the site's {self.total:,} hits" if self.hits < (self.total or 0) else ""
            )
            parts.append(f"cut short{of_total}: {self.cut_short}")
        if self.detail:
            parts.append(f"{'then' if self.reason else 'but'} {self.detail}")
        return "; ".join(parts) + "."
