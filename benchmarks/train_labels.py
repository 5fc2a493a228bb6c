# /// script
# dependencies = ["ontocrawl", "scipy", "warcio"]
# ///
"""Fit the weights that choose a field's label: `train_labels.py DATASET... [--write] [--errors]`.

A `<label for>` says which text labels a control. With that tie cut, the text must be found by its place and wording,
as on a form that never had one. A third of the sites is set aside, and the accuracy on those is printed.
`--write` rewrites ontologies/weights/form-labels.ttl, with the weights that were fitted on the other two thirds.
"""

import argparse
import json
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import numpy as np
from accuracy import words
from common import is_set_aside, read_pages, read_truth
from scipy.optimize import minimize

from ontocrawl.extraction.forms import find_forms
from ontocrawl.extraction.forms.context import FormContext
from ontocrawl.extraction.forms.controls import CHOICES
from ontocrawl.extraction.forms.fields import FormReader, group_controls
from ontocrawl.extraction.forms.labels import Labeller
from ontocrawl.extraction.page import UnfitPageError, parse_page
from ontocrawl.ontology.load import load_domain
from ontocrawl.paths import ONTOLOGIES
from ontocrawl.web.messages import Response

LABEL = re.compile(rb"<label\b([^>]*?)\bfor\s*=([^>]*)>(.*?)</label>", re.IGNORECASE | re.DOTALL)
PLAIN = rb"<span>\3</span>"
VIEWS = {
    PLAIN: 1.0,
    rb"<div\1data-for=\2>\3</div>": 0.5,
    rb"<label\1data-for=\2>\3</label>": 0.3,
    rb"<h4>\3</h4>": 0.1,
    b"": 0.4,
}
"""What each label becomes, and how much that counts. Where it is gone, only the control's own hints are right."""
LAYOUTS = [
    "<table><tr><td>{0}<td>{1}<td>{2}<tr><td><input><td><input><td><input></table>",
    "<table><tr><td>{0}<br>e.g. Smith<td><input><tr><td>{1}<td><input> such as 12<tr><td>{2}<td><input></table>",
    "<table><tr><td>Range<td>{0} <input> {1} <input><tr><td>{2}<td><input></table>",
    "<img alt='{0}'><input><br><img alt='{1}'><input><br><img alt='{2}'><input>",
    "<div><input><p>{0}</p></div><div><input><p>{1}</p></div><div><input><p>{2}</p></div>",
]
"""Layouts of the days before `<label>`, which the data therefore lacks. They are filled with its labels."""
LAYOUT_FORMS = 12
PENALTY = 0.15
HEADER = """\
# What each feature adds to a text's score as the label of a field whose markup states none.
# The best text wins; one outside the control needs more than 0. ontocrawl/extraction/forms/label_candidates.py
# names the features.
#
# Written by benchmarks/train_labels.py: a conditional logit model, fitted on real forms with their <label for> hidden.

@prefix feature: <https://w3id.org/ontocrawl/label-features#> .
@prefix oc: <https://w3id.org/ontocrawl/ns#> .

"""


class Example(NamedTuple):
    site: str
    context: FormContext
    labels: dict[int, str]
    """The right label of each field, by number. It is empty where the label is gone."""
    view: bytes


def contexts(url: str, content_type: str, body: bytes, reader: FormReader) -> list[FormContext]:
    try:
        page = parse_page(Response(url, 200, (("content-type", content_type),), body))
    except UnfitPageError:
        return []
    return [reader.contexts(page).read(form) for form in find_forms(page) if form.fillable]


def examples(dataset: Path, reader: FormReader, seen: set[object]) -> Iterator[Example]:
    sites = {row["page"]: row.get("site") for row in read_truth(dataset)}
    for url, content_type, body in read_pages(dataset):
        site, truth = sites.get(url) or urlsplit(url).hostname or "", {}
        stated = contexts(url, content_type, body, reader) if LABEL.search(body) else []
        for number, context in enumerate(stated):
            tied = (
                (at, field.label.text)
                for at, field in enumerate(reader.read(context)[1] if context.tied else [])
                if field.control.element in context.tied and field.control.type not in CHOICES and field.label
            )
            labels = dict([*tied][:12])
            # Blog software puts one comment form on thousands of sites.
            if labels and (key := (*labels.values(), *(each.name for each in context.form.fillable))) not in seen:
                seen.add(key)
                truth[number] = labels
        for view in VIEWS if truth else []:
            hidden = contexts(url, content_type, LABEL.sub(view, body), reader)
            for number, labels in truth.items():
                if len(hidden) == len(stated) and len(hidden[number].form.fillable) == len(
                    stated[number].form.fillable
                ):
                    yield Example(site, hidden[number], labels if view else dict.fromkeys(labels, ""), view)


