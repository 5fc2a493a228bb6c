"""Pages with their right records, for `train_records.py`: from truth files, from markup, and from the tests."""

import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import accuracy
import domains
import listings
from common import Row, is_set_aside, read_pages, read_truth
from listing_labels import LABELS, labelled_pages

TEST_PAGES = Path(__file__).parents[1] / "tests/extraction/records/pages"
PAGES_OF_A_SITE = 60
SITE_WEIGHTS = {"recipes": 0.4, "articles": 0.8, "products": 1.5, "modern-web": 0.4, "blogs": 0.3}
"""The sets with many sites count for less, so that no one domain sets the weights that all share. Others have 3."""
BUNDLED = {"recipe": "recipes", "article": "articles", "product": "products"}
FURTHER = ("rating", "section", "category", "cuisine", "prepTime", "cookTime", "color")
"""Fields that the bundled ontologies have beyond the plain ones, and that pages show as well as state."""
UNRELATED = {
    "recipe": ("books", "product", "job", "movie", "university"),
    "article": ("books", "product", "recipe", "job", "auto", "movie", "nbaplayer", "university"),
    "product": ("books", "recipe", "article", "job", "auto", "movie"),
    "books": ("recipe", "article", "job", "auto", "camera", "university"),
    "other": ("books", "books", "recipe", "job", "camera", "auto", "movie", "university", "nbaplayer"),
}
"""For the pages of one domain, the ontologies that must find no record in them."""


@dataclass(frozen=True)
class Example:
    source: str
    ontology: str
    site: str
    url: str
    content_type: str
    body: bytes
    weight: float
    main: Row | None = None
    """The right values of the page's own record. A value of None means that it has none."""
    items: list[Row] | None = None
    """The records of its listing. None if they are not known."""
    has_main: bool | None = True
    scored: frozenset[str] = field(default_factory=frozenset)
    """The fields that the yardstick counts."""
    ignored: str = ""
    """The text of items that may or may not be records."""

    @property
    def is_set_aside(self) -> bool:
        return self.source != "tests" and is_set_aside(self.site)

    def credit(self, name: str, truth: Any, values: list[str]) -> float:
        """How right an answer is, by the yardsticks' own rules."""
        if truth is None or truth == []:
            return 0
        if self.source == "tests":
            wanted = truth if isinstance(truth, list) else [truth]
            return [domains.plain(name, each) for each in wanted] == [domains.plain(name, each) for each in values]
        if self.source == "further":
            return _agrees(truth, values)
        if self.source == "listings":
            return listings.credit(name, truth, values)
        if self.ontology == "books":
            return accuracy.same_value(name, truth, values)
        return float(domains.credit(self.ontology, name, truth, values))

    def bare(self) -> "Example":
        return replace(self, source=f"{self.source} --bare", body=domains.MARKUP.sub(b"", self.body))


def _agrees(stated: list[str], shown: list[str]) -> bool:
    """A page rounds the number that its markup gives, and may show more or fewer of a list's members."""
    if all(re.fullmatch(r"\d+(\.\d+)?", each[0]) for each in (stated, shown)):
        return abs(float(stated[0]) - float(shown[0])) <= 0.06
    return domains.overlap(accuracy.words(" ".join(stated)), accuracy.words(" ".join(shown))) >= 0.5


def examples(folder: Path, stated: Callable[[Example], Row]) -> Iterator[Example]:
    """The examples in one data set. `stated` gives the values in a page's markup, which label its visible text."""
    truth = {row["page"]: row for row in read_truth(folder)}
    sizes, taken = Counter((row["site"], row.get("kind")) for row in truth.values()), Counter[object]()
    for url, content_type, body in read_pages(folder):
        row = truth.get(url)
        if not row or taken[group := (row["site"], row.get("kind"))] >= PAGES_OF_A_SITE:
            continue
        taken[group] += 1
        weight = SITE_WEIGHTS.get(folder.name, 3) / min(PAGES_OF_A_SITE, sizes[group])
        page = Example(folder.name, row.get("ontology", "books"), row["site"], url, content_type, body, weight)
        yield from _labelled(page, row, stated)
        yield from _further(page, row, stated)
        if "kind" not in row or row["kind"] == "detail":
            yield from _unrelated(page, row)


