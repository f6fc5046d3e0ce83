"""What expanding templates costs: memory with 900,000 of them, and time against WikiExtractor.

Usage: python -m benchmarks wikitext.templates [--wikiextractor PATH] [--templates N]
"""

import argparse
import functools
import json
import tempfile
from pathlib import Path

from benchmarks.timing import WIKISENSE, Cost, best_of, cost_of, data_folder

_ARTICLES = 20_000
_CALLS = 20


def write_dump(path: Path, templates: int) -> None:
    """Articles that call templates from all over the dump, and then the templates."""

    def page(title: str, namespace: int, text: str) -> str:
        return (
            f"<page><title>{title}</title><ns>{namespace}</ns><id>1</id>"
            f"<revision><text>{text}</text></revision></page>\n"
        )

    unused = "|".join(f"case {n} = a value that no article asks for" for n in range(12))
    with path.open("w") as file:
        file.write("<mediawiki>\n")
        for article in range(_ARTICLES):
            numbers = ((article * _CALLS + n) * 7919 % templates for n in range(_CALLS))
            text = " ".join(f"It has {{{{Generated template {n}|x}}}}." for n in numbers)
            file.write(page(f"Article {article}", 0, text))
        for number in range(templates):
            text = "{{#switch:{{{1}}}|" + f"{unused}|x = part {number}" + "}}"
            file.write(page(f"Template:Generated template {number}", 10, text))
        file.write("</mediawiki>\n")


def _extracted(command: list[object], out: str) -> Cost:
    with tempfile.TemporaryDirectory() as scratch:
        cost = cost_of([*command, Path(scratch, out)], cores=1)
        written = sum(path.stat().st_size for path in Path(scratch).rglob("*") if path.is_file())
    assert written > 1 << 20, f"{command} wrote {written} bytes"
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wikiextractor")
    parser.add_argument("--templates", type=int, default=900_000, help="0 to skip the large dump")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    if arguments.wikiextractor:
        dump = data_folder() / "wiki/kicksecure-2026/pages.xml.bz2"
        theirs = [arguments.wikiextractor, dump, "--links", "--json", "--processes", 1, "-o"]
        ours = [*WIKISENSE, "extract", dump, "--workers", 1, "--out"]
        rivals = {
            "wikiextractor": functools.partial(_extracted, theirs, "text"),
            "wikisense": functools.partial(_extracted, ours, "out.jsonl"),
        }
        for name, cost in best_of(arguments.rounds, rivals).items():
            print(f"Kicksecure  {name:14}{cost}")
    if arguments.templates:
        with tempfile.TemporaryDirectory() as scratch:
            dump, out = Path(scratch, "dump.xml"), Path(scratch, "out.jsonl")
            write_dump(dump, arguments.templates)
            cost = cost_of([*WIKISENSE, "extract", dump, "--workers", 1, "--out", out])
            texts = [json.loads(line)["text"] for line in out.read_bytes().splitlines()]
            assert sum(text.count("It has part") for text in texts) == _ARTICLES * _CALLS
            print(f"{arguments.templates:,} templates, {dump.stat().st_size >> 20} MB: {cost}")


if __name__ == "__main__":
    main()
