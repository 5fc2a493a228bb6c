"""The frontier, fed by the real analysis of pages that are held in a dictionary."""

from collections import Counter
from functools import cache

from ontocrawl.frontier.frontier import Frontier
from ontocrawl.frontier.scope import Scope
from ontocrawl.ontology.load import load_domain
from ontocrawl.pipeline.analysis import Analyser
from ontocrawl.pipeline.batches import Batch
from ontocrawl.settings import Settings
from ontocrawl.web.messages import Response

A = "http://a.test/"
BOOKISH = "<p>A novel in paperback and hardcover, with its author, publisher and ISBN. Fiction from our bookshop.</p>"
DULL = "<p>The weather turned cold that week and the roads were closed.</p>"


@cache
def books():
    domain = load_domain("books")
    return domain, Analyser(domain)


def links(*targets, **anchors):
    pairs = [(target, "more") for target in targets] + list(anchors.items())
    return "".join(f"<li><a href='{target}'>{anchor}</a>" for target, anchor in pairs)


class Crawl:
    def __init__(self, web, seeds=(A,), wait=lambda url: 0.0, **settings):
        self.web, self.dropped, self.settings = web, Counter(), Settings(**settings)
        self.brought, domain = Counter(), books()[0]
        self.frontier = Frontier(domain, self.settings, Scope(domain, self.settings, seeds), self.dropped, wait)
        for seed in seeds:
            self.frontier.insist(seed)

    def finish(self, visit):
        page = self.web(visit.url) if callable(self.web) else self.web.get(visit.url.removeprefix(A), DULL)
        # Its own name keeps a page from being a near-duplicate, unless it has a title.
        html = page if page is None or "<title>" in page else f"<title>{visit.url}</title>{page}<p>{hash_of(visit.url)}"
        response = Response(visit.url, 200 if html else 404, (("Content-Type", "text/html"),), (html or "").encode())
        outcome = books()[1].analyse(Batch([response], detail=self.frontier.detail)).outcomes[0]
        self.brought[self.frontier.learn(visit, outcome)[0]] += 1
        self.frontier.release(visit)

    def order(self, pages=100):
        seen = []
        while len(seen) < pages and (visit := self.frontier.pop()):
            seen.append(visit.url.removeprefix(A))
            self.finish(visit)
        return seen


def hash_of(url):
    return ". ".join(f"{url.encode().hex()}{n}" for n in range(3))
