"""How a crawl behaves when it is long or wide, on a generated web: `scale.py growth|politeness|commands`.

growth      one crawl of --pages pages that queues ten more for each: rate, memory, disk, and the time to resume
politeness  500 hosts that answer after 200 ms, under the default delay: the share of the allowed rate that is reached
commands    the other commands on a crawled store, in CPU time as a share of the crawl's
"""

import argparse
import json
import resource
import subprocess
import tempfile
import time
from pathlib import Path

from common import ONTOCRAWL, ontocrawl
from genweb import GeneratedWeb

ENDLESS = 10**9 + 7
Figures = dict[str, float]


def growth(store: Path, pages: int, strategy: str, hosts: int) -> Figures:
    web = GeneratedWeb(pages=ENDLESS, hosts=hosts, fanout=11)
    run = ["run", web.url(0), "--store", store, "--delay", 0, "--strategy", strategy]
    memory = peak_memory(*run, "--max-pages", pages)
    tenth, times = pages // 10, list(web.times)
    first, last = tenth / (times[2 * tenth] - times[tenth]), tenth / (times[-1] - times[-1 - tenth])
    queued = int(ontocrawl("query", "SELECT ?n { ?run oc:queued ?n }", "--store", store, "--format", "csv").split()[-1])
    figures = {
        "queued": queued,
        "pages_per_s_after_a_tenth": first,
        "pages_per_s_at_the_end": last,
        "rate_kept": last / first,
        "peak_memory_mb": memory / 2**20,
        "archive_kb_per_page": size(store / "archive") / pages / 1000,
        "graph_kb_per_page": (size(store) - size(store / "archive")) / pages / 1000,
    }
    figures["resume_s"] = until_first_request(web, 2000, *run)
    figures["resume_after_kill_s"] = until_first_request(web, 1, *run)
    return figures


def politeness(store: Path, pages: int, strategy: str, hosts: int) -> Figures:
    web = GeneratedWeb(pages=ENDLESS, hosts=hosts, latency=0.2)
    seeds = [web.url(number) for number in range(hosts)]
    ontocrawl("run", *seeds, "--store", store, "--max-pages", pages, "--strategy", strategy)
    rate = (len(web.times) - hosts) / (web.times[-1] - web.times[0])  # Each host's first page waits for nothing.
    return {"pages_per_s": rate, "share_of_allowed": rate / hosts}


def commands(store: Path, pages: int, strategy: str, hosts: int) -> Figures:
    web = GeneratedWeb(pages=pages, hosts=hosts)
    crawl = cpu("run", web.url(0), "--store", store, "--delay", 0, "--max-pages", pages, "--strategy", strategy)
    others = {
        "ingest": cpu("ingest", store / "archive", "--store", store.with_name("ingested")),
        **{name: cpu(*name.split(), "--store", store) for name in ("reload", "learn", "validate", "run")},
        **{f"export {what}": cpu("export", what, "--store", store) for what in ("pages", "forms", "records", "graph")},
    }
    return {"crawl_cpu_s": crawl} | {name: seconds / crawl for name, seconds in others.items()}


def start(*arguments: object) -> subprocess.Popen[bytes]:
    return subprocess.Popen([*ONTOCRAWL, *map(str, arguments)], stdout=subprocess.DEVNULL)


def peak_memory(*arguments: object) -> int:
    """The most resident memory that the command and its workers held together, sampled each second."""
    peak = 0
    with start(*arguments) as process:
        while process.poll() is None:
            workers = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
            held = (Path(f"/proc/{pid}/statm") for pid in (process.pid, *workers))
            peak = max(peak, sum(int(path.read_text().split()[1]) for path in held if path.exists()))
            time.sleep(1)
    if process.returncode:
        raise SystemExit("the crawl failed")
    return peak * resource.getpagesize()


def until_first_request(web: GeneratedWeb, pages: int, *arguments: object) -> float:
    """Seconds from starting the command to its first request. It is killed once it has made `pages` of them."""
    web.times.clear()
    started = time.monotonic()
    with start(*arguments, "--max-pages", 10**6) as process:
        while len(web.times) < pages and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    time.sleep(1)
    return web.times[0] - started


def cpu(*arguments: object) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    ontocrawl(*arguments)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def size(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def main() -> None:
    trials = {
        "growth": (growth, 100_000, 50),
        "politeness": (politeness, 10_000, 500),
        "commands": (commands, 5000, 50),
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("trial", choices=trials)
    parser.add_argument("--pages", type=int)
    parser.add_argument("--hosts", type=int)
    parser.add_argument("--strategy", default="focused")
    args = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    trial, pages, hosts = trials[args.trial]
    with tempfile.TemporaryDirectory() as scratch:
        figures = trial(Path(scratch, "store"), args.pages or pages, args.strategy, args.hosts or hosts)
    print(json.dumps({name: round(value, 2) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
