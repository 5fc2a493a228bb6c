"""Features of the candidates for a record's name."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator

from ontocrawl.extraction.records.features import context, share, steps
from ontocrawl.extraction.records.model import Candidate, Region
from ontocrawl.extraction.records.scan import SHORT, Scan
from ontocrawl.extraction.records.segment import style_of
from ontocrawl.extraction.records.terms import PhrasePlace, PhraseRole
from ontocrawl.ontology.shape import ValueType
from ontocrawl.text.tokens import Words, word_count, words
from ontocrawl.web import urls

_FOLLOWING = 25
"""How many text nodes after a name are searched for the values that a record's name has under it."""


def describe_page_names(scan: Scan, region: Region) -> None:
    names = region.of(scan.shape.name_field)
    others = [each for each in region.candidates if each.box and each.field is not scan.shape.name_field]
    starts = [each.start for each in others]
    repeats = Counter(each.key for each in names if each.box)
    stated = [each for each in names if each.method == "markup"]
    headings = Counter(box.tag for box in scan.layout.boxes if box.tag in ("h1", "h2", "h3"))
    first_h1 = next((box for box in scan.layout.boxes if box.tag == "h1"), None)
    for name in names:
        name.features.update(_wording(scan, name), _agreement(scan, name))
    is_title_shown = any(name.box and {"in-title:50up", "of-title:30up"} <= name.features for name in names)
    for name in names:
        found = name.features
        found.update(steps("repeats", repeats[name.key], (2, 3)), list(context.markup_features(name, stated)))
        if not name.box:
            found.add(f"{name.method}:{'shown' if is_title_shown else 'not-shown'}")
            found.update(
                {
                    "shown-in-heading" if scan.heading(each.start) else "shown"
                    for each in names
                    if each.box and each.key == name.key
                }
            )
            continue
        found.update(_placing(scan, name))
        following = others[bisect_left(starts, name.end) : bisect_left(starts, name.end + _FOLLOWING)]
        found.update(steps("fields-below", len({each.field for each in following}), (1, 2, 3)))
        if heading := scan.heading(name.start):
            found.update(steps("like-headings", headings[heading.tag], (2, 4)))
            if heading is first_h1:
                found.add("first-h1")
        if not first_h1:
            found.add("no-h1")
        if link := name.box.link:
            target = urls.resolve(link.attr("href") or "", scan.page.base) or scan.page.url
            found.add(
                "links-here" if target == scan.page.url else "links-home" if target.count("/") < 4 else "links-away"
            )
        found.update(_rivals(name, others[bisect_left(starts, name.start) : bisect_left(starts, name.end)]))


def describe_item_names(scan: Scan, items: list[Region]) -> None:
    """A listing's names are alike in style and differ in text, which one item cannot show."""
    field = scan.shape.name_field
    people = [each for each in scan.terms.fields if each.value_type is ValueType.PERSON][:1]
    by_style: dict[object, list[Candidate]] = defaultdict(list)
    texts = Counter(key for item in items for key in {name.key for name in item.of(field)})
    for item in items:
        names = [name for name in item.of(field) if name.box]
        pictures = item.box.element.select("img")[:3] if item.box else []
        captions = {words(each.attr("alt") or "")[:4] for each in pictures}
        targets = {link.attr("href") for each in pictures if (link := each.closest("a"))}
        longest = max((len(name.text) for name in names), default=0)
        links = sorted({name.start for name in names if name.box and name.box.link})
        for name in names:
            assert name.box
            found = name.features
            by_style[style_of(name.box), name.start - item.start if not name.box.link else 0].append(name)
            found.update(_wording(scan, name), _placing(scan, name, item.start))
            found.update(
                steps("place-in-item", len({each.start for each in names if each.start < name.start}), (1, 2, 4))
            )
            found.update(_rivals(name, [each for each in item.candidates if name.start <= each.start < name.end]))
            if len(items) > 1:
                found.update(share("same-in-items", texts[name.key] - 1, len(items) - 1, (30, 70)))
            tests = {
                "is-caption": words(name.text)[:4] in captions,
                "picture-link": name.box.link is not None and name.box.link.attr("href") in targets,
                "longest": len(name.text) == longest,
                "first-link": links[:1] == [name.start],
            }
            found.update(feature for feature, holds in tests.items() if holds)
    for alike in by_style.values():
        are_people = sum(scan.looks_like(each, name.text) for name in alike for each in people)
        for name in alike:
            name.features.update(share("style-of-people", are_people, len(alike), (80,)))


def _wording(scan: Scan, name: Candidate) -> Iterator[str]:
    said = scan.said(name.text[:SHORT])
    yield "name"
    yield from steps("words", word_count(name.text, said.words), (2, 3, 6, 14, 25))
    if name.field in said.counters:
        yield "text:counter" + "-whole" * (said.counters[name.field] is PhrasePlace.WHOLE)
    if any(each.fit is PhrasePlace.WHOLE for each in said.labels.values()) or name.text.endswith(":"):
        yield "text:is-label"
    if PhrasePlace.WHOLE in (*said.known_values.values(), *said.roles.values()):
        yield "text:is-term"
    if 2 * sum(map(str.isalpha, name.text)) < len(name.text):
        yield "text:few-letters"
    if name.text[-1] == "." or name.text[0].islower():
        yield "text:sentence"
    if any(each.fit is PhrasePlace.END and field.value_type is ValueType.PERSON for field, each in said.labels.items()):
        yield "text:ends-in-label"
    if PhraseRole.TOPIC in said.roles and len(said.words) < 4:
        yield "text:has-topic"
    if " | " in name.text:
        yield "text:has-bar"


def _placing(scan: Scan, name: Candidate, anchor: int = -1) -> Iterator[str]:
    assert name.box
    yield from context.element_features(scan, name.field, name.box, anchor)
    yield from context.line_features(scan, name)
    yield from context.label_features(scan, name)


def _rivals(name: Candidate, inside: list[Candidate]) -> Iterator[str]:
    """A text that is another field's value is seldom the name."""
    for each in inside:
        if each.field is not name.field and each.method != "place" and 2 * len(each.text) > len(name.text):
            yield "is-other-value"


def _agreement(scan: Scan, name: Candidate) -> Iterator[str]:
    """How far a name is also in the page's title and address, and whether it is only the site's."""
    own, parts = words(name.text), [words(part) for part in scan.title_parts]
    squashed, host = "".join(own), scan.host
    if scan.markup.is_site_name(name.text):
        yield "is-site-name"
    if squashed and (host.startswith(squashed) or (len(squashed) > 5 and squashed in host)):
        yield "is-host"
    elif any(len(word) > 4 and host.startswith(word) for word in own[-2:]):
        yield "ends-in-host"
    if name.method != "title":
        if own in parts or own == scan.title_words:
            yield (
                "title:first-part"
                if own in (parts[0], scan.title_words)
                else "title:last-part"
                if own == parts[-1]
                else "title:part"
            )
        if own and scan.title_words[: len(own)] == own:
            yield "title:opens"
        yield from share("in-title", _common(own, scan.title_words), len(own), (1, 50, 100))
        yield from share("of-title", _common(scan.title_words, own), len(scan.title_words), (30, 60))
    yield from share("in-url", _common(own, scan.url_words), len(own), (50, 90))


def _common(these: Words, those: Words) -> int:
    return sum(map(set(those).__contains__, these))
