"""The frontier alone at scale: `frontier.py [--urls N] [--strategy focused|breadth-first]`.

Made-up pages on 2,000 hosts each bring 10 new links and a menu of 20 old ones, until N URLs are queued.
It prints the CPU per page as the queue grows, the peak memory, and the time to save and restore the frontier.
"""

import argparse
import gc
import gzip
import pickle
import random
import resource
import time
from collections import Counter
from itertools import count

from ontocrawl.extraction.outlinks import Link, Outlinks, PageSummary
from ontocrawl.frontier.frontier import Frontier
from ontocrawl.frontier.scope import Scope
from ontocrawl.ontology.load import load_domain
from ontocrawl.pipeline.batches import Outcome
from ontocrawl.rdf import mint
from ontocrawl.settings import Settings, Strategy
from ontocrawl.text.wordnet import wordnet
from ontocrawl.web import urls

HOSTS = 2000
CHANCE = random.Random(0)
NUMBERS = count()
WORDS = [wordnet().synset(number).lemmas[0].split()[0] for number in CHANCE.sample(range(82_000), 8000)]


def words(length: int) -> str:
    return " ".join(CHANCE.choices(WORDS, k=length))


def new_link(origin: str) -> Link:
    anchor = words(4)
    origin = origin if CHANCE.random() < 0.9 else f"https://www.shop-{CHANCE.randrange(HOSTS)}.example"
    folder, slug = CHANCE.choice(["catalogue", "news", "people"]), "-".join(anchor.lower().split())
    return Link(f"{origin}/{folder}/{slug}-{next(NUMBERS)}.html", anchor, nearby=words(12))


def outcome_of(url: str) -> Outcome:
    origin, relevance = urls.origin(url), CHANCE.random() * 0.3
    menu = [Link(f"{origin}/section/{number}", WORDS[number]) for number in range(20)]
    summary = PageSummary(words(100), tuple(mint("fingerprint", url, number) for number in range(4)))
    summary = summary._replace(sentences=tuple(CHANCE.getrandbits(32) for _ in range(32)))
    outlinks = Outlinks((*menu, *(new_link(origin) for _ in range(10))), summary=summary)
    return Outcome(url, 200, is_page=True, relevance=relevance, relevant=relevance > 0.16, outlinks=outlinks)


def grow(frontier: Frontier, size: int) -> float:
    """Crawl until the queue has this size, and give the frontier's milliseconds of CPU per page."""
    spent = pages = 0.0
    while len(frontier) < size:
        started = time.process_time()
        visit = frontier.pop()
        spent += time.process_time() - started
        assert visit
        outcome, started = outcome_of(visit.url), time.process_time()
        frontier.learn(visit, outcome)
        frontier.release(visit)
        spent, pages = spent + time.process_time() - started, pages + 1
    return 1000 * spent / pages


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--urls", type=int, default=1_000_000)
    parser.add_argument("--strategy", type=Strategy, default=Strategy.FOCUSED)
    args = parser.parse_args()
    domain, settings = load_domain("books"), Settings(strategy=args.strategy)

    def empty() -> Frontier:
        return Frontier(domain, settings, Scope(domain, settings, []), Counter(), lambda url: 0)

    frontier = empty()
    frontier.insist("https://www.shop-0.example/")
    for size in (args.urls // 20, args.urls // 10, args.urls // 2, args.urls):
        print(f"up to {size:,} queued: {grow(frontier, size):.2f} ms a page", flush=True)
    gc.disable()
    started = time.process_time()
    saved = gzip.compress(pickle.dumps(frontier.snapshot(), protocol=5), compresslevel=1)
    print(f"saved {len(saved) / 2**20:.0f} MB in {time.process_time() - started:.1f} s")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
    restored, started = empty(), time.process_time()
    restored.restore(pickle.loads(gzip.decompress(saved)))
    print(f"restored {len(restored):,} URLs in {time.process_time() - started:.1f} s")


if __name__ == "__main__":
    main()
