"""Meta tags as nodes: citation tags, Open Graph, Dublin Core, Twitter cards and HTML's own."""

import re

from ontocrawl.extraction.markup.graph import Markup
from ontocrawl.extraction.markup.node import Node
from ontocrawl.extraction.values import Readers

_SEPARATOR = re.compile("[:._]")


def meta_nodes(markup: Markup, readers: Readers) -> list[Node]:
    """A node for each prefix, in the order of the weights' list, with the type that the prefix implies."""
    kinds = readers.table("markup", "tagPrefix")
    nodes = {prefix: Node("meta", tuple(types)) for prefix, types in kinds.items()}
    nodes[""] = Node("meta")
    for name, contents in markup.meta.items():
        prefix, *rest = _SEPARATOR.split(name.removesuffix(":amount"))
        if prefix in nodes and rest:
            nodes[prefix].add("".join(rest), contents)
        else:
            nodes[""].add(name.replace(":", ""), contents)
    return [node for node in nodes.values() if node.properties]