def old_layouts(data: Sequence[Example], reader: FormReader) -> Iterator[Example]:
    chance, texts = random.Random(0), [text for each in data for text in each.labels.values() if text.isalpha()]
    for layout in LAYOUTS * LAYOUT_FORMS:
        labels = chance.sample(texts, 3)
        html = f"<form>{layout.format(*labels)}</form>".encode()
        (context,) = contexts("http://layout.example/", "text/html; charset=utf-8", html, reader)
        yield Example("", context, dict(enumerate(labels)), PLAIN)


def choices(example: Example, reader: FormReader) -> Iterator[list[tuple[tuple[str, ...], bool]]]:
    """For each field, the features of each candidate and whether it is right. Having no label is a candidate too."""
    grouped, (pieces, _) = group_controls(example.context.form.fillable), reader.read(example.context)
    labeller = Labeller(example.context, pieces, grouped, reader.groups, {})
    for at, label in example.labels.items():
        if not labeller.stated(grouped[at][0]):
            found = labeller.candidates.all(grouped[at][0])
            right = [
                words(labeller.label(each.text, "").text) == words(label) if label else "within" in each.features
                for each in found
            ]
            if any(right) or not label:
                yield [((), not any(right)), *zip((each.features for each in found), right, strict=True)]


def fit(data: Sequence[Example], reader: FormReader) -> dict[str, float]:
    fields = [(field, VIEWS[example.view]) for example in data for field in choices(example, reader)]
    rows = [candidate for field, _ in fields for candidate in field]
    names = sorted({str(name) for features, _ in rows for name in features})
    matrix = np.array([[features.count(name) for name in names] for features, _ in rows], dtype=float)
    right, weight = np.array([is_right for _, is_right in rows]), np.array([each for _, each in fields])
    owner = np.repeat(np.arange(len(fields)), [len(field) for field, _ in fields])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(matrix @ weights)
        total, good = np.bincount(owner, odds), np.bincount(owner, odds * right)
        pull = weight[owner] * odds * (1 / total[owner] - right / good[owner])
        return weight @ np.log(total / good) + PENALTY * weights @ weights, pull @ matrix + 2 * PENALTY * weights

    fitted = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return {name: round(float(each), 1) for name, each in zip(names, fitted, strict=True) if abs(each) >= 0.05}


def accuracy(data: Sequence[Example], reader: FormReader, show_errors: bool = False) -> dict[str, float]:
    counts = Counter[bool]()
    for example in (each for each in data if each.view == PLAIN):
        fields = reader.read(example.context)[1]
        for at, label in example.labels.items():
            counts[is_right := words(fields[at].label.text) == words(label)] += 1
            if show_errors and not is_right:
                print(example.site, repr(label), fields[at].label, file=sys.stderr)
    sites = len({each.site for each in data})
    return {"accuracy": round(counts[True] / counts.total(), 3), "labels": counts.total(), "sites": sites}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path, nargs="+")
    parser.add_argument("--write", action="store_true", help="rewrite the bundled weights")
    parser.add_argument("--errors", action="store_true", help="list the wrong labels of the sites that are fitted on")
    args = parser.parse_args()
    reader, seen = FormReader(load_domain("books")), set[object]()
    data = [example for dataset in args.datasets for example in examples(dataset, reader, seen)]
    fitted_on = [each for each in data if not is_set_aside(each.site)]
    set_aside = [each for each in data if is_set_aside(each.site)]
    reader.weights = fit([*fitted_on, *old_layouts(fitted_on, reader)], reader)
    print(json.dumps({"fitted on": accuracy(fitted_on, reader, args.errors), "set aside": accuracy(set_aside, reader)}))
    if args.write:
        lines = (f"feature:{name} oc:labelWeight {weight} .\n" for name, weight in reader.weights.items())
        (ONTOLOGIES / "weights" / "form-labels.ttl").write_text(HEADER + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
