"""What is known of a response without parsing it. The crawl loop imports this, so it imports no parser."""

from hashlib import sha256

from ontocrawl.rdf import MINTED, OC, PROV, RDF, RDFS, XSD, Facts, Term, iri, literal
from ontocrawl.web import urls
from ontocrawl.web.messages import NOT_MODIFIED, Response, Role

_KINDS = {"": OC.Page, Role.SITEMAP: OC.Sitemap, Role.OPEN_SEARCH: OC.OpenSearchDescription}


def site_term(url: str) -> Term:
    name = urls.site(url).replace("[", "%5B").replace("]", "%5D")
    return iri(f"{MINTED}site:{name}")


def digest(response: Response) -> str:
    return sha256(response.body).hexdigest()[:32]


def describe_response(response: Response, facts: Facts) -> None:
    """What answered, when, and for which run."""
    term, site = iri(response.url), site_term(response.url)
    if response.status == NOT_MODIFIED:
        facts.add(term, OC.confirmedAt, literal(response.fetched_at, XSD.dateTime), bulk=True)
        return
    target = response.location and urls.resolve(response.location, response.url)
    kind = OC.Redirect if target else _KINDS[response.role] if response.status else OC.Skip
    is_page = kind == OC.Page
    facts.describe(
        term,
        {
            RDF.type: kind,
            OC.site: site,
            OC.status: literal(response.status) if response.status else None,
            OC.mediaType: _text(response.media_type) if is_page else None,
            OC.reason: _text(response.problem),
            OC.answers: iri(response.entry) if response.entry else None,
        },
    )
    provenance = {
        PROV.generatedAtTime: literal(response.fetched_at, XSD.dateTime),
        PROV.wasGeneratedBy: iri(response.run) if response.run else None,
        RDFS.comment: _text(response.detail),
        OC.redirectsTo: iri(target) if target else None,
        OC.digest: literal(digest(response)) if is_page else None,
        OC.fetchedAs: _text(response.spelling),
        PROV.hadPrimarySource: iri(response.file) if response.file else None,
        OC.etag: _text(response.header("etag")),
        OC.lastModified: _text(response.header("last-modified")),
        OC.rendered: literal(True) if response.rendered else None,
    }
    facts.describe(term, provenance, bulk=True)
    if facts.once(site):
        facts.describe(site, {RDF.type: OC.Site, RDFS.label: literal(urls.site(response.url))}, bulk=True)


def _text(value: str) -> Term | None:
    return literal(value) if value else None
