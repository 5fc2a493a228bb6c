"""Rebuild the tables in ontologies/wordnet from WordNet 3.0: `python scripts/build_wordnet.py [FOLDER]`.

FOLDER holds WordNet's database files; Debian's wordnet-base puts them in /usr/share/wordnet.
nltk's reader costs seconds and 110 MB in every process, so the product reads these tables instead.
Their format is described in ontologies/wordnet/README.md.
"""

import gzip
import re
import shutil
import sys
import tempfile
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import nltk
import Stemmer
from nltk.corpus.reader.wordnet import Synset, WordNetCorpusReader

TABLES = Path(__file__).parent.parent / "ontologies" / "wordnet"
LEXICOGRAPHER_FILES = 45
COMMONEST_WORDS = 9
COMMON_CLUE = 5


class Reader(WordNetCorpusReader):
    def map_wn(self, version: str = "wordnet") -> None:
        """Skip the mapping to nltk's own download of WordNet, which only its other languages need."""


def open_wordnet(source: Path, scratch: Path) -> Reader:
    """Read from a copy, because nltk refuses links and needs a `lexnames` file that Debian leaves out."""
    for file in source.iterdir():
        if file.is_file():
            shutil.copy(file, scratch)
    (scratch / "lexnames").write_text("".join(f"{n:02}\t{n}\t0\n" for n in range(LEXICOGRAPHER_FILES)))
    nltk.data.path.append(str(scratch))
    with warnings.catch_warnings(action="ignore"):
        return Reader(str(scratch), None)


def spelled(name: str) -> str:
    return name.replace("_", " ")


def read_counts(source: Path) -> dict[str, int]:
    """How often each sense key occurs in WordNet's tagged texts."""
    rows = (line.split() for line in (source / "cntlist.rev").read_text().splitlines())
    return {key: int(count) for key, _, count in rows}


def synset_rows(numbers: dict[Synset, int]) -> Iterator[list[str]]:
    def listed(synsets: Iterable[Synset]) -> str:
        return " ".join(map(str, sorted({numbers[synset] for synset in synsets if synset in numbers})))

    for synset in numbers:
        derived = [form for lemma in synset.lemmas() for form in lemma.derivationally_related_forms()]
        wholes = synset.part_holonyms() + synset.member_holonyms() + synset.substance_holonyms()
        parts = synset.part_meronyms() + synset.member_meronyms() + synset.substance_meronyms()
        topics = synset.topic_domains() + synset.in_topic_domains()
        yield [
            "|".join(map(spelled, synset.lemma_names())),
            listed(synset.hypernyms() + synset.instance_hypernyms()),
            listed(synset.hyponyms()),
            listed(synset.instance_hyponyms()),
            listed([*wholes, *parts, *topics, *(form.synset() for form in derived)]),
        ]


def lemma_rows(wordnet: Reader, numbers: dict[Synset, int], counts: dict[str, int]) -> Iterator[list[str]]:
    other_uses: dict[str, int] = defaultdict(int)
    for key, count in counts.items():
        name, sense = key.split("%")
        if not sense.startswith("1"):
            other_uses[name] += count
    for name in wordnet.all_lemma_names("n"):
        senses: dict[int, int] = defaultdict(int)
        for lemma in wordnet.lemmas(name, "n"):
            senses[numbers[lemma.synset()]] = counts.get(lemma.key(), 0)
        other_senses = sum(len(wordnet.lemmas(name, part)) for part in "var")
        listed = " ".join(f"{number}:{count}" if count else str(number) for number, count in senses.items())
        yield [spelled(name), listed, str(other_uses[name] + other_senses or "")]


def irregular_rows(source: Path) -> Iterator[list[str]]:
    for line in (source / "noun.exc").read_text().splitlines():
        yield [spelled(name) for name in line.split()]


def clue_rows(wordnet: Reader, numbers: dict[Synset, int]) -> Iterator[list[str]]:
    stemmer = Stemmer.Stemmer("english")
    words = [set(re.findall("[a-z]{3,}", synset.definition().lower())) for synset in numbers]
    uses = Counter(word for defining in words for word in defining)
    telling = {word for word, _ in uses.most_common()[COMMONEST_WORDS:] if wordnet.morphy(word)}
    for defining in words:
        yield [" ".join(sorted(set(stemmer.stemWords(defining & telling))))]


def common_clue_rows(clues: list[list[str]]) -> list[list[str]]:
    uses = Counter(stem for (row,) in clues for stem in row.split())
    return sorted([stem, str(count)] for stem, count in uses.items() if count >= COMMON_CLUE)


def write(name: str, rows: Iterable[list[str]]) -> None:
    text = "\n".join("\t".join(row) for row in rows)
    (TABLES / f"{name}.tsv.gz").write_bytes(gzip.compress(text.encode("ascii"), mtime=0))


def main(source: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        wordnet = open_wordnet(source, Path(scratch))
        numbers = {synset: number for number, synset in enumerate(wordnet.all_synsets("n"))}
        write("synsets", synset_rows(numbers))
        write("lemmas", sorted(lemma_rows(wordnet, numbers, read_counts(source))))
        clues = list(clue_rows(wordnet, numbers))
        write("clues", clues)
        write("common-clues", common_clue_rows(clues))
        write("irregular", sorted(irregular_rows(source)))


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "/usr/share/wordnet"))
