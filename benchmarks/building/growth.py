"""Time and memory of each stage, on generated dumps of one and ten times Linked's size.

Usage: python -m benchmarks building.growth [--times N...] [--memory SIZE] [--workers N]
       python -m benchmarks building.growth --dump FILE --out KB [--memory SIZE] [--workers N]

Linux only. With several workers two stages run at once, so a row is then the time up to that
stage's end. The build runs under a hard limit on its own memory, equal to its budget.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.building.generated_dump import write_dump
from benchmarks.timing import WIKISENSE
from wikisense.building.resources import Resources

# These give 270 MB of XML.
_ARTICLES, _ARTICLE_BYTES = 15_200, 16_700
_SECONDS_BETWEEN_LOOKS = 0.05


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    own_megabytes: float
    megabytes: float  # with the pages of mapped files

    def row(self, name: str, start: "Usage") -> str:
        seconds, cpu_seconds = self.seconds - start.seconds, self.cpu_seconds - start.cpu_seconds
        return f"{name:22}{seconds:8.1f}{cpu_seconds:8.1f}{self[2]:9.0f}{self[3]:9.0f}"

    def after(self, earlier: "Usage") -> "Usage":
        return Usage(*map(max, self, earlier))


def _usage(process: int, started: float) -> Usage:
    ticks = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[11:13]
    resident, of_files = (
        int(pages) * resource.getpagesize() / 2**20
        for pages in Path(f"/proc/{process}/statm").read_text().split()[1:3]
    )
    cpu_seconds = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
    return Usage(time.perf_counter() - started, cpu_seconds, resident - of_files, resident)


def _finished_stages(out: Path) -> set[str]:
    try:
        return set(json.loads((out / "work/progress.json").read_bytes())["manifest"]["stages"])
    except FileNotFoundError:
        return set()


def rows_of_build(dump: Path, out: Path, memory: str, workers: int) -> Iterator[str]:
    command = [*WIKISENSE, "build", dump, "--out", out, "--memory", memory, "--workers", workers]
    budget, started = Resources.of(None, memory, None).memory, time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)),
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (budget, budget)),
    )
    start = stage = whole = nothing = Usage(0, 0, 0, 0)
    finished: set[str] = set()
    yield f"{'':22} seconds   CPU s   own MB  with files"
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        stage = _usage(process.pid, started).after(stage)
        whole = stage.after(whole)
        if newly := _finished_stages(out) - finished:
            yield stage.row(", ".join(sorted(newly)), start)
            start, stage, finished = stage, nothing, finished | newly
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    if ended[1]:
        sys.exit("The build failed.")
    yield whole._replace(megabytes=ended[2].ru_maxrss / 1024).row("all", nothing)
    size = sum(file.stat().st_size for file in out.rglob("*.npy"))
    yield f"{dump.stat().st_size / 1e6:,.0f} MB of XML gave {size / 1e6:,.0f} MB\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, nargs="+", default=[1, 10])
    parser.add_argument("--dump", type=Path)
    parser.add_argument("--out", type=Path)
    parser.add_argument("--memory", default="4GB")
    parser.add_argument("--workers", type=int, default=1)
    arguments = parser.parse_args()
    for times in [0] if arguments.dump else arguments.times:
        with tempfile.TemporaryDirectory() as scratch:
            dump, out = (
                arguments.dump or Path(scratch, "dump.xml"),
                arguments.out or Path(scratch, "kb"),
            )
            if times:
                write_dump(dump, times * _ARTICLES, _ARTICLE_BYTES)
            for row in rows_of_build(dump, out, arguments.memory, arguments.workers):
                print(row, flush=True)


if __name__ == "__main__":
    main()
