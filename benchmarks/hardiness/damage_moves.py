"""Damages what `pull` and `upgrade` read: each gives the right result, or an error and no change.

python -m benchmarks hardiness.damage_moves [--trials 200] [--seed 0]

The knowledge bases and the index of format 1 are those that the tests keep.
"""

import argparse
import faulthandler
import logging
import os
import shutil
import sys
import tarfile
import tempfile
import traceback
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import NamedTuple

import wikisense
from benchmarks.hardiness.damage import KINDS, TEXT, damaged
from wikisense.sample import SAMPLE_DUMP

FIXTURES = Path(__file__).parents[2] / "tests/migrations/fixtures"
OLD_WIKIS = FIXTURES / "knowledge-bases-format-1.tar.xz"
OLD_INDEX = FIXTURES / "index-format-1.tar.xz"


class Move(NamedTuple):
    """`run` brings a copy of `source` into use, and gives some answers from it."""

    source: Path
    run: Callable[[Path], object]


def unpacked(archive: Path, folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    with tarfile.open(archive) as files:
        files.extractall(folder, filter="data")
    return folder


def data_of(folder: Path) -> dict[Path, bytes]:
    """The arrays and JSON files, but for those of unfinished work."""
    paths = (
        path for path in sorted(folder.rglob("*")) if "work" not in path.relative_to(folder).parts
    )
    return {path: path.read_bytes() for path in paths if path.suffix in (".npy", ".json", ".zst")}


def moves(scratch: Path) -> dict[str, Move]:
    sample = wikisense.build(SAMPLE_DUMP, scratch / "sample")
    # The old index names a knowledge base that is gone, so it takes the default one.
    os.environ["WIKISENSE_KB"] = str(scratch / "sample")
    (scratch / "pack").mkdir()
    sample.pack(scratch / "pack/kb.tar.zst")

    def pull(folder: Path) -> object:
        return wikisense.pull(folder / "kb.tar.zst", folder / "kb").link(TEXT)

    def upgrade(folder: Path) -> object:
        wikisense.upgrade(folder)
        return wikisense.open(folder).link(TEXT)

    def upgrade_index(folder: Path) -> object:
        wikisense.upgrade(folder)
        with sample.open_index(folder) as index:
            return len(index), [hit.to_dict() for hit in index.search("cat piano jaguar")]

    old = unpacked(OLD_WIKIS, scratch / "old")
    return {
        "pull": Move(scratch / "pack", pull),
        "upgrade": Move(old / "whole", upgrade),
        "upgrade-linking": Move(old / "linking-only", upgrade),
        "upgrade-index": Move(unpacked(OLD_INDEX, scratch / "index") / "index", upgrade_index),
    }


def outcome(move: Move, folder: Path, right: object) -> str:
    before = data_of(folder)
    try:
        return "right" if move.run(folder) == right else "WRONG"
    except wikisense.WikisenseError:
        return "errors" if data_of(folder) == before else "CHANGED"
    except Exception:
        traceback.print_exc(-2)
        return "CRASHED"


def trials(move: Move, count: int, chance: Random, folder: Path) -> Counter[str]:
    def copy() -> Path:
        shutil.rmtree(folder, ignore_errors=True)
        return shutil.copytree(move.source, folder)

    right, counts = move.run(copy()), Counter[str]()
    for _ in range(count):
        files = list(data_of(copy()))
        path, kind = chance.choice(files), chance.choice(KINDS)
        if (new := damaged(kind, path.read_bytes(), files, chance)) is None:
            path.unlink()
        else:
            path.write_bytes(new)
        counts[result := outcome(move, folder, right)] += 1
        if result.isupper():
            print(f"{result}: {kind} {path.relative_to(folder)}", flush=True)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=200, help="for each of the four moves")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    faulthandler.enable()
    logging.disable()
    chance, faults = Random(arguments.seed), 0
    with tempfile.TemporaryDirectory() as name:
        for title, move in moves(Path(name)).items():
            counts = trials(move, arguments.trials, chance, Path(name, "copy"))
            faults += (own := sum(n for result, n in counts.items() if result.isupper()))
            print(f"{title:16}{counts['errors']} errors, {counts['right']} right, {own} faults")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
