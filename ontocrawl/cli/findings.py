"""Printing what a check found: alike findings together, the gravest last, where the eye lands."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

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


def tally(totals: Counter[Severity]) -> str:
    return ", ".join(counted(totals[severity], severity) for severity in Severity if totals[severity])


def _example(finding: Finding, prefixes: Mapping[str, str]) -> str:
    parts = (prefixed(part, prefixes) for part in (finding.subject, finding.path, finding.value) if part)
    return " ".join(printable("  ".join(parts)).splitlines())
