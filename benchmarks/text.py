# /// script
# dependencies = ["warcio"]
# ///
"""Score `export text` and false records on pages of every kind: `text.py DATASET`.

`text_f1` is the mean word F1 against the page's main content, as the data set's authors score it.
`recipe_pages` counts pages that yield a record under the recipe ontology, though they have no recipe markup
and do not use the word "ingredients".
"""

import json
import sys
import tempfile
from pathlib import Path
from statistics import mean

from accuracy import page_key, words
from common import export, ontocrawl, read_pages, read_truth
from domains import overlap

dataset = Path(sys.argv[1])
truth = read_truth(dataset)
foodless = {
    page_key(url)
    for url, _, body in read_pages(dataset)
    if b'Recipe"' not in body and b"ingredients" not in body.lower()
}
with tempfile.TemporaryDirectory() as scratch:
    store = Path(scratch, "store")
    ontocrawl(
        "ingest", dataset / "pages.warc.gz", "--ontology", dataset.parent / "domains/recipe.ttl", "--store", store
    )
    print(
        "recipe_pages",
        wrong := len(foodless & {page_key(row["page"]) for row in export("records", store)}),
        file=sys.stderr,
    )
    texts = {page_key(row["page"]): row["text"] or "" for row in export("text", store)}
score = mean(
    overlap(words(page["text"]), words(texts.get(page_key(page["page"]), ""))) for page in truth if page["text"]
)
print(json.dumps({"text_f1": round(score, 3), "recipe_pages": wrong, "pages": len(truth)}))
