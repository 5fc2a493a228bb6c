"""What a page states for machines, in JSON-LD, microdata, RDFa and meta tags, and the records that this describes."""

from ontocrawl.extraction.markup.graph import Markup, read_markup
from ontocrawl.extraction.markup.mapping import MarkupMapper
from ontocrawl.extraction.markup.record import MarkupRecord
from ontocrawl.extraction.values.node import Item, Node

__all__ = ["Item", "Markup", "MarkupMapper", "MarkupRecord", "Node", "read_markup"]
