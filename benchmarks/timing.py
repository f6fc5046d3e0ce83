"""Shared by the benchmarks: rivals take turns, and each keeps its best round. Linux only."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

WIKISENSE = [sys.executable, "-m", "wikisense"]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # the largest process's peak

    def __str__(self) -> str:
        return f"{self.seconds:7.2f} s {self.cpu_seconds:7.2f} CPU s {self.megabytes:6.0f} MB"


def data_folder() -> Path:
    return Path(os.environ.get("WIKISENSE_DATA") or sys.exit("Set WIKISENSE_DATA."))


def cost_of(*commands: Sequence[object], cores: int | None = None) -> Cost:
    """Run whole processes one after another, held to this many cores."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    started, cpu_seconds, peak = time.perf_counter(), 0.0, 0
    for command in commands:
        with subprocess.Popen(
            list(map(str, command)),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        ) as process:
            messages = process.stderr.read()
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{command} failed:\n{messages.decode()[-2000:]}")
        cpu_seconds, peak = (
            cpu_seconds + usage.ru_utime + usage.ru_stime,
            max(peak, usage.ru_maxrss),
        )
    return Cost(time.perf_counter() - started, cpu_seconds, peak / 1024)


def seconds_of(function: Callable[[], object]) -> float:
    started = time.perf_counter()
    function()
    return time.perf_counter() - started


def best_of(rounds: int, rivals: dict[str, Callable[[], Cost | float]]) -> dict[str, Cost | float]:
    results = [{name: run() for name, run in rivals.items()} for _ in range(rounds)]
    return {name: min(result[name] for result in results) for name in rivals}
