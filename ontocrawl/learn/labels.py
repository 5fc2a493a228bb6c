"""Labels on records and entries that match no property, and whose values they resemble."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import chain

from ontocrawl.learn.candidates import TermCandidate
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.weights import texts
from ontocrawl.rdf import OC, Term
from ontocrawl.store.graph import Graph, Row
from ontocrawl.text.tokens import long_stems, words

_LONGEST_LABEL = 4
_RUN = re.compile(r"\d[\d-]{8,}[\dX]|\d+|[^\W\d_]+")
_WORD = re.compile(r"[^\W\d_]{2,}")


@dataclass
class ValueProfile:
    """How the values of a property, or those beside a label, look."""

    holders: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """By record or form, its values."""
    plain: set[str] = field(default_factory=set)
    shapes: Counter[str] = field(default_factory=Counter)
    words: set[str] = field(default_factory=set)
    controls: set[str] = field(default_factory=set)
    """The HTML names of the form fields."""

    def add(self, row: Row) -> None:
        own = self.holders[row["holder"]]
        if row["control"]:
            self.controls.add(row["control"].casefold())
        if row["value"] is not None and (plain := _plain(text := str(row["value"]))):
            own.add(plain)
            self.plain.add(plain)
            self.shapes[shape(text)] += 1
            self.words.update(word for word in words(text) if len(word) > 1 and not word.isdigit())


def shape(value: str) -> str:
    """The look of a value: "Jane Austen" gives "Aa Aa". A long number, such as an ISBN, keeps its length."""
    return _RUN.sub(_run_shape, value[:80])


def _run_shape(run: re.Match[str]) -> str:
    if not run[0][0].isdigit():
        return "A" if run[0].isupper() else "Aa" if run[0].istitle() else "a"
    digits = len(_plain(run[0]))
    return "9" * digits if digits >= 4 else "9"


def _plain(value: str) -> str:
    return "".join(words(value))


def label_candidates(domain: Domain, graph: Graph) -> Iterator[TermCandidate]:
    uses: dict[str, list[Row]] = defaultdict(list)
    taught = ({"holder": row["page"], "class": None, "control": None} | row for row in graph.select("teaching/labels"))
    for row in chain(graph.select("learn/labels"), taught):
        label = " ".join(row["label"].strip(" :*#.?").lower().split())
        if _WORD.search(label) and len(label.split()) <= _LONGEST_LABEL and not re.search(r"\d", label):
            uses[label].append(row)
    if not uses:
        return
    known: dict[str, ValueProfile] = defaultdict(ValueProfile)
    for row in graph.select("learn/values"):
        known[row["property"]].add(row)
    general = {word.strip(" *") for group in texts(domain, OC.words) for word in group.split(",")}
    general.update(long_stems(" ".join(word for word in general if " " not in word)))
    named = {phrase.text.lower() for concept in domain.concepts.values() for phrase in concept.terms + concept.keywords}
    wordings = {iri: {stem for term in domain.concepts[iri].terms for stem in long_stems(term.text)} for iri in known}
    for label in sorted(uses.keys() - named):
        rows = sorted(uses[label], key=lambda row: (row["value"] is None, row["page"], str(row["value"])))
        candidate, values = _measured(label, rows), ValueProfile()
        if not any(row["class"] for row in rows):
            candidate.measures[OC.generalShare] = 1 if label in general else _share(long_stems(label), general)
        for row in rows:
            values.add(row)
        for relation, theirs in known.items():
            likeness = {**_likeness(values, theirs), OC.sharedWording: _share(long_stems(label), wordings[relation])}
            candidate.ties.update({(relation, measure): value for measure, value in likeness.items() if value})
        for row in (row for row in rows if "property" in row):
            candidate.ties[row["property"], OC.taughtExamples] += 1
            candidate.ties[row["property"], OC.taughtValues] += row["values"]
        yield candidate


def _measured(label: str, rows: list[Row]) -> TermCandidate:
    first, holders = rows[0], {row["holder"]: row["class"] for row in rows}
    values = [row["value"] for row in rows if row["value"]]
    measures: dict[Term, float] = {
        OC.labelSites: len({row["site"] for row in rows}),
        OC.labelUses: len(holders),
        OC.distinctValues: len(set(values)),
    }
    example = f"{first['label']}: {first['value']}" if first["value"] else first["label"]
    candidate = TermCandidate(label, OC.Label, measures, example=example, page=first["page"])
    candidate.ties.update(Counter((kind, OC.describedRecords) for kind in holders.values() if kind))
    return candidate


def _likeness(ours: ValueProfile, theirs: ValueProfile) -> dict[Term, float]:
    both = [holder for holder in ours.holders if holder in theirs.holders]
    rivals = [holder for holder in both if ours.holders[holder].isdisjoint(theirs.holders[holder])]
    ours_total, theirs_total = ours.shapes.total(), theirs.shapes.total() or 1
    return {
        OC.sharedValues: _share(ours.plain, theirs.plain),
        OC.sharedWords: _share(ours.words, theirs.words),
        OC.sharedShape: sum(min(n / ours_total, theirs.shapes[form] / theirs_total) for form, n in ours.shapes.items()),
        OC.sharedControlName: _share(ours.controls, theirs.controls),
        # A translator looks like an author, but stands beside one.
        OC.rivalShare: len(rivals) / len(ours.holders),
    }


def _share(items: Collection[str], among: Collection[str]) -> float:
    return sum(item in among for item in items) / len(items) if items else 0.0
