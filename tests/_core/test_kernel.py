"""The cache of compiled kernels."""

import os
import subprocess
import sys
from typing import NamedTuple

import numpy as np

from wikisense._core.jit.kernel import cached_kernel, kernel

CALLEE = """
from wikisense._core.jit.kernel import inner
STEP = {step}
@inner
def raised(number):
    return number {sign} STEP
"""
CALLER = """
from callee import raised
from wikisense._core.jit.kernel import kernel
@kernel
def entry(number):
    return raised(number)
"""
SCRIPT = "import logging; logging.basicConfig(level='INFO'); import caller; print(caller.entry(10))"


def result(folder, cache, step=1, sign="+"):
    """What the kernel returns in a new process, and whether it had to be compiled."""
    (folder / "callee.py").write_text(CALLEE.format(step=step, sign=sign))
    if not (folder / "caller.py").exists():
        (folder / "caller.py").write_text(CALLER)
    done = subprocess.run(
        [sys.executable, "-B", "-c", SCRIPT],
        cwd=folder,
        env=os.environ | {"WIKISENSE_CACHE": str(cache)},
        capture_output=True,
        text=True,
        check=True,
    )
    return int(done.stdout), "Compiling" in done.stderr


def test_a_kernel_is_compiled_once_and_again_when_a_callee_or_constant_changes(tmp_path):
    cache = tmp_path / "cache"
    assert result(tmp_path, cache) == (11, True)
    assert result(tmp_path, cache) == (11, False)
    assert result(tmp_path, cache, step=2) == (12, True)
    assert result(tmp_path, cache, sign="-") == (9, True)


TUPLE = """
from typing import NamedTuple
from wikisense._core.jit.kernel import kernel
class Pair(NamedTuple):
    {}: int
    {}: int
@kernel
def first(pair: Pair):
    return pair.a
def entry(number):
    return first(Pair(a=number, b=0))
"""


def test_a_kernel_is_compiled_again_when_its_arguments_fields_change(tmp_path):
    for fields in ("ab", "ba"):
        (tmp_path / "caller.py").write_text(TUPLE.format(*fields))
        assert result(tmp_path, tmp_path / "cache") == (10, True)


def test_a_damaged_cache_is_replaced(tmp_path):
    result(tmp_path, tmp_path / "cache")
    for path in (tmp_path / "cache").rglob("*.nb?"):
        path.write_bytes(path.read_bytes()[:20])
    assert result(tmp_path, tmp_path / "cache")[0] == 11
    assert result(tmp_path, tmp_path / "cache") == (11, False)


def test_kernels_run_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "file").touch()
    assert result(tmp_path, tmp_path / "file/cache") == (11, True)
    assert not list(tmp_path.rglob("*.nb?"))


class Weighted(NamedTuple):
    values: np.ndarray
    weights: np.ndarray


@kernel
def scaled_sum(items: Weighted, scale: float):
    total = 0.0
    for at in range(len(items.values)):
        total += items.values[at] * items.weights[at]
    return total * scale


def test_one_compilation_serves_writable_and_read_only_arrays_and_any_number():
    values, weights = np.array([1, 2], np.int32), np.array([0.5, 2.0])
    assert scaled_sum(Weighted(values, weights), 2) == 9
    assert scaled_sum(Weighted(values, np.frombuffer(weights.tobytes())), 0.5) == 2.25
    assert len(cached_kernel(scaled_sum.__wrapped__).signatures) == 1
    assert scaled_sum(Weighted(values + np.int64(2**40), weights), 1) == 2.5 * 2**40 + 4.5
    assert scaled_sum(Weighted(np.arange(4, dtype=np.int32)[1::2], weights), 1) == 6.5
    assert scaled_sum(Weighted(values, weights), 2) == 9
