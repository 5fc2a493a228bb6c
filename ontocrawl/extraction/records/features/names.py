"""Features of the candidates for a record's name."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from ontocrawl.extraction.dom import Box
from ontocrawl.extraction.records.features import context, share, steps
from ontocrawl.extraction.records.model import Candidate, Region
from ontocrawl.extraction.records.scan import SHORT, Scan
from ontocrawl.extraction.records.terms import PhrasePlace, PhraseRole
from ontocrawl.ontology.shape import ValueType
from ontocrawl.text.tokens import Words, word_count, words
from ontocrawl.web import urls

_FOLLOWING = 25
"""How many text nodes after a name are searched for the values that a record's name has under it."""
_HOME = re.compile(r"/(\w\w(-\w\w)?/?)?(index\.\w+)?")
"""The address of a front page, in any of a site's languages."""


def describe_page_names(scan: Scan, region: Region) -> None:
    names = region.of(scan.shape.name_field)
    others = [each for each in region.candidates if each.box and each.field is not scan.shape.name_field]
    starts = [each.start for each in others]
    stated = [each for each in names if each.method == "markup"]
    h1s = [(box.start, box.end) for box in scan.layout.boxes if box.tag == "h1"]
    h1_starts = [start for start, _ in h1s]
    linked = [each.start for each in names if each.box and each.box.link and each.method == "heading"]
    for name in names:
        name.features.update(_wording(scan, name), _agreement(scan, name))
        context.add_markup(name, stated)
    is_title_shown = any(name.box and {"in-title:50up", "of-title:30up"} <= name.features for name in names)
    tops = {each.key for each in names if each.box and any(start <= each.start < end for start, end in h1s)}
    for name in names:
        found = name.features
        if not name.box:
            if name.key in tops:
                found.add("same-as-h1")
            if name.method == "title":
                found.add("title:shown" if is_title_shown else "title:not-shown")
            continue
        first, after = bisect_left(starts, name.start), bisect_left(starts, name.end)
        _add_place(scan, name, others[first:after])
        following = others[after : bisect_left(starts, name.end + _FOLLOWING)]
        found.update(steps("fields-below", len({each.field for each in following}), (1, 2, 3)))
        between = h1_starts + linked * ("in-title:50up" not in found)
        if following and any(name.end <= at < following[0].start for at in between):
            found.add("above-other-name")
        if not h1_starts:
            found.add("no-h1")
        found.update(_destination(scan, name.box))
    of_site = {name.key for name in names if "links-home" in name.features}
    for name in (each for each in names if each.method == "title" and each.key in of_site):
        name.features.add("links-home")


def _destination(scan: Scan, box: Box) -> Iterator[str]:
    """A site's name links to its front page, a post's to the post itself, and a teaser's to another page."""
    reference = (box.link and box.link.attr("href")) or "#"
    target = None if reference.startswith("#") else urls.resolve(reference, scan.page.base)
    if target and urls.is_web(target):
        is_home = _HOME.fullmatch(urls.target(target))
        yield "links-home" if is_home else "links-here" if target in scan.markup.own_urls else "links-away"


def repeats_in(scan: Scan, listing: list[Region]) -> dict[str, float]:
    """For each text, the share of a listing's other items that have it too."""
    counts = Counter(chain.from_iterable(set(scan.texts[each.start : each.end]) for each in listing))
    return {text: (count - 1) / (len(listing) - 1) for text, count in counts.items() if count > 1}


def describe_item_names(scan: Scan, item: Region, repeats: dict[str, float]) -> None:
    """A name is borne out by its item's picture and link, and differs from item to item."""
    names = item.of(scan.shape.name_field)
    pictures = item.box.element.select("img")[:3] if item.box else []
    captions = [words((each.attr("alt") or "")[:SHORT]) for each in pictures]
    targets = {link.attr("href") for each in pictures if (link := each.closest("a"))}
    longest = max((len(name.text) for name in names), default=0)
    starts = sorted({name.start for name in names})
    first_link = min((name.start for name in names if name.box and name.box.link), default=-1)
    for name in names:
        assert name.box
        found, own = name.features, scan.said(name.text[:SHORT]).words
        found.update(_wording(scan, name), steps("place-in-item", starts.index(name.start), (1, 2, 4)))
        _add_place(scan, name, [each for each in item.candidates if name.start <= each.start < name.end], item.start)
        repeated = repeats.get(max(scan.texts[name.start : name.end], key=len), 0)
        found.update(share("same-in-items", repeated, 1, (30, 70)))
        target = (name.box.link and name.box.link.attr("href")) or ""
        tests = {
            "is-caption": any(_is_most_of(own, caption) for caption in captions),
            "spells-link": any(_is_most_of(own, words(step)) for step in target[:300].split("/") if "-" in step),
            "picture-link": target in targets,
            "longest": len(name.text) == longest,
            "first-link": name.start == first_link,
        }
        found.update(filter(tests.get, tests))


