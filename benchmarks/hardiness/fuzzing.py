"""Fuzzes the readers with bounds checking on: no crash, hang, wrong value or quadratic time.

python -m benchmarks hardiness.fuzzing [TARGET...] [--seconds 60] [--cases N] [--first N] [--seed 0]

A case depends only on its target, seed and number, so `--first N --cases 1` runs one again.
"""

import argparse
import contextlib
import faulthandler
import itertools
import logging
import os
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from random import Random

import numpy as np

import wikisense
from benchmarks.hardiness.fuzz import dumps, notes, stored, templates, users_files

HANG_SECONDS, SLOW_SECONDS = 300, 0.4

Target = Callable[[Random, Path], None]
TARGETS: dict[str, Target] = {
    "wikitext": dumps.wikitext,
    "xml": dumps.xml,
    "sql": dumps.tables,
    "templates": templates.templates,
    "notes": notes.notes,
    "add-links": notes.add_links,
    "files": users_files.files,
    "rich-files": users_files.rich_files,
    "documents": users_files.documents,
    "metadata": stored.metadata,
    "packs": stored.packs,
    "wikitext-repeats": dumps.wikitext_repeats,
    "xml-repeats": dumps.xml_repeats,
    "sql-repeats": dumps.table_repeats,
    "templates-repeats": templates.template_repeats,
    "notes-repeats": notes.note_repeats,
    "files-repeats": users_files.file_repeats,
    "documents-repeats": users_files.document_repeats,
}


def timed(target: Target, key: str, folder: Path) -> tuple[float, bool]:
    """The CPU seconds of one case, and whether it was refused."""
    faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
    started, refused = time.process_time(), True
    with contextlib.suppress(wikisense.WikisenseError):
        target(Random(key), folder)
        refused = False
    return time.process_time() - started, refused


def fuzz(name: str, arguments: argparse.Namespace, folder: Path) -> int:
    target, seconds, refusals, faults = TARGETS[name], [], 0, 0
    numbers, spent = itertools.islice(itertools.count(arguments.first), arguments.cases), 0.0
    for number in numbers:
        key, started = f"{name} {arguments.seed} {number}", time.process_time()
        try:
            took, refused = timed(target, key, folder)
            # The first run may have compiled a kernel.
            took = timed(target, key, folder)[0] if took > SLOW_SECONDS else took
            assert took < arguments.slow, f"it took {took:.1f} s"
            seconds.append(took)
            refusals += refused
        except Exception:
            faults += 1
            print(f"{name}, case {number}: {traceback.format_exc(-2)[-600:]}", flush=True)
        # The first case sets the target up, which may take seconds.
        spent += (time.process_time() - started) * (number > arguments.first)
        if spent > arguments.seconds or faults == 10:
            break
    print(
        f"{name:18}{len(seconds) + faults:10,} cases {refusals:9,} refused {faults:3} faults "
        f"{spent:5.0f} CPU s, slowest {np.max(seconds, initial=0):.2f} s",
        flush=True,
    )
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=float, default=60, help="of CPU time for each target")
    parser.add_argument("--slow", type=float, default=2, help="a case's most CPU seconds")
    parser.add_argument("--cases", type=int)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
    faulthandler.enable()
    logging.disable()
    with tempfile.TemporaryDirectory() as folder:
        faults = [fuzz(name, arguments, Path(folder)) for name in arguments.targets or TARGETS]
    sys.exit(any(faults))


if __name__ == "__main__":
    main()
