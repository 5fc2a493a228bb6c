"""Features of a region as a whole, which tell whether it is a record of the class at all."""

import re
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import parse_qsl, urlsplit

from ontocrawl.extraction.records.features import share, steps
from ontocrawl.extraction.records.model import Candidate, Region
from ontocrawl.extraction.records.scan import SHORT, Scan, is_passage
from ontocrawl.extraction.records.scorer import is_text_class, kinds_of
from ontocrawl.extraction.records.terms import Fit, Role

_FIRM = 0.6
_REACH = 120
"""How many text nodes from the name a word still speaks of the record, rather than of the site."""
_DATED_ADDRESS = re.compile(r"/20\d\d/[01]\d/")
_VOUCHING = frozenset(
    {"label:matches", "after:matches", "markup:typed", "by:role", "by:heading:section", "by:class:term"}
)


class RecordFeatures:
    def __init__(self, scan: Scan, visible: list[Candidate], is_other_type: bool) -> None:
        self._scan = scan
        self._is_other_type = is_other_type
        self._has_decisive = any(scan.terms.evidence(each.field) >= 1 for each in visible)

    def of_main(self, region: Region, items: list[Region]) -> set[str]:
        scan, name = self._scan, region.chosen.get(self._scan.shape.name_field)
        if not name:
            return {"no-name"}
        found = {
            *self._of_region(region, name),
            *self._page,
            *self._words(name.start - _REACH // 4, name.start + _REACH, _REACH // 4),
        }
        if len(items) > 1 and "labelled-evidence:40up" not in found and "evidence:90up" not in found:
            found.add("heads-listing")
        said = [scan.said(name.text[:SHORT]), *scan.headings]
        if scan.is_search:
            said += scan.mentions.values()
            found.add("is-search")
        if any(Role.ABSENCE in each.roles for each in said) and "labelled-evidence:140up" not in found:
            found.add("says-nothing-found")
        found.update(
            f"name:{each}"
            for each in name.features
            & {
                "text:counter",
                "text:counter-whole",
                "text:is-term",
                "text:few-letters",
                "text:has-topic",
                "is-host",
                "by:title",
                "links-away",
                "in-h1",
                "title:opens",
            }
        )
        return found

    def of_item(self, item: Region, listing: list[Region]) -> set[str]:
        name = item.chosen.get(self._scan.shape.name_field)
        if not name:
            return {"no-name"}
        found = {*self._of_region(item, name), *self._page, *self._words(item.start, item.end)}
        found.update(steps("listed-with", len(listing), (2, 4, 10)))
        found.add("has-link" if item.link else "no-link")
        if _DATED_ADDRESS.search(item.link):
            found.add("dated-address")
        if self._has_decisive:
            found.add("decisive-on-page")
        if any(Role.ABSENCE in said.roles for said in self._scan.headings):
            found.add("page-says-nothing-found")
        if item.box:
            found.update(f"zone:{zone}" for zone in self._scan.zones(item.box))
            if item.box.element.select_one("img"):
                found.add("has-picture")
        found.update(
            f"name:{each}"
            for each in name.features
            & {
                "same-in-items:30up",
                "in-heading",
                "text:counter",
                "text:is-term",
                "is-caption",
                "is-other-value",
                "label:other-field",
            }
        )
        return found

    def add_company(self, listing: list[Region]) -> None:
        """The items of one listing are mostly of one kind, so each is also judged by what the others hold."""
        for feature in ("evidence:40up", "evidence:90up", "decisive", "known-value-near", "foreign-near:1up"):
            if len(listing) > 1 and 2 * sum(feature in item.features for item in listing) >= len(listing):
                for item in listing:
                    item.features.add(f"most:{feature}")

    def _of_region(self, region: Region, name: Candidate) -> Iterator[str]:
        """How much the values say. A field's oc:evidence tells how far it sets the class apart from others."""
        shape, evidence = self._scan.shape, self._scan.terms.evidence
        yield "region"
        firm = [
            each
            for each in region.chosen.values()
            if each is not name and each.confidence >= _FIRM and each.method != "implied"
        ]
        if region.is_main:
            firm = [each for each in firm if "in-item" not in each.features]
        vouched = [each for each in firm if not _VOUCHING.isdisjoint(each.features)]
        yield from steps("evidence", 100 * sum(map(self._worth, firm)), (1, 40, 90, 140, 200))
        yield from steps("labelled-evidence", 100 * sum(evidence(each.field) for each in vouched), (40, 90, 140))
        yield from share(
            "filled",
            sum(evidence(each.field) > 0.1 for each in firm),
            min(8, len(self._scan.terms.fields) - 1),
            (30, 60, 100),
        )
        yield from steps("name-confidence", 100 * name.confidence, (60, 90))
        for each in firm:
            if evidence(each.field) >= 1:
                yield "decisive-in-prose" if "line-rest:60up" in each.features or len(each.text) > 20 else "decisive"
            if evidence(each.field) > 0:
                kind = kinds_of(each.field, shape, region.is_main)[-1]
                if is_passage(each.field):
                    yield f"has:{kind}" + "-labelled" * (each in vouched)
                if self._scan.terms.is_broad:
                    yield f"broad-class-has:{kind}"
        telling = [each for each in firm if evidence(each.field) > 0.1]
        if any(
            is_passage(field) and field.is_list and evidence(field) and field not in region.chosen
            for field in shape.fields
        ):
            yield "lacks-list"
        if any(
            each.key == name.key and evidence(each.field)
            for each in region.chosen.values()
            if each is not name and each.box and each.start == name.start
        ):
            yield "name-is-a-value"
        if ":" in name.text and any(
            field is not name.field and mention.fit is Fit.WHOLE
            for field, mention in self._scan.said(name.text.partition(":")[0][:SHORT]).labels.items()
        ):
            yield "name-is-a-value"
        if region.is_main and telling and all(map(self._is_asked, telling)):
            yield "only-repeats-question"
        if any(evidence(field) >= 1 and field not in region.chosen for field in shape.fields):
            yield "lacks-decisive"
        if region.is_main and is_text_class(shape):
            lengths = [len(each.text) for each in firm if is_passage(each.field)]
            yield from steps("body-length", max(lengths, default=0), (500, 1500))
            yield from (f"text-has:{kinds_of(each.field, shape, True)[-1]}" for each in firm)
        if any("markup:meta" in each.features for each in firm):
            yield "in-meta-tags"
        if typed := [each for each in region.candidates if "markup:typed" in each.features]:
            yield "declared"
            if any(
                each.field is name.field and each.features.isdisjoint(("markup:meta", "markup:page")) for each in typed
            ):
                yield "declared-by-name"
            return
        if self._is_other_type and region.is_main:
            yield "declared-otherwise"
        if not any(
            evidence(each.field) > 0.1
            for each in region.chosen.values()
            if each is not name and each.method not in ("implied", "image", "name-opening")
        ):
            yield "only-a-name"

    def _worth(self, candidate: Candidate) -> float:
        """A value that was only guessed from its place or its look says less, since any page has such text."""
        is_guess = candidate.method in ("place", "run", "image", "name-opening") and not is_text_class(self._scan.shape)
        return self._scan.terms.evidence(candidate.field) / (3 if is_guess else 1)

    def _is_asked(self, candidate: Candidate) -> bool:
        """True for a value that stands in the query of the page's address, and so may only be an echo."""
        scan = self._scan
        asked = (text for part in urlsplit(scan.page.url)[3:] for _, text in parse_qsl(part[:1000]))
        found = (scan.candidate(candidate.field, 0, 0, "address", text) for text in asked)
        return any(each and each.key == candidate.key for each in found)

    def _words(self, start: int, end: int, before: int = 0) -> Iterator[str]:
        """Words for the class, and its counter-keywords, in a range of text nodes. Its first links are a menu."""
        mentions = self._scan.mentions
        parents, places = self._scan.layout.parents, range(max(0, start), min(end, len(self._scan.texts)))
        near = [mentions[at] for at in places if at in mentions and not (parents[at].link and at < start + before)]
        yield from steps("kind-near", sum(Role.KIND in said.roles for said in near), (1, 3, 8))
        if any(Fit.WHOLE in said.known_values.values() for said in near):
            yield "known-value-near"
        foreign = {said.words[:2] for said in near if said.roles.get(Role.FOREIGN) in (Fit.WHOLE, Fit.START)}
        yield from steps("foreign-near", len(foreign), (1, 2))

    @cached_property
    def _page(self) -> set[str]:
        """Where the page names the domain."""
        scan, page = self._scan, self._scan.page
        crumbs = [box for box, names in scan.class_names.items() if "breadcrumb" in names.zones][:2]
        crumbs += [box for box in scan.layout.boxes if box.tag == "h1"]
        logo = next((box for box in scan.layout.widgets if box.tag == "img"), None)
        places = {
            "title": [page.title],
            "url": [page.url[:SHORT]],
            "heading": [scan.layout.text(box.start, min(box.end, box.start + 12)) for box in crumbs[:4]],
            "logo": [logo.element.attr("alt") or "" if logo else ""],
        }
        found = {"context", "context:entry"} if page.response.entry else set()
        for place, texts in places.items():
            roles = {role for text in texts for role in scan.said(text[:SHORT]).roles}
            if Role.KIND in roles or Role.TOPIC in roles:
                found |= {"context", "context:subject"} if place in ("title", "heading") else {"context"}
            if Role.FOREIGN in roles and place != "url":
                found.add("context:foreign")
        if "article" in scan.markup.meta.get("og:type", ()) and not is_text_class(scan.shape):
            found.add("page-is-article")
        if scan.terms.names_host(page.url):
            found.add("context:host")
        kinds = sum(Role.KIND in said.roles or Role.TOPIC in said.roles for said in scan.mentions.values())
        found.update(steps("kind-on-page", kinds, (1, 4, 12)))
        found.update(
            steps("kind-in-classes", sum(Role.KIND in each.said.roles for each in scan.class_names.values()), (3, 12))
        )
        return found
