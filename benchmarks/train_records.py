# /// script
# dependencies = ["ontocrawl", "numpy", "scipy", "warcio"]
# ///
"""Fit the weights that choose values and records: `train_records.py DATASET... [--rounds N] [--unseen-domains]`.

Rewrites ontologies/weights/records-fitted.ttl, and prints F1 on the third of the sites that are set aside. The model
is a conditional logit: a field's candidates compete with each other and with "no value". Each weight is pulled
toward its prior in `record-priors.ttl`, or else toward 0. Features depend on the name that was chosen, so after a
change to the extractor, two rounds are better than one.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, product
from pathlib import Path
from statistics import mean

import numpy as np
import pyoxigraph as ox
from common import Row
from listings import is_arguable
from record_examples import TEST_PAGES, Example, blog_examples, examples, listing_examples, test_examples
from scipy import optimize, sparse  # type: ignore[import-untyped]

from ontocrawl.extraction.page import UnfitPageError, parse_page
from ontocrawl.extraction.records.listings import ListingReader
from ontocrawl.extraction.records.model import Reading, Region
from ontocrawl.extraction.records.reader import RecordReader
from ontocrawl.extraction.records.scan import is_passage
from ontocrawl.extraction.records.scorer import ALL_KINDS, FEATURES, KINDS, Kinds, kinds_of, kinds_of_region
from ontocrawl.ontology.load import load_domain
from ontocrawl.paths import ONTOLOGIES
from ontocrawl.web.messages import Response
from ontocrawl.web.urls import resolve

Weights = dict[tuple[str, str], float]
"""By kind and feature."""

FITTED = ONTOLOGIES / "weights/records-fitted.ttl"
PRIORS = Path(__file__).with_name("record-priors.ttl")
HEADER = f"""# What each feature adds to the log-odds of a candidate or a record. See docs/architecture.md.
#
# Written by benchmarks/train_records.py, from pages labelled by the authors of recipe-scrapers, fundus, SWDE, WCXB and
# Zyte's product benchmark, from model-labelled ones, and from the blogs that benchmarks/blogs.py builds.
# Copy this file to your weights/ folder to edit it.

@prefix feature: <{FEATURES}> .
@prefix for: <{KINDS}> .

"""
RIVALS = 30
"""How many of a field's wrong candidates are kept, best first."""
LEAST_WEIGHT = 0.1
WITHOUT_ANSWER = 0.1
"""The weight of a choice from which the right candidates were taken out. It teaches that no value beats a wrong one."""
LEAST_CONFIDENCE = 0.25
MOST_FITS = 7
TIGHT_KINDS = ("record", "page-record")
RECORD_ROOM = 0.4
"""Few domains teach what makes a page a record, so they may only move its weights so far."""
OWN_KINDS = ("text-page", "text-item", "broad-page", "broad-item")
OF_CLASS_NAMES = ("class:", "outer:", "by:class")
VOUCHING = {"is-caption", "spells-link"}
"""The features that label an item's name for free, where both hold."""


@dataclass
class Choice:
    """One decision with its right answers: among a field's candidates, or for or against a record."""

    source: str
    ontology: str
    site: str
    is_set_aside: bool
    name: str
    kinds: Kinds
    features: list[tuple[str, ...]]
    credits: list[float]
    keys: list[int]
    """Equal for candidates that pool their odds."""
    weight: float
    is_scored: bool = False


class Collector:
    """Reads examples with the weights that are installed, and gives the choices that were made."""

    def __init__(self, ontologies: Path) -> None:
        def load(name: str) -> RecordReader:
            files = (folder / f"{name}.ttl" for folder in (ontologies, TEST_PAGES))
            return RecordReader(load_domain(next((each for each in files if each.exists()), name)))

        self.reader = cache(load)
        ListingReader.by_position = False

    def read(self, example: Example) -> Reading | None:
        headers = (("content-type", example.content_type),)
        try:
            page = parse_page(
                Response(url=resolve(example.url) or example.url, status=200, headers=headers, body=example.body)
            )
        except UnfitPageError:
            return None
        # Pages without a record count only if they get past the prefilter.
        return next(iter(self.reader(example.ontology).read(page, example.source != "unrelated")), None)

    def stated(self, example: Example) -> Row:
        reading = self.read(example)
        typed = [each for each in (reading.regions[0].candidates if reading else []) if "markup:typed" in each.features]
        return {each.field.name: list(map(str, each.values)) for each in reversed(typed) if not is_passage(each.field)}

    def choices(self, example: Example, reading: Reading) -> Iterator[Choice]:
        main, *items = reading.regions
        if example.main:
            yield from _of_values(example, reading, main, example.main, example.weight)
        if example.has_main is None:
            return
        if reading.shape.name_field in main.chosen:
            yield _of_region(example, main, example.has_main, example.weight)
        if example.items is None:
            yield from _of_teasers(example, reading)
            return
        name, unmatched = reading.shape.name_field, list(example.items)
        for item in items:
            texts = [[str(each.values[0])] for each in item.of(name)]
            matches = (
                each for each in unmatched if any(example.credit(name.name, each[name.name], text) for text in texts)
            )
            truth, weight = next(matches, None), example.weight / max(2, len(example.items), len(items) / 2)
            if truth:
                unmatched.remove(truth)
                yield from _of_values(example, reading, item, truth, 2 * weight)
            if name in item.chosen and (truth or not is_arguable(item.chosen[name].text, example.ignored)):
                yield _of_region(example, item, truth is not None, 2 * weight)


