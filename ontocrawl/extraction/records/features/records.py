"""Features of a region as a whole, which tell whether it is a record of the class at all."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from ontocrawl.extraction.records.features import share, steps
from ontocrawl.extraction.records.model import Candidate, Region
from ontocrawl.extraction.records.scan import SHORT, Scan, is_passage
from ontocrawl.extraction.records.scorer import is_body, is_text_class, kinds_of
from ontocrawl.extraction.records.terms import PhrasePlace, PhraseRole
from ontocrawl.ontology.shape import ValueType
from ontocrawl.text.tokens import words

_FIRM = 0.6
_TRIFLE = 0.1
"""A field with no more oc:evidence than this says nothing of what a thing is."""
_UNSEEN = ("implied", "image", "name-opening")
_TAGS = frozenset({"markup:meta", "markup:page"})
_OF_ANY_PAGE = (ValueType.IMAGE, ValueType.URL, ValueType.LANGUAGE)
"""Any page may give these in its meta tags."""
_OF_LISTING = ("in-item", "zone:filter")
_REACH = 120
"""How many text nodes from the name a word still speaks of the record, rather than of the site."""
_BYLINE = 12
"""How many text nodes may lie between a heading and its text."""
_DATED_ADDRESS = re.compile(r"/20\d\d/[01]\d/")
_OF_NAMES = frozenset({
    "in-h1", "in-item", "in-repeat", "is-host", "is-other-value", "label:other-field", "links-away",
    "same-in-items:30up", "text:counter", "text:counter-whole", "text:has-topic", "text:is-term", "text:is-label",
    "in-heading", "is-caption", "spells-link", "picture-link", "in-url:50up", "words:2up", "words:5up",
    "is-site-name", "links-home", "links-here", "by:title",
})  # fmt: skip
"""The features of a name that also speak for or against its record."""
_VOUCHING = frozenset({"label:matches", "after:matches", "markup:typed", "by:role"})
_OF_PASSAGES = _VOUCHING | {"by:heading", "by:class"}


class RecordFeatures:
    """Describes the regions of one page. What the page says of its domain is worked out once for them all."""

    def __init__(self, scan: Scan, visible: list[Candidate], is_other_type: bool) -> None:
        self._scan = scan
        self._is_other_type = is_other_type
        self._has_decisive = any(scan.terms.evidence(each.field) >= 1 for each in visible)

    def of_main(self, region: Region, items: list[Region]) -> set[str]:
        scan, name = self._scan, region.chosen.get(self._scan.shape.name_field)
        if not name:
            return {"no-name"}
        parents = scan.layout.parents  # The links before a name are a menu.
        before = [at for at in range(max(0, name.start - _REACH // 4), name.start) if not parents[at].link]
        end = min([name.start + _REACH, *(item.start for item in items if item.start >= name.end)])
        found = {*self._of_region(region, name), *self._page, *self._words(before + list(range(name.end, end)))}
        near = (each for each in region.chosen.values() if each is not name and each.box and each.method != "place")
        is_valued = any(
            each.features.isdisjoint((*_OF_LISTING, "zone:aside", "zone:chrome"))
            and 0 <= each.start - name.end < 30
            and scan.terms.evidence(each.field) > _TRIFLE
            for each in near
        )
        if len(items) > 1 and not is_valued:
            found.add("listing-and-nothing-near")
            if "labelled-evidence:40up" not in found and "evidence:90up" not in found:
                found.add("heads-listing")
        amounts = (each for each in region.candidates if each.field.value_type is ValueType.MONEY and each.box)
        if any(0 <= each.start - name.end < 40 and each.features.isdisjoint(_OF_LISTING) for each in amounts):
            found.add("amount-near")
        if "only-a-name" in found:
            found.discard("known-value-near")  # A word for the class beside a heading is only a section's name.
        listed = [item for item in items if item.link]
        found.update(share("in-items", sum(scan.length(each.start, each.end) for each in listed), scan.lengths[-1]))
        for body in (each for each in region.chosen.values() if is_body(each.field) and each.box):
            found.update(
                steps("items-in-body", sum(body.start < each.end and each.start < body.end for each in listed), (2, 6))
            )
            links = sum(len(scan.texts[at]) for at in range(body.start, body.end) if parents[at].link)
            headings = (at for at in range(max(name.end, body.start - _BYLINE), body.start) if scan.heading(at))
            if any(parents[at].link and len(words(scan.texts[at])) > 3 for at in headings):
                found.add("body-under-link")
            found.update(share("body-links", links, scan.length(body.start, body.end), (10, 25)))
        found.update(steps("address-words", len(scan.url_words), (1, 3, 6)))
        page_types = scan.markup.meta.get("og:type", ())
        if "article" in page_types and not is_text_class(scan.shape) and "evidence:90up" not in found:
            found.add("page-is-article")
        if "website" in page_types and is_text_class(scan.shape):
            found.add("page-is-website")
        said = [scan.said(name.text[:SHORT]), *scan.headings]
        if scan.is_search:
            said += scan.mentions.values()
            found.add("is-search")
        if any(PhraseRole.ABSENCE in each.roles for each in said) and "labelled-evidence:140up" not in found:
            found.add("says-nothing-found")
        # With enough labelled values, a book may well be called "Poems" or "The Library".
        doubts = _OF_NAMES - {"text:is-term", "text:has-topic"} if "labelled-evidence:140up" in found else _OF_NAMES
        found.update(f"name:{each}" for each in name.features & doubts)
        return found

    def of_item(self, item: Region) -> set[str]:
        name = item.chosen.get(self._scan.shape.name_field)
        if not name:
            return {"no-name"}
        found = {*self._of_region(item, name), *self._page, *self._words(range(item.start, item.end))}
        found.add("has-link" if item.link else "no-link")
        if item.box and item.box.element.select_one("img"):
            found.add("has-picture")
        if _DATED_ADDRESS.search(item.link):
            found.add("dated-address")
        if not self._scan.terms.decisive and found.isdisjoint(("context", "context:host", "kind-near", "declared")):
            found.add("class-unnamed")  # Cameras are not the only things with a maker and a price.
        if found >= {"only-a-name", "no-link"}:
            found.add("bare-name")
        if self._has_decisive:
            found.add("decisive-on-page")
        if any(PhraseRole.ABSENCE in said.roles for said in self._scan.headings):
            found.add("page-says-nothing-found")
        if item.box:
            found.update(f"zone:{zone}" for zone in self._scan.zones(item.box))
        found.update(f"name:{each}" for each in name.features & _OF_NAMES)
        return found

    def add_company(self, listing: list[Region]) -> None:
        """The items of one listing are mostly of one kind, so each is also judged by what the others hold."""
        for item in listing if len(listing) <= 2 else ():
            if not item.link or "only-a-name" in item.features:
                item.features.add("one-of-few-and-bare")  # More often a part of the page than another record.
        for item in listing:
            item.features.update(steps("items", len(listing), (3, 6)))
        for feature in ("evidence:40up", "evidence:90up", "foreign-near:1up"):
            if len(listing) > 1 and 2 * sum(feature in item.features for item in listing) >= len(listing):
                for item in listing:
                    item.features.add(f"most:{feature}")

    def _of_region(self, region: Region, name: Candidate) -> Iterator[str]:
        yield "region"
        if name.score < -1 if region.is_main else name.score < 0 or name.confidence < _FIRM / 2:
            yield "name-unlikely"
        yield from steps("name-confidence", 100 * name.confidence, (60,))
        others = [each for each in region.chosen.values() if each is not name and each.method not in _UNSEEN]
        others = [each for each in others if each.field.value_type not in _OF_ANY_PAGE or not each.features & _TAGS]
        if region.is_main:
            others = [each for each in others if each.features.isdisjoint(_OF_LISTING)]
        yield from self._evidence([each for each in others if each.confidence >= _FIRM], region.is_main)
        yield from self._gaps(region)
        if self._is_a_value(name, others):
            yield "name-is-a-value"
        found = (each for each in others if each.method != "place" or each.confidence >= _FIRM)
        telling = [each for each in found if self._scan.terms.evidence(each.field) > _TRIFLE]
        if typed := [each for each in region.candidates if "markup:typed" in each.features]:
            yield "declared"
            if any(each.field is name.field and each.features.isdisjoint(_TAGS) for each in typed):
                yield "declared-by-name"
        elif not telling:
            yield "only-a-name"
        elif region.is_main and all(map(_is_of_repeat, telling)):
            yield "only-values-of-repeats"
        elif region.is_main and self._is_other_type:
            yield "declared-otherwise"

    def _evidence(self, firm: list[Candidate], is_main: bool) -> Iterator[str]:
        """How much the values say. A field's oc:evidence tells how far it sets the class apart from others."""
        terms, shape = self._scan.terms, self._scan.shape
        vouched = [each for each in firm if each.features & (_OF_PASSAGES if is_passage(each.field) else _VOUCHING)]
        vouched = [each for each in vouched if "line-rest:160up" not in each.features or is_passage(each.field)]
        telling = [each for each in firm if terms.evidence(each.field) > _TRIFLE]
        yield from steps("evidence", 100 * sum(map(self._worth, firm)), (1, 40, 90, 140, 200))
        yield from steps("labelled-evidence", 100 * sum(terms.evidence(each.field) for each in vouched), (40, 90, 140))
        for each in telling:
            kind = kinds_of(each.field, shape, True)[-1]
            if terms.evidence(each.field) >= 1:
                is_cited = "line-rest:60up" in each.features or len(each.text) > 20
                is_cited = is_cited or (is_main and "in-link" in each.features and each not in vouched)
                yield "decisive-in-prose" if is_cited else "decisive"
            yield f"has:{kind}" + "-labelled" * (is_passage(each.field) and each in vouched)
            if is_body(each.field):
                yield from steps("body-length", len(each.text), (500, 1500))
        if sum("markup:meta" in each.features for each in telling) > 1:
            yield "in-meta-tags"

    def _gaps(self, region: Region) -> Iterator[str]:
        """What a record of the class would usually have."""
        for field in self._scan.shape.fields:
            evidence = 0 if field in region.chosen else self._scan.terms.evidence(field)
            if evidence >= 1 and "context" not in self._page:
                yield "lacks-decisive"
            elif evidence > _TRIFLE and field.is_list and is_passage(field):
                yield "lacks-list"

    def _is_a_value(self, name: Candidate, others: list[Candidate]) -> bool:
        """True for a facet or a heading such as "Publisher: Penguin", which names a value and not a thing."""
        label, colon, _ = name.text.partition(":")
        mentions = self._scan.said(label[:SHORT]).labels if colon else {}
        return any(
            field is not name.field and each.fit is PhrasePlace.WHOLE for field, each in mentions.items()
        ) or any(
            each.start <= name.start < each.end and words(" ".join(map(str, each.values))) == words(name.text)
            for each in others
        )

    def _worth(self, candidate: Candidate) -> float:
        """A value that was only guessed from its place or its look says less, since any page has such text."""
        is_mentioned = candidate.field.value_type is ValueType.INTEGER and "line-rest:20up" in candidate.features
        is_guess = (is_mentioned or candidate.method in ("place", "run")) and not is_text_class(self._scan.shape)
        return self._scan.terms.evidence(candidate.field) / (3 if is_guess else 1)

    def _words(self, nodes: Iterable[int]) -> Iterator[str]:
        """Words for the class, and its counter-keywords, in some text nodes."""
        near = list(filter(None, map(self._scan.mentions.get, nodes)))
        if any(PhraseRole.KIND in said.roles for said in near):
            yield "kind-near"
        if any(PhrasePlace.WHOLE in (*said.known_values.values(), said.roles.get(PhraseRole.KIND)) for said in near):
            yield "known-value-near"
        foreign = {
            said.words[:2]
            for said in near
            if said.roles.get(PhraseRole.FOREIGN) in (PhrasePlace.WHOLE, PhrasePlace.START)
            or (PhraseRole.FOREIGN in said.roles and len(said.words) < 3)
        }
        yield from steps("foreign-near", len(foreign), (1, 2))

    @cached_property
    def _page(self) -> set[str]:
        """Where the page names the domain."""
        scan, page = self._scan, self._scan.page
        crumbs = [box for box, names in scan.class_names.items() if "breadcrumb" in names.zones][:2]
        crumbs += [box for box in scan.layout.boxes if box.tag == "h1"]
        logo = next((box for box in scan.layout.widgets if box.tag == "img"), None)
        texts = [page.title, page.url, logo.element.attr("alt") or "" if logo else ""]
        texts += [scan.layout.text(box.start, min(box.end, box.start + 12)) for box in crumbs[:4]]
        found = {"context", "context:entry"} if page.response.entry else set()
        if any(role in (PhraseRole.KIND, PhraseRole.TOPIC) for text in texts for role in scan.said(text[:SHORT]).roles):
            found.add("context")
        tests = {
            "context:host": scan.terms.names_host(page.url),
            "text-class": is_text_class(scan.shape),
            "broad-class": scan.terms.is_broad,
        }
        found.update(filter(tests.get, tests))
        kinds = sum(PhraseRole.KIND in each.said.roles for each in scan.class_names.values())
        return found.union(steps("kind-in-classes", kinds, (3, 12)))


def _is_of_repeat(value: Candidate) -> bool:
    """True for a value with no label that lies in a repeated part of the page, or that was guessed from its place."""
    return value.method == "place" or ("in-repeat" in value.features and not value.features & _VOUCHING)
