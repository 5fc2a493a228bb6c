"""Find the entries of an old graph in a new one, so that what they were asked stays with them.

An entry's IRI derives from how its form is read, which may change with the ontology or the release.
"""

from collections import Counter

from pyoxigraph import NamedNode

from ontocrawl.rdf import OC, iri
from ontocrawl.store.graph import Graph


def renamed_entries(old: Graph, new: Graph) -> dict[str, str]:
    """Each entry that was asked something and is gone, with the form of its site that has the most in common."""
    renamed = {}
    for asked in old.select("crawl/asked-entries"):
        if not new.value(iri(asked["entry"]), OC.site):
            site, entry = NamedNode(asked["site"]), asked["entry"]
            traits = {row["trait"] for row in old.select("crawl/entry-traits", site=site) if row["entry"] == entry}
            shared = Counter[str]()
            for row in new.select("crawl/entry-traits", site=site):
                shared[row["entry"]] += row["weight"] * (row["trait"] in traits)
            if +shared:
                renamed[entry] = max(sorted(shared), key=shared.__getitem__)
    return renamed