def _is_most_of(name: Words, text: Words) -> bool:
    """True if a text is the name, but for some words that either adds or cuts."""
    return 2 * _common(name, text) > max(len(name), min(len(text), 10))


def _wording(scan: Scan, name: Candidate) -> Iterator[str]:
    text, said = name.text, scan.said(name.text[:SHORT])
    yield "name"
    yield from steps("words", word_count(text, said.words), (2, 5, 14, 25))
    if name.field in said.counters:
        opening = scan.said(text.partition(":")[0][:SHORT])  # As in "Category: Poems".
        yield "text:counter" + "-whole" * (opening.counters.get(name.field) is PhrasePlace.WHOLE)
    for field, each in said.labels.items():
        if each.fit is PhrasePlace.WHOLE:
            yield "text:is-label"
        elif each.fit is PhrasePlace.END and field.value_type is ValueType.PERSON:
            yield "text:ends-in-label"
    if text[-1] == ":" and text[-2:] != " :":
        yield "text:is-label"
    is_variety = len(said.words) == 2 and PhrasePlace.END in said.known_values.values()  # "Trade Paperback"
    if is_variety or PhrasePlace.WHOLE in (*said.known_values.values(), *said.roles.values()):
        yield "text:is-term"
    elif said.roles.get(PhraseRole.ACTION) is PhrasePlace.END:
        yield "text:ends-in-action"
    if 2 * sum(map(str.isalpha, text)) < len(text):
        yield "text:few-letters"
    if text[-1] == "." or text[0].islower():
        yield "text:sentence"
    if PhraseRole.TOPIC in said.roles and len(said.words) < 4:
        yield "text:has-topic"
    if " | " in text:
        yield "text:has-bar"


def _add_place(scan: Scan, name: Candidate, inside: list[Candidate], anchor: int = -1) -> None:
    """`inside` are the candidates within its text nodes: a text that is another field's value is seldom the name."""
    assert name.box
    context.add_element(scan, name, name.box, anchor)
    context.add_line(scan, name)
    context.add_label(scan, name)
    if heading := scan.heading(name.start):
        name.features.update(("in-heading", f"in-{heading.tag}") if heading.tag < "h3" else ("in-heading",))
    for each in inside:
        if each.field is not name.field and each.method != "place" and 2 * len(each.text) > len(name.text):
            name.features.add("is-other-value")


def _agreement(scan: Scan, name: Candidate) -> Iterator[str]:
    """How far a name is also in the page's title and address, and whether it is only the site's."""
    own, title = scan.said(name.text[:SHORT]).words, scan.title_words
    squashed = "".join(own)
    if scan.markup.is_site_name(name.text):
        yield "is-site-name"
    if squashed and (scan.host.startswith(squashed) or (len(squashed) > 5 and squashed in scan.host)):
        yield "is-host"
    if name.method != "title":
        if own == scan.said(scan.title_subject[:SHORT]).words:
            yield "title:subject"
        if any(own == scan.said(part[:SHORT]).words for part in scan.title_parts):
            yield "title:part"
        if own and title[: len(own)] == own:
            yield "title:opens"
        telling = tuple(word for word in own if word.removesuffix("s") not in scan.terms.kind_words) or own
        yield from share("in-title", _common(telling, title), len(telling), (50, 100))
        yield from share("of-title", _common(title, own), len(title), (30, 60))
    yield from share("in-url", _common(own, scan.url_words), len(own), (50, 90))


def _common(these: Words, those: Words) -> int:
    return sum(map(those.__contains__, these))
