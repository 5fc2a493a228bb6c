# /// script
# dependencies = ["ontocrawl", "scikit-learn", "warcio"]
# ///
"""Train the weights that tell a form's kind: `train_forms.py DATASET [--write]`.

Prints ten-fold cross-validation by site. `--write` then trains on all sites and rewrites ontologies/weights/forms.ttl.
"""

import argparse
import json
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from accuracy import closest_form
from common import read_pages, read_truth
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from ontocrawl.extraction.forms import find_forms
from ontocrawl.extraction.forms.features import PLACES, cues_of
from ontocrawl.extraction.forms.fields import FormReader
from ontocrawl.extraction.page import parse_page
from ontocrawl.ontology.load import load_domain
from ontocrawl.paths import ONTOLOGIES
from ontocrawl.web.messages import Response

Weights = dict[str, dict[str, float]]

FOLDS = 10
SHARING = 0.6
"""How strongly the places of one word group share a weight, so that a rare cue learns from its common kin."""
UNSHARED = ("link", "text")
VIEWS = {
    (): 1.0,
    ("-in-name", "-in-markup", "-in-action", "-in-hidden", "-in-link"): 0.5,
    ("-in-button", "-in-label", "-in-heading", "-in-link", "-in-text"): 0.25,
}
"""Each form is also learnt without some cues: as if its markup said nothing, and as if its language were unknown."""
PLAIN = {
    "search": "search",
    "login": "login",
    "register": "registration",
    "recover": "password-recovery",
    "contact": "contact",
    "subscribe": "mailing-list",
    "cart": "order",
}
"""What a word on a button or a heading means if there is no other cue. Real forms are seldom so bare."""
PLAIN_WEIGHT = 2.0
SMALLEST = 0.15
HEADER = """\
# What each cue adds to each kind of form. The kind with the greatest sum wins (queries/decide/30-kind.rq).
# cue:search-in-button means that a word of word:search (forms-words.ttl) is on a button.
#
# Written by benchmarks/train_forms.py: logistic regression on forms that the authors of Formasaurus labelled (MIT).
# Edit a number, or copy this file to the weights/ folder beside your ontology, and reload.

@prefix cue: <https://w3id.org/ontocrawl/cues#> .
@prefix kind: <https://w3id.org/ontocrawl/kinds#> .

"""


@dataclass(frozen=True)
class Example:
    site: str
    kind: str
    cues: frozenset[str]


def examples(dataset: Path) -> Iterator[Example]:
    reader = FormReader(load_domain("books"))
    truth = {row["page"]: row for row in read_truth(dataset)}
    for url, content_type, body in read_pages(dataset):
        page = parse_page(Response(url, 200, (("content-type", content_type),), body))
        forms = [{"form": form, "fields": [{"name": each.name} for each in form.fillable]} for form in find_forms(page)]
        for expected in truth[url]["forms"]:
            cues: set[str] = set()
            if form := closest_form(expected["controls"], forms).get("form"):
                context = reader.contexts(page).read(form)
                cues = cues_of(context, *reader.read(context), reader.groups)
            yield Example(truth[url]["site"], expected["kind"], frozenset(cues))


def features(cues: set[str]) -> dict[str, float]:
    shared = Counter(cue.partition("-in-")[0] for cue in cues if "-in-" in cue and not cue.endswith(UNSHARED))
    return dict.fromkeys(cues, 1.0) | {f"*{group}": SHARING * count for group, count in shared.items()}


def train(data: Sequence[Example]) -> Weights:
    """The weights as they are shipped: shared parts folded in, centred on each cue's median, rounded and pruned."""
    columns = DictVectorizer()
    shown = [(example, hidden, weight) for example in data for hidden, weight in VIEWS.items()]
    shown += [
        (Example("", kind, frozenset({"any-form", f"{group}-in-{place}"})), (), PLAIN_WEIGHT)
        for group, kind in PLAIN.items()
        for place in ("button", "heading")
    ]
    rows = [features({cue for cue in example.cues if not cue.endswith(hidden)}) for example, hidden, _ in shown]
    model = LogisticRegression(max_iter=500)
    model.fit(columns.fit_transform(rows), [each[0].kind for each in shown], [each[2] for each in shown])
    sums = {"any-form": model.intercept_}
    for name, column in zip(columns.feature_names_, model.coef_.T, strict=True):
        is_shared = name.startswith("*")
        for cue in [f"{name[1:]}-in-{place}" for place in PLACES if place not in UNSHARED] if is_shared else [name]:
            sums[cue] = sums.get(cue, 0) + column * (SHARING if is_shared else 1)
    weights = {}
    for cue, column in sorted(sums.items()):
        centred = zip(model.classes_, column - sorted(column)[len(column) // 2], strict=True)
        weights[cue] = {kind: round(float(w), 1) for kind, w in centred if abs(w) >= SMALLEST or cue == "any-form"}
    return weights


def predict(weights: Weights, cues: frozenset[str]) -> str:
    kinds = sorted(weights["any-form"])
    return max(kinds, key=lambda kind: round(sum(weights.get(cue, {}).get(kind, 0) for cue in cues), 1))


def cross_validate(data: Sequence[Example]) -> dict[str, float]:
    pairs = []
    for fold in range(FOLDS):
        held_out = {example.site for example in data if zlib.crc32(example.site.encode()) % FOLDS == fold}
        weights = train([example for example in data if example.site not in held_out])
        pairs += [(example.kind, predict(weights, example.cues)) for example in data if example.site in held_out]
    searches = sum(pair.count("search") for pair in pairs)
    return {
        "search_f1": round(2 * pairs.count(("search", "search")) / searches, 3),
        "kind_accuracy": round(sum(truth == answer for truth, answer in pairs) / len(pairs), 3),
    }


def turtle(weights: Weights) -> str:
    lines = []
    for cue, row in weights.items():
        values = [f"kind:{kind} {weight}" for kind, weight in sorted(row.items(), key=lambda item: -item[1])]
        rows = [" ; ".join(values[start : start + 3]) for start in range(0, len(values), 3)]
        if rows:
            lines.append(f"cue:{cue} " + " ;\n    ".join(rows) + " .\n")
    return HEADER + "".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--write", action="store_true", help="rewrite the bundled weights")
    args = parser.parse_args()
    data = list(examples(args.dataset))
    print(json.dumps(cross_validate(data)))
    if args.write:
        (ONTOLOGIES / "weights" / "forms.ttl").write_text(turtle(train(data)), encoding="utf-8")


if __name__ == "__main__":
    main()
