"""Break the product in many ways, and check that nothing is lost: `faults.py [--kills N] [--seed N] [FAULT...]`.

After each fault the same command is run again, and the graph must equal that of an undisturbed run. Linux only.
"""

import argparse
import json
import os
import random
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from common import ONTOCRAWL, ontocrawl
from genweb import GeneratedWeb

HOSTS = 4
KILLS_FOR_A_STORE = 4
OF_THE_RUN = re.compile(r"urn:ontocrawl:run:|XMLSchema#dateTime>")
ISOLATED = ["unshare", "--mount", "--map-root-user"]


def facts(store: Path) -> set[str]:
    lines = ontocrawl("export", "graph", "--store", store, "--format", "nquads").split("\n")
    return {line for line in lines if not OF_THE_RUN.search(line) and "ontologyGraph" not in line}


def start(*arguments: object) -> subprocess.Popen[str]:
    command = [*ONTOCRAWL, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def require(condition: object, complaint: str) -> None:
    if not condition:
        sys.exit(f"FAILED: {complaint}")


class Trial:
    def __init__(self, scratch: Path, pages: int, kills: int, seed: int) -> None:
        self._scratch, self._kills, self._chance = scratch, kills, random.Random(seed)
        self._web = GeneratedWeb(pages, HOSTS, latency=0.005)
        self._run = ["run", self._web.url(0), "--delay", 0, "--max-pages", 2 * pages]
        self._clean = self._new_store()
        self._run_seconds = self._timed(*self._run, "--store", self._clean)
        self._expected = facts(self._clean)

    def killed_run(self) -> None:
        for kills in self._rounds():
            store = self._new_store()
            self._web.hits.clear()
            self._kill(kills, self._run_seconds, *self._run, "--store", store)
            self._finish(store, *self._run)
            repeats = self._web.hits.total() - self._web.pages
            require(repeats <= kills * HOSTS, f"{repeats} pages were fetched again after {kills} kills")

    def killed_ingest(self) -> None:
        ingest = ["ingest", self._clean / "archive"]
        seconds = self._timed(*ingest, "--store", self._new_store())
        for kills in self._rounds():
            store = self._new_store()
            self._kill(kills, seconds, *ingest, "--store", store)
            self._finish(store, *ingest)

    def killed_reload(self) -> None:
        store = self._copy()
        seconds = self._timed("reload", "--store", store)
        for _ in range(sum(self._rounds())):
            self._kill(1, seconds, "reload", "--store", store)
            self._compare(store)
        self._finish(store, "reload")

    def killed_upgrade(self) -> None:
        """The store is marked as one of the first format, and a command that only reads is killed."""
        for kills in self._rounds():
            store = self._copy()
            manifest = json.loads((store / "ontocrawl.json").read_bytes())
            kept = {name: manifest[name] for name in ("generation", "checkpoint", "written")}
            (store / "ontocrawl.json").write_text(json.dumps(kept | {"format": 1}))
            self._kill(kills, self._run_seconds / 2, "status", "--store", store)
            self._compare(store)

    def killed_refresh(self) -> None:
        for kills in self._rounds():
            store = self._copy()
            self._kill(kills, self._run_seconds, *self._run, "--refresh", 0, "--store", store)
            self._finish(store, *self._run, "--refresh", 0)

    def dead_worker(self) -> None:
        store = self._new_store()
        with self._under_way(store) as crawl:
            workers = Path(f"/proc/{crawl.pid}/task/{crawl.pid}/children").read_text().split()
            require(workers, "the crawl has no workers")
            for worker in workers:
                os.kill(int(worker), signal.SIGKILL)
            errors = crawl.communicate()[1]
        require(crawl.returncode == 0, errors)
        self._compare(store)

    def second_run(self) -> None:
        store = self._new_store()
        with self._under_way(store) as first:
            first.send_signal(signal.SIGSTOP)
            second = start(*self._run, "--store", store)
            errors = second.communicate()[1]
            first.send_signal(signal.SIGCONT)
            require(second.returncode == 1 and f"process {first.pid}" in errors, errors)
            first.communicate()
        self._compare(store)

    def torn_archive(self) -> None:
        store = self._copy()
        last = max((store / "archive").iterdir())
        os.truncate(last, last.stat().st_size - self._chance.randrange(1, 5000))
        ontocrawl("reload", "--store", store)
        self._finish(store, *self._run)

    def full_disk(self) -> None:
        """The store starts on a small file system of its own, and is then moved to one with room."""
        for kilobytes in (self._chance.randrange(100, 800), self._chance.randrange(1200, 1800)):
            small, store = self._scratch / "small", self._new_store()
            small.mkdir(exist_ok=True)
            run = shlex.join([*ONTOCRAWL, *map(str, self._run), "--store", f"{small}/store"])
            script = f"mount -t tmpfs -o size={kilobytes}k none {small} && {run}; cp -r {small}/store {store}"
            errors = subprocess.run([*ISOLATED, "sh", "-c", script], capture_output=True, text=True).stderr
            require("No space left" in errors and "Traceback" not in errors, f"with {kilobytes} kB: {errors}")
            self._finish(store, *self._run)

    def _rounds(self) -> list[int]:
        """A third of the kills, in groups that each hit one store."""
        whole, rest = divmod(-(-self._kills // 3), KILLS_FOR_A_STORE)
        return [KILLS_FOR_A_STORE] * whole + [rest] * bool(rest)

    def _kill(self, times: int, seconds: float, *arguments: object) -> None:
        while times:
            with start(*arguments) as process:
                try:
                    errors = process.communicate(timeout=self._chance.uniform(0.1, 1) * seconds)[1]
                except subprocess.TimeoutExpired:
                    process.kill()
                    times -= 1
                else:  # It had little left to do, so that was no kill. Aim earlier.
                    require(process.returncode == 0, errors)
                    seconds *= 0.7

    def _under_way(self, store: Path) -> subprocess.Popen[str]:
        self._web.hits.clear()
        crawl = start(*self._run, "--store", store)
        while len(self._web.hits) < self._web.pages // 4 and crawl.poll() is None:
            time.sleep(0.005)
        return crawl

    def _finish(self, store: Path, *arguments: object) -> None:
        ontocrawl(*arguments, "--store", store)
        self._compare(store)

    def _compare(self, store: Path) -> None:
        found = facts(store)
        lost, extra = sorted(self._expected - found), sorted(found - self._expected)
        require(found == self._expected, f"{len(lost)} facts lost, {len(extra)} extra: {lost[:5]} {extra[:5]}")

    def _new_store(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._scratch), "store")

    def _copy(self) -> Path:
        return shutil.copytree(self._clean, self._new_store())

    @staticmethod
    def _timed(*arguments: object) -> float:
        started = time.monotonic()
        ontocrawl(*arguments)
        return time.monotonic() - started


FAULTS: dict[str, Callable[[Trial], None]] = {name: fault for name, fault in vars(Trial).items() if name[0] != "_"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faults", nargs="*", metavar="FAULT", help=f"any of {', '.join(FAULTS)}; by default, all")
    parser.add_argument("--kills", type=int, default=100, help="a third of them for each command that is killed")
    parser.add_argument("--pages", type=int, default=400, help="the size of the web")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        trial = Trial(Path(scratch), args.pages, args.kills, args.seed)
        for name in args.faults or FAULTS:
            FAULTS[name](trial)
            print(json.dumps({name: "passed"}), flush=True)


if __name__ == "__main__":
    main()
