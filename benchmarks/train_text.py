# /// script
# dependencies = ["lightgbm", "ontocrawl", "scikit-learn", "warcio"]
# ///
"""Fit the model that finds a page's main text: `train_text.py DATASET... [--write]`.

A data set gives each page's `text`, or an article's `headline` and `body`. A third of the sites are set aside, the
model is fitted on the others, and its mean word F1 on those set aside is printed. `--write` then fits it on all sites,
and rewrites ontologies/weights/main-text.json.
"""

import argparse
import json
import re
import unicodedata
import zlib
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import mean
from typing import Any

import lightgbm
import numpy as np
from accuracy import page_key
from common import is_set_aside, read_pages, read_truth
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from turbohtml import Document

from ontocrawl.extraction.page import parse_page
from ontocrawl.fulltext.features import NumericFeatures, named_features
from ontocrawl.fulltext.lines import PageLines
from ontocrawl.fulltext.main_text import MainText
from ontocrawl.fulltext.model import WEIGHTS, Model
from ontocrawl.text.tokens import words
from ontocrawl.web.messages import Response

FOLDS = 5
LEAST_SITES = 5
"""A name counts only if this many sites use it."""
TREES = {
    "objective": "binary",
    "num_leaves": 20,
    "extra_trees": True,
    "learning_rate": 0.07,
    "min_data_in_leaf": 100,
    "feature_fraction": 0.5,
    "lambda_l2": 50,
    "max_bin": 63,
    "num_threads": 1,
    "verbose": -1,
}


@dataclass
class Example:
    site: str
    response: Response
    truth: str

    @property
    def is_set_aside(self) -> bool:
        return is_set_aside(self.site)

    def document(self) -> Document:
        return parse_page(self.response).document


def labels(page: PageLines, truth: str) -> list[bool]:
    """A line is main text if most of its words lie in the truth's trigrams. Each word of the truth is spent once."""
    wanted, lines = words(truth), [words(line.text) for line in page.lines]
    trigrams = set(zip(wanted, wanted[1:], wanted[2:], strict=False))
    flat = [word for line in lines for word in line]
    covered = {at + step for at in range(len(flat)) if tuple(flat[at : at + 3]) in trigrams for step in range(3)}
    shares, start = [], 0
    for line in lines:
        shares.append(sum(at in covered for at in range(start, start + len(line))) / max(1, len(line)))
        start += len(line)
    support = [share + 0.3 * (shares[at - 1] + shares[(at + 1) % len(lines)]) for at, share in enumerate(shares)]
    whole_lines, unspent, found = set(map(words, truth.split("\n"))), Counter(wanted), [False] * len(lines)
    for at in sorted(range(len(lines)), key=lambda at: (-min(len(lines[at]), 12), -round(support[at], 1))):
        if shares[at] > 0.5 or (lines[at] in whole_lines and support[at] > 0.2):
            spent = Counter(lines[at]) & unspent
            if spent.total() > len(lines[at]) / 2:
                found[at] = True
                unspent.subtract(spent)
    return found


def fit(examples: list[Example]) -> Model:
    pages = [(each, page) for each in examples if (page := PageLines(each.document())).lines]
    truth = np.array([label for each, page in pages for label in labels(page, each.truth)])
    # Each page counts about the same, as in the score.
    weight = np.array(
        [
            min(0.15, (len(words(line.text)) + 1) / length)
            for each, page in pages
            for length in [len(words(each.truth)) + 100]
            for line in page.lines
        ]
    )
    weight /= weight.mean()
    fold = np.array([zlib.crc32(each.site[::-1].encode()) % FOLDS for each, page in pages for _ in page.lines])
    names = [list(named_features(page)) for _, page in pages]
    used = {(each.site, name) for (each, _), lines in zip(pages, names, strict=True) for line in lines for name in line}
    vocabulary = sorted(name for name, sites in Counter(name for _, name in used).items() if sites >= LEAST_SITES)
    table = CountVectorizer(analyzer=list, vocabulary=vocabulary).transform([line for lines in names for line in lines])

    def regression(rows: Any) -> LogisticRegression:
        return LogisticRegression(C=0.02, max_iter=200).fit(table[rows], truth[rows], weight[rows])

    # The trees learn from first-stage probabilities that are as unsure as they will be on a new site.
    first = np.zeros(len(truth))
    for number in range(FOLDS):
        first[fold == number] = regression(fold != number).predict_proba(table[fold == number])[:, 1]
    by_page = np.split(first, np.cumsum([len(page.lines) for _, page in pages])[:-1])
    numbers = [
        row for (_, page), own in zip(pages, by_page, strict=True) for row in NumericFeatures(page, own.tolist())
    ]
    booster = lightgbm.train(TREES, lightgbm.Dataset(np.array(numbers), truth, weight=weight), 120)
    linear = regression(fold >= 0)
    weights = {name: round(value, 2) for name, value in zip(vocabulary, linear.coef_[0].tolist(), strict=True)}
    return Model(
        round(float(linear.intercept_[0]), 2),
        {name: value for name, value in weights.items() if abs(value) >= 0.02},
        [tree(each["tree_structure"]) for each in booster.dump_model()["tree_info"]],
    )


def tree(node: dict[str, Any]) -> Any:
    if "leaf_value" in node:
        return round(node["leaf_value"], 3)
    return [node["split_feature"], round(node["threshold"], 4), tree(node["left_child"]), tree(node["right_child"])]


def score(model: Model, example: Example) -> float:
    truth, answer = (
        Counter(re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold()))
        for text in (example.truth, MainText(example.document(), model).plain())
    )
    return 2 * (truth & answer).total() / max(1, truth.total() + answer.total())


def read_examples(dataset: Path) -> list[Example]:
    truth, examples = {page_key(row["page"]): row for row in read_truth(dataset)}, []
    for url, kind, body in read_pages(dataset):
        row = truth.get(page_key(url), {})
        article = row.get("values", {})
        if text := row.get("text") or (article.get("body") and f"{article.get('headline') or ''}\n{article['body']}"):
            examples.append(Example(row["site"], Response(url, 200, (("Content-Type", kind),), body), text))
    return examples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path, nargs="+")
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    datasets = {dataset.name: read_examples(dataset) for dataset in arguments.datasets}
    examples = [each for group in datasets.values() for each in group]
    model = fit([each for each in examples if not each.is_set_aside])
    for name, group in datasets.items():
        unseen = [each for each in group if each.is_set_aside]
        sites = len({each.site for each in unseen})
        print(f"{name}: F1 {mean(score(model, each) for each in unseen):.3f} on {len(unseen)} pages of {sites} sites")
    if arguments.write:
        model = fit(examples)
        about = f"Written by benchmarks/train_text.py from the data sets {', '.join(datasets)}: see docs/benchmarks.md."
        text = json.dumps({"about": about, **asdict(model)}, ensure_ascii=False)
        WEIGHTS.write_text(text.replace(', "', ',\n"').replace("], [", "],\n[") + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
