"""Every error that ontocrawl raises on purpose. A message says what happened, where, and what to do next."""


class OntocrawlError(Exception):
    """The base of them all. The command line prints it as one line."""


class InputError(OntocrawlError):
    """A seed, file or option that cannot be used."""


class OntologyError(OntocrawlError):
    """An ontology that cannot be read or compiled."""


class QueryError(OntocrawlError):
    """A SPARQL query that cannot be found, parsed or finished."""


class StoreError(OntocrawlError):
    """A store that cannot be opened or written."""


class StoreBusyError(StoreError):
    """Another process holds the store."""


class CrawlError(OntocrawlError):
    """A crawl that could not do its job, such as one in which no seed answered."""


class ServiceError(OntocrawlError):
    """A search engine, endpoint, browser or cluster that is missing or failed."""
