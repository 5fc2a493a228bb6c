"""What the endpoint allows a query."""

from dataclasses import dataclass

from ontocrawl.errors import InputError

DEFAULT_PORT = 7878
MAX_QUERY_BYTES = 2**20
_LEAST_MEGABYTES = 128
_MOST_SECONDS = 86400


@dataclass(frozen=True, kw_only=True)
class QueryLimits:
    """The time and memory that one query may take, and whether it may reach the network."""

    seconds: float = 30.0
    megabytes: int = 2048
    """Memory for the process that runs a query. The answer may take an eighth of it."""
    allow_service: bool = False

    def __post_init__(self) -> None:
        if not 0.001 <= self.seconds <= _MOST_SECONDS:
            raise InputError(f"The time limit must be between 0.001 and {_MOST_SECONDS} seconds, not {self.seconds}.")
        if not _LEAST_MEGABYTES <= self.megabytes < 2**40:
            raise InputError(f"The memory limit must be {_LEAST_MEGABYTES} MB or more, not {self.megabytes}.")

    @property
    def answer_megabytes(self) -> int:
        return self.megabytes // 8
