"""Values in elements that are named for a field: by a class name such as "author", or by a link to /author/."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from ontocrawl.extraction.dom import Box
from ontocrawl.extraction.records.model import Candidate
from ontocrawl.extraction.records.scan import COLONS, SHORT, Scan, is_passage
from ontocrawl.extraction.records.terms import Fit, Role
from ontocrawl.ontology.shape import Field, ValueType

_MOST_NODES = 14
_LINKED = (ValueType.PERSON, ValueType.ORGANIZATION, ValueType.TEXT, ValueType.RECORD)
_STEM = re.compile(r"(?:\w+://[^/]*)?(.{0,80})[/=][^/=]+/?")
"""The part of a link that says what kind of page it leads to: all but its host and its last step."""
_LEADING_LABEL = re.compile(r"([^:：\d]{2,30}[:：]) ?(?=[^/\s])")


def named_elements(scan: Scan) -> Iterator[Candidate | None]:
    for box, names in scan.class_names.items():
        if names.said.labels and box.end - box.start <= _MOST_NODES and scan.length(box.start, box.end) <= 2 * SHORT:
            for field in names.said.labels:
                if field is not scan.shape.name_field and not is_passage(field):
                    yield _after_label(scan, field, box)


def _after_label(scan: Scan, field: Field, box: Box) -> Candidate | None:
    """The element's text, less a label with which it opens."""
    start, first = box.start, scan.texts[box.start]
    mention = scan.said(first[:SHORT]).labels.get(field)
    if first.endswith(COLONS) or (mention and mention.fit is Fit.WHOLE):
        after = scan.neighbour(start + 1, 1)
        return scan.candidate(field, after, box.end, "class") if after and after < box.end else None
    text = scan.text_for(field, start, box.end)
    label = _LEADING_LABEL.match(text)
    if candidate := scan.candidate(field, start, box.end, "class", text[label.end() :] if label else text):
        candidate.label = label[1] if label else ""
    return candidate


def linked(scan: Scan) -> Iterator[Candidate | None]:
    """Links that lead to pages about a field's values. A row of them is one list."""
    fields = [field for field in scan.terms.fields if field.value_type in _LINKED]
    found: dict[Field, list[Box]] = {field: [] for field in fields}
    for box in scan.layout.boxes:
        if fields and box.tag == "a" and box.end - box.start < 4:
            stem = _STEM.fullmatch(box.element.attr("href") or "")
            for field, mention in scan.said(stem[1] if stem else "").labels.items():
                if field in found and mention.role is not Role.HEAD_WORD:
                    found[field].append(box)
    for field, links in found.items():
        rows = {box: box.start for box in links}
        for previous, box in pairwise(links):
            if field.is_list and box.start - previous.end < 2:
                rows[box] = rows[previous]
        for start, row in groupby(links, rows.__getitem__):
            if (end := list(row)[-1].end) - start <= _MOST_NODES:
                yield scan.candidate(field, start, end, "link-target")
