"""`wikisense extract` against `wikiextractor --links --json`, from bz2, as whole processes.

Usage: python -m benchmarks export.speed PATH_OF_WIKIEXTRACTOR [--rounds N]
"""

import argparse
import bz2
import functools
import re
import tempfile
from pathlib import Path

from benchmarks.timing import WIKISENSE, Cost, best_of, cost_of, data_folder


def doubled_slice(path: Path) -> int:
    """Write the 2016 slice twice over, the copies under other titles. Returns the XML's size."""
    (source,) = data_folder().glob("wiki/enwiki-2016-a-slice/*.xml.bz2")
    xml = bz2.decompress(source.read_bytes()).rstrip().removesuffix(b"</mediawiki>")
    copies = re.sub(b"</title>", b" (copy)</title>", xml[xml.index(b"<page>") :])
    xml += re.sub(rb"(</ns>\s*<id>)", rb"\g<1>9000", copies) + b"</mediawiki>\n"
    path.write_bytes(bz2.compress(xml))
    return len(xml)


def extracted(command: list[object], out: str, cores: int) -> Cost:
    with tempfile.TemporaryDirectory() as scratch:
        cost = cost_of([*command, Path(scratch, out)], cores=cores)
        files = [
            p for p in Path(scratch).rglob("*") if p.is_file() and "licen" not in p.name.lower()
        ]
        articles = sum(path.read_bytes().count(b"\n") for path in files)
    assert articles >= 2990, f"{command} wrote {articles} articles"
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wikiextractor")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        dump = Path(scratch, "doubled.xml.bz2")
        print(f"{doubled_slice(dump) / 1e6:.0f} MB of XML")
        for workers in (1, 2):
            theirs = [
                arguments.wikiextractor,
                dump,
                "--links",
                "--json",
                "--processes",
                workers,
                "-o",
            ]
            ours = [*WIKISENSE, "extract", dump, "--workers", workers, "--out"]
            rivals = {
                "wikiextractor": functools.partial(extracted, theirs, "text", workers),
                "wikisense": functools.partial(extracted, ours, "out.jsonl", workers),
            }
            best = best_of(arguments.rounds, rivals)
            for name, cost in best.items():
                print(f"{workers} worker(s)  {name:14}{cost}")
            print(f"{best['wikiextractor'].seconds / best['wikisense'].seconds:.1f}x")


if __name__ == "__main__":
    main()
