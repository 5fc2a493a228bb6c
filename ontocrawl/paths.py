"""Where the bundled data is, and paths as users write them."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
"""Holds the data folders: inside the package in a wheel, beside it in a checkout."""
ONTOLOGIES = BUNDLED / "ontologies"


def user_path(written: str | Path) -> Path:
    """A leading `~` is the home folder, which neither Python nor a shell sees in `--store=~/books`."""
    return Path(os.path.expanduser(written))  # noqa: PTH111  # Path's own raises an error for a name such as ~old.
