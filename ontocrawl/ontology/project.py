"""Where ontologies, queries, shapes and weights are found: among the bundled ones, or beside a user's ontology."""

from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

from ontocrawl.errors import OntologyError
from ontocrawl.paths import BUNDLED, ONTOLOGIES

VOCABULARY = "ontocrawl"
ONTOLOGY_FILE = "ontology.ttl"
"""What `init` calls a project's ontology."""
_EARLIER_FILES = ONTOLOGIES / "project" / "earlier-files.txt"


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
        """The bundled files that stand, then the project's own."""
        paths = self._files(ONTOLOGIES / "weights", ".ttl").values()
        return sorted(paths, key=lambda path: not path.is_relative_to(ONTOLOGIES))

    def _files(self, bundled: Path, suffix: str) -> dict[str, Path]:
        found = _named(bundled, suffix)
        if self.folder and (own := _named(self.folder / bundled.name, suffix)):
            earlier = _text(_EARLIER_FILES).split()
            found |= {name: path for name, path in own.items() if f"{crc32(_text(path).encode()):08x}" not in earlier}
        return dict(sorted(found.items()))


def _named(folder: Path, suffix: str) -> dict[str, Path]:
    paths = folder.rglob(f"[!.]*{suffix}")
    return {path.relative_to(folder).as_posix().removesuffix(suffix): path for path in paths}


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise OntologyError(f"Cannot read {path} as UTF-8 text: {error}.") from error