def _labelled(page: Example, row: Row, stated: Callable[[Example], Row]) -> Iterator[Example]:
    if "ontology" in row:
        page = replace(page, main=row["values"], scored=frozenset(row["values"]))
        yield page
        if page.source != "verticals":
            free = stated(page) if page.ontology == "product" else {}
            yield replace(page.bare(), main=free | row["values"], scored=frozenset(row["visible"]))
    elif row.get("kind") == "detail":
        page = replace(page, main=row["records"][0], scored=frozenset(row["records"][0]))
        yield page
        if page.source == "books-modern":
            yield page.bare()
    elif "kind" in row:
        yield replace(page, items=row["records"], has_main=False)
    elif row["type"] in ("article", "product"):
        page = replace(page, ontology=row["type"])
        text = {"body": row["text"]} if row["type"] == "article" else {}
        truth = stated(page) | text
        yield replace(page.bare(), main=truth, scored=frozenset(truth))
    elif row["type"] in ("collection", "listing", "service"):
        yield replace(
            page, ontology="product" if row["type"] == "collection" else "article", has_main=False, source="unrelated"
        )


def _further(page: Example, row: Row, stated: Callable[[Example], Row]) -> Iterator[Example]:
    """The values that no truth file has, such as a rating or a section, as the page's markup gives them."""
    plain = row.get("ontology") or row.get("type")
    if plain in BUNDLED:
        page = replace(page, ontology=BUNDLED[plain], has_main=None)
        further = {name: value for name, value in stated(page).items() if name in FURTHER}
        yield replace(page.bare(), source="further", main=further, scored=frozenset(further), weight=page.weight / 2)


def _unrelated(page: Example, row: Row) -> Iterator[Example]:
    home = {"collection": "product"}.get(row.get("type", ""), row.get("type") or page.ontology)
    choices = [each for each in UNRELATED.get(home, UNRELATED["other"]) if each != page.ontology or "type" in row]
    chance = random.Random(page.url)
    ontology = "books" if "type" in row and chance.random() < 0.5 else chance.choice(choices)
    other = replace(page, source="unrelated", ontology=ontology, has_main=False, items=[])
    if "type" in row and b"ingredients" not in page.body.lower():
        yield replace(other, ontology="recipe")
    yield other if chance.random() < 0.5 else replace(other.bare(), source="unrelated")


def listing_examples(data: Path) -> Iterator[Example]:
    """The labels are of what a reader sees, so only without its markup does a page show which values it lacks."""
    for row, content_type, body in labelled_pages(data, sorted(LABELS.iterdir())):
        page = Example("listings", row["ontology"], row["site"], row["page"], content_type, body, 0.8)
        page = replace(page, items=row["items"], has_main=row["main"], ignored=row["ignored"])
        yield replace(page, items=[{name: value for name, value in item.items() if value} for item in row["items"]])
        yield replace(page.bare(), source="listings", scored=frozenset(name for item in row["items"] for name in item))


def blog_examples(folder: Path) -> Iterator[Example]:
    """The pages of `blogs.py`. One that is no post has no record of its own, and lists the posts that it links to."""
    posts = {row["page"]: row for row in read_truth(folder)}
    groups: dict[tuple[str, bool], list[tuple[str, str, bytes]]] = defaultdict(list)
    for each in read_pages(folder):
        groups[urlsplit(each[0]).netloc.removesuffix(".example"), each[0] in posts].append(each)
    for (site, are_posts), pages in groups.items():
        own = [{"headline": row["values"]["headline"]} for row in posts.values() if row["site"] == site]
        for url, content_type, body in random.Random(site).sample(pages, min(len(pages), 4 if are_posts else 12)):
            page = Example("blogs", "article", site, url, content_type, body, SITE_WEIGHTS["blogs"] / 4)
            if are_posts:
                page = replace(page, main=posts[url]["values"], scored=frozenset(posts[url]["values"]))
            else:
                page = replace(page, items=own, has_main=False)
            yield from (page, page.bare())


def test_examples() -> Iterator[Example]:
    """The project's own small pages, each of which shows one layout or one trap."""
    for name, case in json.loads((TEST_PAGES / "expected.json").read_text("utf-8")).items():
        records = [
            {key: value for key, value in each.items() if key not in ("main", "detailPage", "incomplete")}
            for each in case["records"]
        ]
        has_main = any(each.get("main") for each in case["records"])
        body = (TEST_PAGES / f"{name}.html").read_bytes()
        main, items = (records[0], records[1:]) if has_main else (None, records)
        yield Example(
            "tests", case.get("ontology", "books"), name, case["url"], "text/html", body, 3, main, items, has_main
        )