def _choice(example: Example, *rest: object) -> Choice:
    return Choice(example.source, example.ontology, example.site, example.is_set_aside, *rest)  # type: ignore[arg-type]


def _of_region(example: Example, region: Region, is_record: bool, weight: float) -> Choice:
    name = ("" if is_record else "no ") + ("main record" if region.is_main else "item")
    weight *= 2 if is_record else 1
    # What most of a listing is follows from the other weights, so it would only confirm them.
    own = tuple(region.features - {"most-are-records", "most-are-no-records"})
    return _choice(example, name, kinds_of_region(region), [own], [is_record], [0], weight, True)


def _of_teasers(example: Example, reading: Reading) -> Iterator[Choice]:
    """An item's name is known if its picture and its link both spell it out. That teaches its other features."""
    field = reading.shape.name_field
    rivals = ([each for each in item.of(field) if each.box] for item in reading.regions[1:])
    known = [(names, keys) for names in rivals if len(keys := {n.key for n in names if n.features >= VOUCHING}) == 1]
    for names, keys in known[:: len(known) // 4 + 1]:
        features, credits = [tuple(each.features - VOUCHING) for each in names], [each.key in keys for each in names]
        kinds, numbers = kinds_of(field, reading.shape, False), [hash(each.key) for each in names]
        yield _choice(example, "teaser", kinds, features, credits, numbers, min(0.1, example.weight / 4))


def _of_values(example: Example, reading: Reading, region: Region, truth: Row, weight: float) -> Iterator[Choice]:
    for field in (each for each in reading.shape.fields if each.name in truth and each.value_type != "currency"):
        ranked = sorted(region.of(field), key=lambda each: -each.score)
        credits = [example.credit(field.name, truth[field.name], list(map(str, each.values))) for each in ranked]
        best = max(credits, default=0)
        if not best and truth[field.name] and example.source.endswith("bare") and field.name not in example.scored:
            continue  # Markup has a value that the page does not show, which says nothing against what it does show.
        kept = [at for at, credit in enumerate(credits) if at < RIVALS or (best and credit > 0.97 * best)]
        keys = [0 if is_passage(field) else hash(ranked[at].key) for at in kept]
        features = [tuple(ranked[at].features) for at in kept]
        kinds, is_scored = kinds_of(field, reading.shape, region.is_main), field.name in example.scored
        yield _choice(example, field.name, kinds, features, [credits[at] for at in kept], keys, weight, is_scored)


def _parameters(choices: Sequence[Choice], priors: Weights) -> dict[tuple[str, str], int]:
    """The weights to fit. Those of the tight kinds need a prior."""
    keys = set(priors)
    for choice in choices:
        kinds = [kind for kind in choice.kinds[1:] if kind not in TIGHT_KINDS]
        keys.update(product(kinds, set().union(*choice.features)))
    return {key: number for number, key in enumerate(sorted(keys))}


def _matrix(choices: Sequence[Choice], parameters: dict[tuple[str, str], int]) -> sparse.csr_matrix:
    """A row for each candidate."""

    @cache
    def columns(kinds: Kinds, feature: str) -> list[int]:
        return [parameters[kind, feature] for kind in kinds if (kind, feature) in parameters]

    indices: list[int] = []
    bounds = [0]
    for choice in choices:
        for features in choice.features:
            for feature in features:
                indices += columns(choice.kinds, feature)
            bounds.append(len(indices))
    return sparse.csr_matrix((np.ones(len(indices), np.float32), indices, bounds), (len(bounds) - 1, len(parameters)))


def _spread(kind: str, has_prior: bool) -> float:
    """How far a weight is expected to lie from its prior."""
    if kind in TIGHT_KINDS:
        return 0.1
    return 0.8 if has_prior or kind in ("name", "value", "passage", "image") else 0.6


def _bounds(kind: str, feature: str, family: Kinds, priors: Weights) -> tuple[float | None, float | None]:
    """A feature keeps its prior's sign: the labelled pages are too few to be believed when they say the opposite.

    `family` is the most general kind that shares weights with this one, and then all the kinds below it.
    """
    own, shared = priors.get((kind, feature)), priors.get((family[0], feature), 0)
    if kind in TIGHT_KINDS:
        room = min(RECORD_ROOM, abs(own or 0))
        return (own or 0) - room, (own or 0) + room
    if kind in OWN_KINDS and not own:  # What tells a book may say nothing of an article.
        shared = 3 * (shared + priors.get((f"{kind.partition('-')[2]}-record", feature), 0))
    if own is None and kind == family[0] and any((each, feature) in priors for each in family):
        return 0, 0
    sign, limit = own or shared, own / 3 if own else -shared / 3
    return limit if sign > 0 else None, limit if sign < 0 else None


def fit(choices: Sequence[Choice], priors: Weights, start: Weights) -> Weights:
    """Articles and products far outnumber other records, so they only adjust their own weights, afterwards."""
    # Where markup settles a field, no other feature has a say.
    choices = [each for each in choices if each.features and "markup:settles" not in chain(*each.features)]
    own = [each for each in choices if each.kinds[-1] in OWN_KINDS]
    shared = [each for each in choices if each.kinds[-1] not in OWN_KINDS]
    weights = _minimise([*shared, *_without_class_names(shared)], priors, start, {})
    fixed = {key: weights.get(key, 0) for key in (*priors, *weights) if key[0] not in OWN_KINDS}
    return weights | _minimise(own, priors, start, fixed)


def _without_class_names(choices: Sequence[Choice]) -> Iterator[Choice]:
    """Many sites have generated class names, so the other features must learn to do without."""
    for choice in (each for each in choices if each.kinds[1] != "record" and each.source != "tests"):
        features = [tuple(name for name in each if not name.startswith(OF_CLASS_NAMES)) for each in choice.features]
        if features != choice.features:
            yield replace(choice, features=features, weight=0.4 * choice.weight)


def _minimise(choices: Sequence[Choice], priors: Weights, start: Weights, fixed: Weights) -> Weights:
    parameters = _parameters(choices, priors)
    matrix = _matrix(choices, parameters)
    group = np.repeat(np.arange(len(choices)), [len(each.credits) for each in choices])
    credits = np.array([credit for each in choices for credit in each.credits], float)
    best = np.array([max(each.credits) for each in choices], float)
    has_answer = best >= 0.5
    rightness = np.where(has_answer[group], (credits / np.maximum(best[group], 1e-9)) ** 12, 0)
    weights = np.array([each.weight for each in choices])
    is_value = np.array([each.kinds[1] != "record" for each in choices])
    hollow, is_wrong = WITHOUT_ANSWER * weights * has_answer * is_value, credits < 0.3
    centre = np.array([priors.get(key, 0) for key in parameters])
    spread = np.array([_spread(kind, (kind, feature) in priors) for kind, feature in parameters])
    lines = {each.kinds[1:] for each in choices}
    families = {
        kind: (line[0], *(each for other in lines if other[0] == line[0] for each in other))
        for line in lines
        for kind in line
    }
    bounds = [
        (fixed[key], fixed[key]) if key in fixed else _bounds(*key, families.get(key[0], key[:1]), priors)
        for key in parameters
    ]

    def loss(theta: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(np.clip(matrix @ theta.astype(np.float32), -40, 40).astype(float))
        whole, wrong = 1 + np.bincount(group, odds), 1 + np.bincount(group, odds * is_wrong)
        right = np.bincount(group, odds * rightness) + ~has_answer
        slope = odds * (
            weights[group] * (1 / whole[group] - rightness / right[group]) + is_wrong * (hollow / wrong)[group]
        )
        away = (theta - centre) / spread
        total = weights @ np.log(whole / right) + hollow @ np.log(wrong) + away @ away / 2
        return total, matrix.T @ slope.astype(np.float32) + away / spread

    first = np.array([start.get(key, 0) for key in parameters])
    theta = optimize.minimize(
        loss, first, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": 1000, "ftol": 1e-9}
    ).x
    return {key: round(float(theta[at]), 2) for key, at in parameters.items() if abs(theta[at]) >= LEAST_WEIGHT}


def fit_to_pass(choices: Sequence[Choice], priors: Weights, start: Weights) -> Weights:
    """The project's own pages must come out right, so those that do not count for more until they do."""
    for _ in range(MOST_FITS):
        start = fit(choices, priors, start)
        wrong = [each for each in choices if each.source == "tests" and not _is_safe(each, start)]
        if not wrong:
            break
        choices = [*choices, *(replace(each, weight=2 * each.weight) for each in wrong)]
    return start


def _odds(choice: Choice, weights: Weights) -> np.ndarray:
    scores = [sum(weights.get((kind, each), 0) for kind in choice.kinds for each in found) for found in choice.features]
    return np.exp(np.array(scores, float))


def _is_safe(choice: Choice, weights: Weights) -> bool:
    odds = _odds(choice, weights)
    return bool((odds @ choice.credits if any(choice.credits) else 1) > 0.55 * (1 + odds.sum()))


def figures(choices: Iterable[Choice], weights: Weights) -> dict[str, dict[str, float]]:
    """F1 of each field of each set, with one page seen at a time. For records, the share that is judged rightly."""
    right, total = (defaultdict[tuple[str, str], float](float) for _ in range(2))
    for choice in (each for each in choices if each.is_scored):
        odds, key = _odds(choice, weights), (choice.source, choice.name)
        if choice.kinds[1] == "record":
            earned, answered = (odds[0] >= 1) == choice.credits[0], True
        else:
            pooled = [odds[np.equal(choice.keys, each)].sum() for each in choice.keys]
            best = max(range(len(odds)), key=lambda at: (pooled[at], odds[at]), default=None)
            answered = best is not None and pooled[best] >= max(1, LEAST_CONFIDENCE * (1 + odds.sum()))
            answered = answered or (best is not None and "page-name" in choice.kinds)
            earned = choice.credits[best or 0] if answered else 0
        right[key] += choice.weight * earned
        total[key] += choice.weight * (1 + answered)
    sets: dict[str, dict[str, float]] = defaultdict(dict)
    for source, name in sorted(total):
        sets[source][name] = round(float(2 * right[source, name] / total[source, name]), 3)
    for each in sets.values():
        values = [figure for name, figure in each.items() if not name.endswith(("record", "item"))]
        each["f1"] = round(mean(values or [0]), 3)
    return sets


def read_weights(path: Path) -> Weights:
    quads = list(ox.parse(path=path))
    return {
        (q.predicate.value.removeprefix(KINDS), q.subject.value.removeprefix(FEATURES)): float(q.object.value)
        for q in quads
    }


def write_weights(weights: Weights) -> None:
    lines = []
    for feature in sorted({feature for _, feature in weights}):
        own = [f"for:{kind} {weights[kind, feature]:.2f}" for kind in ALL_KINDS if (kind, feature) in weights]
        rows = [" ; ".join(own[at : at + 4]) for at in range(0, len(own), 4)]
        lines.append(f"feature:{feature} " + " ;\n    ".join(rows) + " .\n")
    FITTED.write_text(HEADER + "".join(lines), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "datasets", type=Path, nargs="+", help="the plain ontologies must be in domains/ beside the first"
    )
    parser.add_argument("--blogs", type=Path, help="the folder that blogs.py has made")
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--unseen-domains", action="store_true", help="also fit without each domain, and score on it")
    args = parser.parse_args()
    priors = read_weights(PRIORS)
    for _ in range(args.rounds):
        collector = Collector(args.datasets[0].parent / "domains")
        pages = [*test_examples(), *(each for folder in args.datasets for each in examples(folder, collector.stated))]
        pages += listing_examples(args.datasets[0].parent)
        pages += blog_examples(args.blogs) if args.blogs else []
        readings = ((page, collector.read(page)) for page in pages)
        choices = [choice for page, reading in readings if reading for choice in collector.choices(page, reading)]
        known = [each for each in choices if not each.is_set_aside]
        weights = fit_to_pass(known, priors, read_weights(FITTED))
        write_weights(weights)
    for source, each in figures((each for each in choices if each.is_set_aside), weights).items():
        print(json.dumps({"set": source, **each}))
    groups = (
        {"recipe"},
        {"article"},
        {"product"},
        {"books"},
        {"auto", "camera", "job", "movie", "nbaplayer", "university"},
    )
    for left_out in groups if args.unseen_domains else ():
        without = fit([each for each in known if each.ontology not in left_out], priors, priors)
        for source, each in figures((each for each in choices if each.ontology in left_out), without).items():
            print(json.dumps({"set": source, "fitted without": sorted(left_out), **each}))


if __name__ == "__main__":
    main()
