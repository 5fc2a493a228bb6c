"""Prints what a check found. Findings of one rule are grouped, and errors come last."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

import typer

from ontocrawl.ontology.names import prefixed
from ontocrawl.ontology.validate.findings import Finding, Severity
from ontocrawl.rdf import printable
from ontocrawl.wording import counted

_EXAMPLES = 5


def print_findings(findings: Iterable[Finding], prefixes: Mapping[str, str], *, everything: bool) -> Counter[Severity]:
    counts: Counter[tuple[Severity, str]] = Counter()
    examples: dict[tuple[Severity, str], list[Finding]] = defaultdict(list)
    for finding in findings:
        counts[group := (finding.severity, finding.rule or finding.message)] += 1
        if everything or len(examples[group]) < _EXAMPLES:
            examples[group].append(finding)
    totals: Counter[Severity] = Counter()
    for group in sorted(counts, key=lambda group: (-list(Severity).index(group[0]), examples[group][0].message)):
        totals[group[0]] += counts[group]
        print(printable(f"{group[0]}: {examples[group][0].message}"))
        for line in sorted(filter(None, (_example(finding, prefixes) for finding in examples[group]))):
            print(f"    {line}")
        if more := counts[group] - len(examples[group]):
            print(f"    and {more:,} more (--all lists them)")
    return totals


def conclude(totals: Counter[Severity], passed: str, failed: str) -> None:
    """Print the verdict with the counts. An error ends the command with status 1."""
    tally = ", ".join(counted(totals[severity], severity) for severity in Severity if totals[severity])
    if totals[Severity.ERROR]:
        print(f"\n{failed}: {tally}.")
        raise typer.Exit(1)
    print(f"\n{passed}, with {tally}." if totals else f"{passed}.")


def _example(finding: Finding, prefixes: Mapping[str, str]) -> str:
    parts = (prefixed(part, prefixes) for part in (finding.subject, finding.path, finding.value) if part)
    return " ".join(printable("  ".join(parts)).splitlines())
