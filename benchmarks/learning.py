"""Measure ontology learning: `learning.py WIKI_DATASET TOPIC.ttl... [--errors] [--no-harvest]`.

Each topic ontology loses its leaf classes. After a crawl of 300 pages with what is left:
- recovered: the share of the leaves that are among the first 50 proposals;
- wordnet: the same for the first 50 kinds that WordNet alone gives for the classes that are left;
- sound: how many of the first 20 proposals are labelled sound in learning-labels.tsv. An unlabelled one is not;
- the harvest, as in harvest.py, of a new crawl with the pruned ontology, with the first 20 proposals accepted, and
  with `run --learn`.
"""

import json
import sys
import tempfile
from pathlib import Path
from statistics import mean

import rdflib
from common import Row, ontocrawl, read_jsonl, read_truth
from harvest import SEEDS
from testweb import TestWeb

from ontocrawl.ontology.load import load_domain
from ontocrawl.ontology.senses import disambiguate
from ontocrawl.text.wordnet import wordnet

PAGES, SHOWN, ACCEPTED = 300, 50, 20
LABELS = Path(__file__).with_name("learning-labels.tsv")


def prune(topic: Path, target: Path) -> set[str]:
    """Write the topic without its leaf classes, and return their labels."""
    graph = rdflib.Graph().parse(topic)
    leaves = set(graph.subjects(rdflib.RDF.type, rdflib.OWL.Class)) - set(graph.objects(None, rdflib.RDFS.subClassOf))
    labels = {str(graph.value(leaf, rdflib.RDFS.label)) for leaf in leaves}
    for leaf in leaves:
        graph.remove((leaf, None, None))
    graph.serialize(target, format="turtle")
    return labels


def wordnet_alone(ontology: Path) -> list[str]:
    """The nearest kinds of each class. Among equals, those with most kinds of their own come first."""
    domain = load_domain(ontology)
    known = {term.text for concept in domain.concepts.values() for term in concept.terms}
    kinds = sorted(
        (distance, -len(wordnet().descendants(synset)), wordnet().synset(synset).lemmas[0].lower())
        for meaning in disambiguate(domain.concepts).values()
        for synset, distance in wordnet().descendants(meaning.synset).items()
    )
    return [term for term in dict.fromkeys(term for *_, term in kinds) if term not in known][:SHOWN]


def crawl(web: TestWeb, ontology: Path, store: Path, budget: int, *more: str) -> set[str | None]:
    web.spent.clear()
    options = ["--ontology", ontology, "--store", store, "--max-pages", budget, "--delay", 0, *more]
    ontocrawl("run", *(web.urls[seed] for seed in SEEDS), *options)
    return set(web.spent[:budget])


def soundness(topic: str, proposals: list[Row]) -> list[bool | None]:
    rows = (line.split("\t") for line in LABELS.read_text(encoding="utf-8").splitlines() if not line.startswith("#"))
    labels = {tuple(key): label == "sound" for *key, label in rows}
    return [labels.get((topic, each["term"], each["kind"], each["parent"] or "-")) for each in proposals]


def measure(web: TestWeb, topic: Path, relevant: set[str], scratch: Path) -> dict[str, float]:
    pruned, store = scratch / "pruned.ttl", scratch / "store"
    leaves = prune(topic, pruned)
    crawl(web, pruned, store, PAGES)
    proposals = read_jsonl(ontocrawl("learn", "--store", store, "--limit", SHOWN, "--format", "jsonl"))
    terms, sound = [each["term"] for each in proposals], soundness(topic.stem, proposals[:ACCEPTED])
    result = {
        "recovered": len(leaves.intersection(terms)) / len(leaves),
        "wordnet": len(leaves.intersection(wordnet_alone(pruned))) / len(leaves),
        "sound": sound.count(True),
        "unlabelled": sound.count(None),
    }
    if "--errors" in sys.argv:
        print(topic.stem, "missed:", ", ".join(sorted(leaves.difference(terms))), file=sys.stderr)
        for each, label in zip(proposals, sound, strict=False):
            if not label:
                verdict = "unlabelled" if label is None else "unsound"
                print(topic.stem, each["term"], each["kind"], each["parent"] or "-", verdict, sep="\t", file=sys.stderr)
    if "--no-harvest" not in sys.argv:
        ontocrawl("learn", "--store", store, *(f"--accept={term}" for term in terms[:ACCEPTED]))
        runs = {"before": [pruned], "after": [store / "learning" / "learned.ttl"], "online": [pruned, "--learn"]}
        for name, (ontology, *more) in runs.items():
            fetched = crawl(web, ontology, scratch / name, len(relevant), *more)
            result[f"harvest_{name}"] = len(relevant & fetched) / len(relevant)
    return result


def main() -> None:
    dataset, *topics = (Path(arg) for arg in sys.argv[1:] if not arg.startswith("--"))
    truth, web, results = read_truth(dataset), TestWeb(dataset), []
    for topic in topics:
        subject = topic.read_text(encoding="utf-8").split("\n")[0].removeprefix("# subject: ")
        relevant = {page["page"] for page in truth if any(each.startswith(subject) for each in page["subjects"])}
        with tempfile.TemporaryDirectory() as scratch:
            results.append(measure(web, topic, relevant, Path(scratch)))
        print(topic.stem, {name: round(value, 3) for name, value in results[-1].items()}, file=sys.stderr)
    print(json.dumps({name: round(mean(each[name] for each in results), 3) for name in results[0]}))


if __name__ == "__main__":
    main()
