"""Reading a store of any format. One from an earlier release is first rebuilt from its archive, as by `reload`."""

import asyncio
import logging
import os
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from ontocrawl.errors import StoreBusyError
from ontocrawl.pipeline.progress import Progress
from ontocrawl.settings import Settings
from ontocrawl.store.files.folder import StoreFolder
from ontocrawl.store.reader import StoreReader, read_store

_LOG_SECONDS = 3
_LOOK_SECONDS = 0.2
_log = logging.getLogger(__name__)


@contextmanager
def open_reader(folder: Path) -> Iterator[StoreReader]:
    """Like `read_store`. An upgrade logs its progress. If the folder is read-only, a temporary copy is upgraded."""
    layout = StoreFolder(folder)
    with ExitStack() as held:
        if layout.needs_upgrade():
            if not os.access(folder, os.W_OK):
                layout = _writable_copy(layout, Path(held.enter_context(TemporaryDirectory())))
            _upgrade_and_wait(layout)
        yield held.enter_context(read_store(layout.folder))


def _upgrade_and_wait(layout: StoreFolder) -> None:
    """On a thread of its own, since the caller's may be running an event loop."""
    progress = Progress(notify=_log.warning, activity="Upgrading")
    with ThreadPoolExecutor(1, "upgrade") as thread:
        job = thread.submit(asyncio.run, _upgrade(layout, progress))
        try:
            while wait([job], _LOG_SECONDS).not_done:
                _log.warning(progress.activity)
        finally:
            progress.stop_requested = True
        job.result()


async def _upgrade(layout: StoreFolder, progress: Progress) -> None:
    from ontocrawl.pipeline.replay import OntologyChoice, open_store

    while layout.needs_upgrade() and not progress.stop_requested:
        if writer := layout.writer():
            progress.activity = f"Waiting for {writer}, which is writing {layout.folder}"
            await asyncio.sleep(_LOOK_SECONDS)
            continue
        with suppress(StoreBusyError):
            async with open_store(layout.folder, OntologyChoice(), Settings(), progress, create=False):
                pass


def _writable_copy(layout: StoreFolder, place: Path) -> StoreFolder:
    _log.warning("%s is read-only, so a copy is upgraded, for this command alone.", layout.folder)
    copy = StoreFolder(place / "store")
    ignored = shutil.ignore_patterns(layout.archive.name, layout.snapshots.name)
    shutil.copytree(layout.folder, copy.folder, ignore=ignored, copy_function=shutil.copyfile)
    for each in copy.folder.glob("**/"):
        each.chmod(0o700)
    copy.archive.symlink_to(layout.archive.absolute())
    return copy
