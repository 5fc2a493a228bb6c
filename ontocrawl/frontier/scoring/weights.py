"""The weights of link scoring for one goal. ontologies/weights/links.ttl gives them, and says what each means."""

from dataclasses import dataclass, fields

from pyoxigraph import Literal

from ontocrawl.errors import OntologyError
from ontocrawl.ontology.domain import Domain
from ontocrawl.settings import Goal
from ontocrawl.store.graph import Graph


@dataclass(frozen=True, slots=True)
class LinkWeights:
    """One number for each `oc:linkWeight`, by its label."""

    concepts: float
    definition: float
    entry_words: float
    search_words: float
    chore_words: float
    next_page: float
    record_value: float
    good_sources: float
    dull_sources: float
    merit: float
    obscure_merit: float
    nearby: float
    learned_topic: float
    learned_links: float
    shape_yield: float
    site_yield: float
    site_visits: float
    young_site: float
    site_entries: float
    text_reward: float
    entry_reward: float
    value_reward: float
    hub_reward: float
    full_relevance: float
    margin: float
    promising: float
    spare_share: float
    spare_yield: float


def read_weights(domain: Domain, goal: Goal) -> LinkWeights:
    graph = Graph(domain.graph, domain.prefixes, domain.queries)
    given = {row["name"]: row["value"] for row in graph.select("frontier/link-weights", goal=Literal(goal.value))}
    names = [field.name.replace("_", " ") for field in fields(LinkWeights)]
    if missing := [name for name in names if name not in given]:
        raise OntologyError(f'The weights give no number for the oc:linkWeight "{missing[0]}". Add one to links.ttl.')
    if given["full relevance"] <= 0:
        raise OntologyError('The oc:linkWeight "full relevance" must be more than 0. Correct it in links.ttl.')
    return LinkWeights(*(float(given[name]) for name in names))
