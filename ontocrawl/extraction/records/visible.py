"""The part of a page that is read for records. Menus and comments often have most of its text, and never a record."""

from turbohtml import Element

from ontocrawl.extraction.dom import Layout
from ontocrawl.extraction.page import Page

_SKIPPED = (
    "nav, [role=navigation], [class*=megamenu], [class*=mega-menu], ul[class*=sub-menu], ul[class*=submenu], "
    ".comment-list, .commentlist, #respond"
)
_CONTENT = "h1, main, [class*=readcrumb], [aria-label*=readcrumb]"
_LONG_LIST = "ul > li:nth-child(8)"


def visible_layout(page: Page) -> Layout:
    body = page.document.find("body") or Element("body")
    skipped = [each for each in body.select(_SKIPPED) if not each.select_one(_CONTENT) and not each.matches(_CONTENT)]
    lists = (item.parent for item in body.select(_LONG_LIST))
    return Layout(body, skipped=[*skipped, *(each for each in lists if isinstance(each, Element) and _is_menu(each))])


def _is_menu(items: Element) -> bool:
    """True for a list of bare links outside the page's content."""
    if items.closest("main, article") or items.select_one("img"):
        return False
    links = items.select("li > a:first-of-type")
    return sum(1 for _ in items.stripped_strings) <= len(links) <= len(items.select("li"))
