"""Values in elements that are named for a field: by a class name such as "author", or by a link to /author/."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ontocrawl.extraction.dom import Box
from ontocrawl.extraction.records.model import Candidate
from ontocrawl.extraction.records.scan import COLONS, SHORT, Scan, is_passage
from ontocrawl.extraction.records.terms import PhrasePlace, PhraseRole
from ontocrawl.ontology.shape import Field, ValueType

_MOST_NODES = 14
_MOST_BETWEEN = 3
_LINKED = (ValueType.PERSON, ValueType.ORGANIZATION, ValueType.TEXT, ValueType.RECORD)
_STEM_LENGTH = 50
_NUMBER = re.compile(r"\d\d+")
_LEADING_LABEL = re.compile(r"([^:：\d]{2,30}[:：]) ?(?=[^/\s])")


def named_elements(scan: Scan) -> Iterator[Candidate | None]:
    """Each element that is named for a field and, for a list, each row of elements that are named alike."""
    members: dict[tuple[Field, int], list[Candidate]] = defaultdict(list)
    for box, names in scan.class_names.items():
        if names.said.labels and box.end - box.start <= _MOST_NODES and scan.length(box.start, box.end) <= 2 * SHORT:
            for field, mention in names.said.labels.items():
                is_named = mention.role is not PhraseRole.HEAD_WORD and field is not scan.shape.name_field
                if is_named and not is_passage(field) and (found := _after_label(scan, field, box)):
                    yield found
                    members[field, id(names)] += [found] * field.is_list
    for (field, _), alike in members.items():
        yield from _rows(scan, field, alike, "class")


def _rows(scan: Scan, field: Field, members: list[Candidate], method: str) -> Iterator[Candidate | None]:
    """One list for each run of members that have little between them."""
    rows: list[list[Candidate]] = []
    for each in members:
        if rows and 0 <= each.start - rows[-1][-1].end <= _MOST_BETWEEN:
            rows[-1].append(each)
        else:
            rows.append([each])
    for row in (each for each in rows if 1 < len(each) <= 2 * _MOST_NODES):
        if found := scan.candidate(field, row[0].start, row[-1].end, method, "\n".join(each.text for each in row)):
            found.features.add("row-of-alike")
            yield found


def _after_label(scan: Scan, field: Field, box: Box) -> Candidate | None:
    """The element's text, less a label with which it opens."""
    start, first = box.start, scan.texts[box.start]
    mention = scan.said(first[:SHORT]).labels.get(field)
    if first.endswith(COLONS) or (mention and mention.fit is PhrasePlace.WHOLE):
        after = scan.neighbour(start + 1, 1)
        return scan.candidate(field, after, box.end, "class") if after and after < box.end else None
    is_phrase = box.end > start + 1 or " " in first.rpartition(":")[2].strip()
    if field.value_type is ValueType.IDENTIFIER and is_phrase and not mention:
        return None  # Any word with a digit would pass for the code.
    text = scan.text_for(field, start, box.end)
    label = _LEADING_LABEL.match(text)
    if candidate := scan.candidate(field, start, box.end, "class", text[label.end() :] if label else text):
        candidate.label = label[1] if label else ""
    return candidate


def linked(scan: Scan) -> Iterator[Candidate | None]:
    """Links that lead to pages about a field's values. A row of them is one list."""
    fields = [field for field in scan.fields if field.value_type in _LINKED]
    members: dict[Field, list[Candidate]] = {field: [] for field in fields}
    for box in scan.layout.boxes:
        if fields and box.tag == "a" and box.end - box.start < 4:
            for field, mention in scan.said(_stem(box.element.attr("href") or "")).labels.items():
                is_named = field in members and mention.role is not PhraseRole.HEAD_WORD
                if is_named and (found := scan.candidate(field, box.start, box.end, "link-target")):
                    members[field].append(found)
    for field, links in members.items():
        yield from links
        yield from _rows(scan, field, links if field.is_list else [], "link-target")


def _stem(link: str) -> str:
    """The part of a link that says what kind of page it leads to: what comes just before its last step."""
    path = link.split("/", 3)[-1] if "//" in link else link
    path = path.rstrip("/")
    return _NUMBER.sub("", path[: max(path.rfind("/"), path.rfind("="), 0)][-_STEM_LENGTH:])
