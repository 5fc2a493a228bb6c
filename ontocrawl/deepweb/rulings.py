"""Lets a user rule a form in or out as an entry, without editing the ontology."""

from pathlib import Path

from pyoxigraph import NamedNode

from ontocrawl.errors import InputError
from ontocrawl.pipeline.progress import Progress
from ontocrawl.pipeline.replay import OntologyChoice, open_store
from ontocrawl.rdf import OC, PROV, RDF, XSD, Facts, iri, literal, mint, node
from ontocrawl.settings import Settings
from ontocrawl.store.decide.sites import SiteDecider
from ontocrawl.web.messages import now


async def rule(form: str, is_entry: bool | None, folder: Path, settings: Settings, progress: Progress) -> bool:
    """Journal a ruling, or with None withdraw it. Gives whether the form is an entry now: the ontology may overrule."""
    async with open_store(folder, OntologyChoice(), settings, progress, create=False) as store:
        try:
            subject = NamedNode(form)
        except ValueError:
            subject = None
        site = subject and store.graph.value(iri(form), OC.formOfSite)
        if not subject or not site:
            raise InputError(f"The store has no form {form}. `ontocrawl export forms` lists them.")
        facts, time = Facts(), now()
        description = {
            RDF.type: OC.Ruling,
            OC.rulesOn: iri(form),
            OC.rulesIn: None if is_entry is None else literal(is_entry),
            PROV.generatedAtTime: literal(time, XSD.dateTime),
        }
        facts.describe(mint("ruling", form, time), description)
        store.record(facts)
        SiteDecider(store.domain, store.graph, store.change).decide({site: set()})
        return any(store.graph.store.quads_for_pattern(subject, node(RDF.type), node(OC.DeepWebEntry)))
