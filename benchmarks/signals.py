"""What each signal of link scoring adds to the harvest: `signals.py WIKI_DATASET TOPIC.ttl...`.

These are the crawls of harvest.py with the product's own analysis and frontier, but with no network and no store.
They run once with all signals, then without each group, whose weights are set to 0 as a user would set them.
"""

import re
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path
from statistics import mean

from common import read_pages, read_truth
from harvest import SEEDS

from ontocrawl.extraction.outlinks import Detail
from ontocrawl.frontier.frontier import Frontier
from ontocrawl.frontier.scope import Scope
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.load import load_domain
from ontocrawl.paths import ONTOLOGIES
from ontocrawl.pipeline.analysis import Analyser
from ontocrawl.pipeline.batches import Batch, Outcome
from ontocrawl.settings import Settings
from ontocrawl.web import urls
from ontocrawl.web.messages import Response

WITHOUT = {
    "nothing": [],
    "concepts in the anchor and URL": ["concepts"],
    "WordNet's definitions": ["definition"],
    "nearby text": ["nearby"],
    "the number of linking pages": ["good sources", "dull sources"],
    "their merit": ["merit", "obscure merit"],
    "learning": ["learned topic", "learned links"],
}


def crawl(domain: Domain, analyse: Callable[[str], Outcome], budget: int, seeds: list[str]) -> list[str]:
    settings = Settings(max_pages=budget, delay=0)
    frontier = Frontier(domain, settings, Scope(domain, settings, seeds), Counter(), lambda url: 0)
    for seed in seeds:
        frontier.insist(seed)
    fetched = []
    while len(fetched) < budget and (visit := frontier.pop()):
        frontier.learn(visit, analyse(visit.url))
        frontier.release(visit)
        fetched.append(visit.url)
    return fetched


def without(topic: Path, names: list[str]) -> Domain:
    weights = (ONTOLOGIES / "weights" / "links.ttl").read_text(encoding="utf-8")
    for name in names:
        weights = re.sub(f'("{name}" ; oc:forAnyGoal) +\\S+', r"\1 0", weights)
    with tempfile.TemporaryDirectory() as project:
        Path(project, "weights").mkdir()
        Path(project, "weights", "links.ttl").write_text(weights, encoding="utf-8")
        return load_domain(shutil.copy(topic, project))


def analysis_for(topic: Path, pages: dict[str, bytes]) -> Callable[[str], Outcome]:
    analyser = Analyser(load_domain(topic))

    @cache
    def analyse(url: str) -> Outcome:
        headers = (("Content-Type", "text/html; charset=utf-8"),)
        response = Response(url, 200 if url in pages else 404, headers, pages.get(url, b""))
        return analyser.analyse(Batch([response], detail=Detail.CONTEXT)).outcomes[0]

    return analyse


def main() -> None:
    dataset, *topics = map(Path, sys.argv[1:])
    pages = {urls.resolve(url): body for url, _, body in read_pages(dataset)}
    truth = read_truth(dataset)
    harvests: dict[str, list[float]] = {group: [] for group in WITHOUT}
    for topic in topics:
        subject = topic.read_text(encoding="utf-8").split("\n")[0].removeprefix("# subject: ")
        relevant = {urls.resolve(row["page"]) for row in truth if any(s.startswith(subject) for s in row["subjects"])}
        analyse = analysis_for(topic, pages)
        for group, names in WITHOUT.items():
            fetched = crawl(without(topic, names), analyse, len(relevant), SEEDS)
            harvests[group].append(len(relevant.intersection(fetched)) / len(relevant))
    for group, values in harvests.items():
        print(f"without {group}: {mean(values):.3f}")


if __name__ == "__main__":
    main()
