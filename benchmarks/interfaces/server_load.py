"""Links news texts through a server with many clients, and in one process. Linux only.

Usage: python -m benchmarks interfaces.server_load KB [--seconds 60] [--clients 32] [--workers N]
"""

import argparse
import asyncio
import itertools
import json
import re
import statistics
import subprocess
import time
from collections.abc import Iterator
from urllib.parse import urlsplit

import psutil

import wikisense
from benchmarks.timing import WIKISENSE, data_folder
from wikisense.linking.evaluation.datasets import read_labelled

_HEALTH = b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n"
_SLOW_CHARACTERS = 3_000_000


def link_request(text: str) -> bytes:
    body = json.dumps({"text": text}).encode()
    head = b"POST /v1/link HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    return head + b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


async def client(
    port: int, requests: Iterator[bytes], pause: float = 0
) -> list[tuple[bool, float]]:
    """Whether each request succeeded, and its time. Bare sockets: it shares the server's cores."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=1 << 20)
    outcomes = []
    for request in requests:
        started = time.perf_counter()
        writer.write(request)
        head = await reader.readuntil(b"\r\n\r\n")
        await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        outcomes.append((head.startswith(b"HTTP/1.1 200"), time.perf_counter() - started))
        if pause:
            await asyncio.sleep(pause)
    writer.close()
    return outcomes


def repeated(items: list, seconds: float) -> Iterator:
    deadline = time.perf_counter() + seconds
    return itertools.takewhile(lambda _: time.perf_counter() < deadline, itertools.cycle(items))


def cpu_seconds(processes: list[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def own_megabytes(processes: list[psutil.Process]) -> float:
    """Without the mapped knowledge base and libraries, which the processes share."""
    return sum(m.rss - m.shared for m in (p.memory_info() for p in processes)) / 2**20


def in_process(kb: str, texts: list[str], seconds: float) -> tuple[float, float]:
    """Texts a second, and CPU seconds a text: `wiki.link` in a loop, with no JSON."""
    wiki = wikisense.open(kb)
    wiki.link_many(texts)
    started, cpu = time.perf_counter(), time.process_time()
    count = sum(wiki.link(text) is not None for text in repeated(texts, seconds))
    return count / (time.perf_counter() - started), (time.process_time() - cpu) / count


async def load(
    port: int, server: psutil.Process, texts: list[str], options: argparse.Namespace
) -> None:
    processes, requests = [server, *server.children()], list(map(link_request, texts))
    await client(port, iter(requests * len(processes)))
    own_rate, own_cpu = in_process(options.kb, texts, options.seconds / 6)

    started, cpu, front_cpu = time.perf_counter(), cpu_seconds(processes), cpu_seconds([server])
    stream = repeated(requests, options.seconds)
    clients = asyncio.gather(*(client(port, stream) for _ in range(options.clients)))
    memory = []
    for _ in range(6):
        await asyncio.sleep(options.seconds / 6)
        memory.append(own_megabytes(processes))
    successes, seconds = zip(*itertools.chain(*await clients), strict=True)
    rate = len(seconds) / (time.perf_counter() - started)
    cpu = (cpu_seconds(processes) - cpu) / len(seconds)
    front_cpu = (cpu_seconds([server]) - front_cpu) / len(seconds)
    percentiles = statistics.quantiles(seconds, n=100)

    print(f"{len(texts)} texts of {statistics.mean(map(len, texts)):,.0f} characters on average")
    print(f"{'':24}{'texts/s':>9}{'CPU ms a text':>15}")
    print(f"{'in process, one thread':24}{own_rate:9.0f}{1000 * own_cpu:15.2f}")
    print(f"{f'server, {len(processes) - 1} workers':24}{rate:9.0f}{1000 * cpu:15.2f}")
    print(f"{'share of in process':24}{rate / own_rate:9.0%}{own_cpu / cpu:15.0%}")
    print(f"of the server's CPU, HTTP takes {1000 * front_cpu:.2f} ms")
    print(
        f"{len(seconds):,} requests by {options.clients} clients, {successes.count(False)} errors"
    )
    print(f"latency: median {1000 * percentiles[49]:.0f} ms, 99% {1000 * percentiles[98]:.0f} ms")
    print("memory over the run, MB:", *(f"{megabytes:.0f}" for megabytes in memory))
    await health_while_busy(port, " ".join(texts), len(processes) - 1)


async def health_while_busy(port: int, text: str, workers: int) -> None:
    request = link_request((text * (_SLOW_CHARACTERS // len(text) + 1))[:_SLOW_CHARACTERS])
    slow = asyncio.gather(*(client(port, iter([request])) for _ in range(workers)))
    checks = await client(port, iter(lambda: None if slow.done() else _HEALTH, None), pause=0.02)
    longest = max(seconds for ((_, seconds),) in await slow)
    assert all(is_ok for is_ok, _ in checks)
    worst = 1000 * max(seconds for _, seconds in checks)
    print(
        f"health check while every worker is on a {longest:.1f} s request: at most {worst:.0f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb")
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--workers")
    options = parser.parse_args()
    texts = [text.text for text in read_labelled(data_folder() / "eval/entity-linking/news-fair")]
    command = [*WIKISENSE, "serve", "--kb", options.kb, "--port", "0"]
    command += ["--workers", options.workers] if options.workers else []
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = urlsplit(server.stdout.readline().split()[-1]).port
            print(f"ready after {time.perf_counter() - started:.1f} s")
            asyncio.run(load(port, psutil.Process(server.pid), texts, options))
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
