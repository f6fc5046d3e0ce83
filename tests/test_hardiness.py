"""Small runs of the scripts that fuzz the readers, damage stored files, and kill writers."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from wikisense.sample import SAMPLE_DUMP

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"
pytestmark = pytest.mark.skipif(not BENCHMARKS.is_dir(), reason="needs a clone")


def report(name, *arguments):
    # Bounds checking would compile every kernel again. Set it to 1 to have it here too.
    environment = {"NUMBA_BOUNDSCHECK": "0", **os.environ, "WIKISENSE_DATA": ""}
    command = [sys.executable, "-m", "benchmarks", f"hardiness.{name}", *map(str, arguments)]
    done = subprocess.run(
        command, capture_output=True, text=True, env=environment, cwd=BENCHMARKS.parent
    )
    assert done.returncode == 0, done.stdout + done.stderr[-2000:]
    return done.stdout


def test_fuzzed_input_is_read_or_refused():
    shown = report("fuzzing", "wikitext", "xml", "sql", "files", "--cases", 400, "--seconds", 999)
    assert len(re.findall(r" 400 cases .* 0 faults", shown)) == 4


def test_fuzzed_templates_notes_and_packs_are_read_or_refused():
    shown = report("fuzzing", "templates", "notes", "packs", "--cases", 15, "--seconds", 999)
    assert len(re.findall(r" 15 cases .* 0 faults", shown)) == 3


def test_damage_gives_an_error_or_the_right_answer(sample_kb):
    assert re.search(
        r"[1-9]\d* errors, 0 WRONG, 0 UNVERIFIED",
        report("damage", "--kb", sample_kb, "--trials", 12),
    )


@pytest.mark.usefixtures("sample_kb")  # so that the kernels are compiled
def test_a_killed_build_or_update_resumes_to_the_same_result():
    shown = report("kills", "build", "index", "--kills", 1, "--dump", SAMPLE_DUMP)
    assert shown.count(" 1 kills, 0 FAULTS") == 2
