"""What a check of an ontology or a graph has to say."""

from dataclasses import dataclass
from enum import StrEnum


class Severity(StrEnum):
    """How grave a finding is. Only an error fails a check."""

    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


@dataclass(frozen=True, kw_only=True)
class Finding:
    """One problem that a check found."""

    severity: Severity
    message: str
    subject: str = ""
    """The IRI, or the axiom, that it is about."""
    path: str = ""
    """The IRI of the property at fault."""
    value: str = ""
    rule: str = ""
    """Findings of one rule are counted together. By default, those with one message."""
