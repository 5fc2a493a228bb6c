"""Where ontologies, queries, shapes and weights are found: among the bundled ones, or beside a user's ontology."""

import logging
import re
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from zlib import crc32

from ontocrawl.errors import OntologyError
from ontocrawl.paths import BUNDLED, ONTOLOGIES

VOCABULARY = "ontocrawl"
ONTOLOGY_FILE = "ontology.ttl"
"""What `init` calls a project's ontology."""
_EARLIER_FILES = ONTOLOGIES / "project" / "earlier-files.txt"
_EARLIER_TERMS = ONTOLOGIES / "project" / "earlier-terms.txt"
_TERM = re.compile(r"(?:\boc:|/ontocrawl/ns#)(\w+)")
_log = logging.getLogger(__name__)


def bundled_names() -> list[str]:
    """The domains that --ontology accepts by name."""
    return sorted(path.stem for path in ONTOLOGIES.glob("*.ttl") if path.stem != VOCABULARY)


def bundled_file(name: str) -> Path:
    """The file of a bundled ontology, or of the vocabulary."""
    return ONTOLOGIES / f"{name}.ttl"


def vocabulary_files() -> dict[str, list[Path]]:
    """The files of the `oc:` vocabulary, by part. Projects import only the core, so that Protégé shows little else."""
    parts = {part: sorted((ONTOLOGIES / "vocabulary" / part).glob("*.ttl")) for part in ("evidence", "settings")}
    return {"core": [bundled_file(VOCABULARY)], **parts}


@dataclass(frozen=True)
class Project:
    """The folder of a user's ontology. Its queries/, shapes/ and weights/ override the bundled files by name."""

    folder: Path | None = None

    @classmethod
    def of(cls, source: str) -> "Project":
        """The project of a Domain's source."""
        return cls() if source in bundled_names() else cls(Path(source).parent)

    def queries(self) -> dict[str, str]:
        return {name: _text(path) for name, path in self._files(BUNDLED / "queries", ".rq").items()}

    def shapes(self) -> dict[str, str]:
        return {name: _text(path) for name, path in self._files(BUNDLED / "shapes", ".ttl").items()}

    def weights(self) -> list[Path]:
        """The bundled files that are not overridden, then the project's own."""
        paths = self._files(ONTOLOGIES / "weights", ".ttl").values()
        return sorted(paths, key=lambda path: not path.is_relative_to(ONTOLOGIES))

    def _files(self, bundled: Path, suffix: str) -> dict[str, Path]:
        found = _named(bundled, suffix)
        if self.folder and (own := _named(self.folder / bundled.name, suffix)):
            earlier = _text(_EARLIER_FILES).split()  # An unedited copy from an earlier release overrides nothing.
            edited = {name: path for name, path in own.items() if f"{crc32(_text(path).encode()):08x}" not in earlier}
            found |= {name: path for name, path in edited.items() if _is_usable(path, found.get(name))}
        return dict(sorted(found.items()))


def _is_usable(path: Path, bundled: Path | None) -> bool:
    """False for a copy of a bundled file that names terms which are gone. Any file that names some gets a warning."""
    gone = sorted(_retired_terms().intersection(_TERM.findall(re.sub(r"(?m)^\s*#.*", "", _text(path)))))
    if gone:
        names = ", ".join(f"oc:{name}" for name in gone[:3]) + (f" and {len(gone) - 3} more" if gone[3:] else "")
        step = f"It is ignored. Make your changes again in a copy of {bundled}" if bundled else "Take them out of it"
        _log.warning(
            "%s names %s, which this release no longer has. %s, then run `ontocrawl reload`.", path, names, step
        )
    return not (gone and bundled)


@cache
def _retired_terms() -> set[str]:
    current = (_TERM.findall(_text(path)) for path in chain.from_iterable(vocabulary_files().values()))
    return set(_text(_EARLIER_TERMS).split()).difference(*current)


def _named(folder: Path, suffix: str) -> dict[str, Path]:
    paths = folder.rglob(f"[!.]*{suffix}")
    return {path.relative_to(folder).as_posix().removesuffix(suffix): path for path in paths}


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise OntologyError(f"Cannot read {path} as UTF-8 text: {error}.") from error
