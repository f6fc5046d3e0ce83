"""`wikisense build` against wikipedia2vec's four build steps, on the 2013 crawl.

Usage: python -m benchmarks building.speed PATH_OF_WIKIPEDIA2VEC [--rounds N]
"""

import argparse
import bz2
import functools
import tempfile
from pathlib import Path

import wikisense
from benchmarks.timing import WIKISENSE, Cost, best_of, cost_of, data_folder

# Pages, links, categories, names, link probabilities, terms and ESA: all but the trained models.
UNTRAINED = ["--stages", "phrases,esa"]


def joined_crawl(path: Path) -> None:
    """wikipedia2vec takes one file."""
    shards = sorted(data_folder().glob("wiki/enwiki-2013-crawl/*.xml.bz2"))
    first, second = (bz2.decompress(shard.read_bytes()) for shard in shards)
    xml = first.rstrip().removesuffix(b"</mediawiki>") + second[second.index(b"<page>") :]
    path.write_bytes(bz2.compress(xml))


def theirs(program: str, dump: Path, workers: int) -> Cost:
    with tempfile.TemporaryDirectory() as scratch:
        db, words, graph, mentions = (Path(scratch, name) for name in "abcd")
        steps = [
            ["build-dump-db", dump, db],
            ["build-dictionary", db, words],
            ["build-link-graph", db, words, graph],
            ["build-mention-db", db, words, mentions],
        ]
        cost = cost_of(*([program, *step, "--pool-size", workers] for step in steps), cores=workers)
        assert mentions.stat().st_size > 100_000
    return cost


def ours(dump: Path, workers: int, options: list[str]) -> Cost:
    with tempfile.TemporaryDirectory() as kb:
        command = [*WIKISENSE, "build", dump, "--out", kb, "--partial", "--workers", workers]
        cost = cost_of([*command, *options], cores=workers)
        assert wikisense.open(kb).info().articles == 7407
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wikipedia2vec")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        joined_crawl(dump := Path(scratch, "crawl.xml.bz2"))
        rivals = {
            "wikipedia2vec, 2 workers": functools.partial(theirs, arguments.wikipedia2vec, dump, 2),
            "wikisense, 2 workers": functools.partial(ours, dump, 2, UNTRAINED),
            "wikisense, 1 worker": functools.partial(ours, dump, 1, UNTRAINED),
        }
        best = best_of(arguments.rounds, rivals)
        best["with all training, once"] = ours(dump, 2, [])
    for name, cost in best.items():
        print(f"{name:30}{cost}")
    rival, two, one, _ = (cost.seconds for cost in best.values())
    print(f"{rival / two:.1f}x wikipedia2vec; two workers are {one / two:.2f}x one")


if __name__ == "__main__":
    main()
