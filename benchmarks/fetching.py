"""Time the fetcher alone, against a server in another process: `fetching.py`. Needs Linux's 127.0.0.0/8.

First its CPU per request, beside bare aiohttp's. Then 500 hosts that each take 200 ms to answer, under the
default delay, where politeness allows 500 requests a second.
"""

import asyncio
import multiprocessing
import time
from collections.abc import Awaitable, Callable
from multiprocessing.connection import Connection

import aiohttp

from ontocrawl.settings import Settings
from ontocrawl.web.fetcher import Fetcher
from ontocrawl.web.messages import Request

HOSTS = [f"127.1.{n // 250}.{n % 250 + 1}" for n in range(500)]
LATENCY = 0.2
PAGES_PER_HOST = 20
REQUESTS, AT_ONCE = 8000, 16
PAGE = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 50000\r\n\r\n" + b"x" * 50_000
RULES = b"HTTP/1.1 200 OK\r\nContent-Length: 32\r\n\r\nUser-agent: *\nDisallow: /private"


async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    while line := await reader.readline():
        await reader.readuntil(b"\r\n\r\n")
        if b"/slow" in line:
            await asyncio.sleep(LATENCY)
        writer.write(RULES if b"/robots.txt" in line else PAGE)


def serve(parent: Connection) -> None:
    async def listen() -> None:
        port = (await asyncio.start_server(answer, HOSTS[0], 0)).sockets[0].getsockname()[1]
        server = await asyncio.start_server(answer, HOSTS[1:], port)
        parent.send(port)
        await server.serve_forever()

    asyncio.run(listen())


async def cpu_ms(get: Callable[[str], Awaitable[object]], home: str) -> float:
    async def share(first: int) -> None:
        for number in range(first, REQUESTS, AT_ONCE):
            await get(f"{home}page/{number}")

    started = time.process_time()
    await asyncio.gather(*map(share, range(AT_ONCE)))
    return 1000 * (time.process_time() - started) / REQUESTS


async def measure_cpu(home: str) -> None:
    async with aiohttp.ClientSession() as session, Fetcher(Settings(delay=0, per_host=AT_ONCE), [home]) as fetcher:

        async def bare(url: str) -> bytes:
            async with session.get(url) as reply:
                return await reply.read()

        ours, theirs = await cpu_ms(lambda url: fetcher.fetch(Request(url)), home), await cpu_ms(bare, home)
    print(f"CPU per request: {ours:.3f} ms (bare aiohttp: {theirs:.3f} ms)")


async def measure_politeness(homes: list[str]) -> None:
    async with Fetcher(Settings(), homes) as fetcher:

        async def visit(home: str) -> int:
            return sum([(await fetcher.fetch(Request(f"{home}slow/{n}"))).status == 200 for n in range(PAGES_PER_HOST)])

        started = time.perf_counter()
        pages = sum(await asyncio.gather(*map(visit, homes)))
        seconds = time.perf_counter() - started
    least = PAGES_PER_HOST * Settings.delay + LATENCY  # robots.txt takes each host's first turn.
    print(f"{pages} pages from {len(homes)} hosts in {seconds:.1f} s: {least / seconds:.0%} of what politeness allows")


def main() -> None:
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.Process(target=serve, args=(theirs,), daemon=True).start()
    port = ours.recv()
    homes = [f"http://{host}:{port}/" for host in HOSTS]
    asyncio.run(measure_cpu(homes[0]))
    asyncio.run(measure_politeness(homes))


if __name__ == "__main__":
    main()
