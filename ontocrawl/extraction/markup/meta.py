"""Meta tags as nodes: citation tags, Open Graph, Dublin Core, Twitter cards and HTML's own."""

import re

from ontocrawl.extraction.markup.graph import Markup
from ontocrawl.extraction.values import Readers
from ontocrawl.extraction.values.node import Node

_SEPARATOR = re.compile("[:._]")
_IMAGE_TAGS = {"url": "", "width": ":width", "height": ":height"}


def meta_nodes(markup: Markup, readers: Readers) -> list[Node]:
    """A node for each prefix, in the order of the weights' list, with the type that the prefix implies."""
    kinds = readers.table("markup", "tagPrefix")
    nodes = {prefix: Node("meta", tuple(types)) for prefix, types in kinds.items()}
    nodes[""] = Node("meta")
    for name, contents in markup.meta.items():
        prefix, *rest = _SEPARATOR.split(name.removesuffix(":amount"))
        if name == "og:type":
            continue  # It gives the page's class, and is no value of a property that is called "type".
        if prefix in nodes and rest:
            nodes[prefix].add("".join(rest), contents)
        else:
            nodes[""].add(name.replace(":", ""), contents)
    for number in "1234":  # A Twitter card has pairs of a label and a value.
        for label in markup.meta.get(f"twitter:label{number}", ()):
            nodes[""].add(label, markup.meta.get(f"twitter:data{number}", ()))
    return [node for node in nodes.values() if node.properties]


def shared_image(markup: Markup, readers: Readers) -> list[Node]:
    """The picture that Open Graph gives for the page, with its size, unless it is only the site's logo."""
    sides = {name: markup.meta.get(f"og:image{end}", [])[:1] for name, end in _IMAGE_TAGS.items()}
    is_logo = any(word in "".join(sides["url"]).lower() for word in readers.words("image", "counterWord"))
    return [] if is_logo or not sides["url"] else [Node("meta", properties=sides)]
