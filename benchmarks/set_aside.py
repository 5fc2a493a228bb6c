# /// script
# dependencies = ["warcio"]
# ///
"""Copy the third of a data set's sites that no weight is fitted on: `set_aside.py DATASET FOLDER`.

Any yardstick then takes FOLDER in place of DATASET.
"""

import argparse
import json
from pathlib import Path

from common import is_set_aside, read_pages, read_truth
from domains import write_warc


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    truth = [row for row in read_truth(args.dataset) if is_set_aside(row["site"])]
    urls = {row["page"] for row in truth}
    args.folder.mkdir(parents=True, exist_ok=True)
    (args.folder / "truth.jsonl").write_text("".join(json.dumps(row) + "\n" for row in truth), encoding="utf-8")
    write_warc(args.folder / "pages.warc.gz", [page for page in read_pages(args.dataset) if page[0] in urls], False)
    print(f"{len(truth)} pages of {len({row['site'] for row in truth})} sites")


if __name__ == "__main__":
    main()
