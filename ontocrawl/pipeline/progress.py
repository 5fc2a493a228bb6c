"""How a job is going. The job writes it; a display on another thread may read it and ask the job to stop."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

INTERRUPTED = "interrupted"
"""The reason for stopping when `stop_requested` was set."""


@dataclass
class Progress:
    """The counts of a job so far."""

    notify: Callable[[str], None] = lambda message: None
    """Told of things that the user should know at once, such as a reload."""
    stop_requested: bool = False

    activity: str = "Starting"
    pages: int = 0
    """Pages analysed by this call."""
    relevant: int = 0
    unchanged: int = 0
    """Pages that were asked for again and had not changed."""
    changed: set[str] = field(default_factory=set)
    """The URLs of stored pages that came again and were different."""
    gone: set[str] = field(default_factory=set)
    kept: dict[str, str] = field(default_factory=dict)
    """Stored pages that stay as they were, each with the reason why what came did not replace it."""
    queued: int = 0
    entries: int = 0
    """In the whole store, as are `records`."""
    records: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    """What was not fetched or not analysed, by reason."""
    spent: Counter[str] = field(default_factory=Counter)
    """A crawl's pages by what they brought: new, nothing-new, off-topic or error."""
    wasted: Counter[str] = field(default_factory=Counter)
    """The pages that brought nothing, by the shape of their URLs."""

    @property
    def harvest(self) -> float:
        """The share of this call's pages that are relevant."""
        return self.relevant / self.pages if self.pages else 0.0
