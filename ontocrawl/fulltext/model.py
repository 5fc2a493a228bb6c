"""The fitted model that gives each line of a page its probability of being main text.

A logistic regression on the names around a line comes first. Boosted trees then correct it by the line's neighbours
and the elements that hold it. `benchmarks/train_text.py` fits both.
"""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from ontocrawl.fulltext.features import NumericFeatures, named_features
from ontocrawl.fulltext.lines import PageLines
from ontocrawl.paths import ONTOLOGIES

WEIGHTS = ONTOLOGIES / "weights" / "main-text.json"


@dataclass(frozen=True)
class Model:
    """The two stages' parameters."""

    bias: float
    weights: dict[str, float]
    trees: list[Any]
    """A tree is a leaf's value, or [feature, threshold, the tree for values up to it, the tree for those above]."""

    def probabilities(self, page: PageLines) -> list[float]:
        weight = self.weights.get
        first = [_logistic(self.bias + math.fsum(filter(None, map(weight, names)))) for names in named_features(page)]
        return [_logistic(self._vote(numbers)) for numbers in NumericFeatures(page, first)]

    def _vote(self, numbers: Sequence[float]) -> float:
        total = 0.0
        for tree in self.trees:
            while type(tree) is list:
                tree = tree[2] if numbers[tree[0]] <= tree[1] else tree[3]
            total += tree
        return total


@cache
def bundled_model() -> Model:
    fields = json.loads(WEIGHTS.read_bytes())
    return Model(fields["bias"], fields["weights"], fields["trees"])


def _logistic(score: float) -> float:
    return 0.5 + 0.5 * math.tanh(score / 2)
