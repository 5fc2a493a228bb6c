"""Paths as users write them."""

import os
from pathlib import Path


def user_path(written: str | Path) -> Path:
    """A leading `~` is the home folder, which neither Python nor a shell sees in `--store=~/books`."""
    return Path(os.path.expanduser(written))  # noqa: PTH111  # Path's own raises an error for a name such as ~old.
