"""Compiling ahead of time: the list of signatures, and the command `warm`."""

import importlib
import inspect
import json
import os
import pkgutil
import shutil
import subprocess
import sys

import pytest

import wikisense
from wikisense._core.jit import ahead
from wikisense._core.jit.kernel import KERNELS
from wikisense._core.jit.names import name_of

HOW = "Run the kernel's tests, and then: python .ci/list_signatures.py"
KERNEL = """
from wikisense._core.jit.kernel import kernel
@kernel
def total(numbers):
    summed = 0.0
    for number in numbers:
        summed += number
    return summed
"""
USE = """
import logging, numpy, summing
logging.basicConfig(level="INFO")
print(summing.total(numpy.arange(5.0)))
"""
# The command, with a list of our own in place of the package's.
SITE = """
import pathlib, wikisense._core.jit.ahead as ahead
ahead.LIST = pathlib.Path(__file__).with_name("signatures.txt")
"""


def test_every_kernel_is_listed_with_its_parameters():
    for module in pkgutil.walk_packages(wikisense.__path__, "wikisense."):
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)
    ours = [function for function in KERNELS if function.__module__.startswith("wikisense.")]
    defined = {(name_of(own), len(inspect.signature(own).parameters)) for own in ours}
    assert {(name, len(json.loads(types))) for name, types in ahead.listed()} == defined, HOW


@pytest.fixture
def python(tmp_path):
    (tmp_path / "summing.py").write_text(KERNEL)
    (tmp_path / "sitecustomize.py").write_text(SITE)
    (tmp_path / "signatures.txt").write_text('summing:total ["float64[:]"]')
    kept = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    path = os.pathsep.join([str(tmp_path), *sys.path])

    def python(cache, *arguments):
        own = kept | {"WIKISENSE_CACHE": str(cache), "PYTHONPATH": path}
        return subprocess.run([sys.executable, *arguments], env=own, capture_output=True, text=True)

    return python


def test_a_warmed_cache_serves_after_it_is_copied_and_names_no_one_processor(python, tmp_path):
    warmed = python(tmp_path / "cache", "-m", "wikisense", "warm", "--workers", "2")
    assert warmed.stdout.startswith("1 kernels are ready"), warmed.stderr
    (folder,) = (tmp_path / "cache").glob("kernels-*")
    assert folder.name.endswith(("-x86-64-v3", "-generic"))
    copy = shutil.copytree(tmp_path / "cache", tmp_path / "copy", copy_function=shutil.copyfile)
    before = {path: path.stat().st_mtime_ns for path in copy.rglob("*.nb?")}
    used = python(copy, "-c", USE)
    assert (used.stdout, used.stderr) == ("10.0\n", "")
    assert len(before) == 2
    assert {path: path.stat().st_mtime_ns for path in copy.rglob("*.nb?")} == before


def test_warm_names_a_cache_that_it_cannot_write(python, tmp_path):
    refused = python(tmp_path / "summing.py/cache", "-m", "wikisense", "warm")
    assert refused.returncode == 1
    assert "Set WIKISENSE_CACHE" in refused.stderr
    assert "Traceback" not in refused.stderr
