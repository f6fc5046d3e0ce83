"""Damages each file of a knowledge base and of an index: every answer is right, or an error.

python -m benchmarks hardiness.damage [--kb DIR] [--trials 2000] [--seed 0]

It works on a copy. In half of the trials every array counts as large, so that its earlier check is
remembered. A segmentation fault ends the run, and names the last trial.
"""

import argparse
import faulthandler
import logging
import os
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from random import Random

import wikisense
from wikisense.sample import SAMPLE_DUMP
from wikisense.search.options import IndexOptions
from wikisense.store import parts

TEXT = "Mercury sang with Queen in London, and drove a Jaguar."
QUESTIONS: list[Callable[[wikisense.Wiki, Path], object]] = [
    lambda wiki, _: wiki.page("London"),
    lambda wiki, _: wiki.lookup("mercuri"),
    lambda wiki, _: wiki.concepts(TEXT),
    lambda wiki, _: [wiki.relatedness("lion", "tiger", m) for m in (None, "walk", "links", "wup")],
    lambda wiki, _: wiki.link(TEXT),
    lambda wiki, _: wiki.senses("bar"),
    lambda wiki, _: wiki.tag(TEXT),
    lambda wiki, _: wiki.entity_type("London"),
    lambda wiki, _: wiki.entities(TEXT),
    lambda wiki, _: [wiki.facts("London"), wiki.backlinks("London"), wiki.category("Planets")],
    lambda wiki, _: [hit.to_dict() for hit in wiki.search(TEXT, 3)],
    lambda wiki, index: [hit.to_dict() for hit in wiki.open_index(index).search(TEXT, 3)],
    lambda wiki, index: list(wiki.open_index(index).rank([TEXT], 3, "sr-text")),
    lambda wiki, index: wiki.open_index(index).passages(TEXT, 3, where={"year": {"gte": 2022}}),
    lambda wiki, index: wiki.open_index(index).counts("year"),
    lambda wiki, index: wiki.open_index(index).get("Lion"),
]
KINDS = ("flip", "noise", "zeros", "cut", "grow", "swap", "delete")


def damaged(kind: str, content: bytes, others: list[Path], chance: Random) -> bytes | None:
    at = chance.randrange(len(content))
    if kind == "flip":
        return content[:at] + bytes([content[at] ^ 1 << chance.randrange(8)]) + content[at + 1 :]
    if kind in ("noise", "zeros"):
        size = len(content) - at
        return content[:at] + (chance.randbytes(size) if kind == "noise" else bytes(size))
    if kind == "swap":
        twins = [other for other in others if other.stat().st_size == len(content)]
        return chance.choice(twins or others).read_bytes()
    return {"cut": content[:at], "grow": content + bytes(8), "delete": None}[kind]


def answers(kb: Path, index: Path) -> list[object]:
    """None stands for a clear error."""
    found: list[object] = []
    for question in QUESTIONS:
        try:
            found.append([question(wikisense.open(kb), index)])
        except wikisense.WikisenseError:
            found.append(None)
    return found


def is_sound(kb: Path, index: Path) -> bool:
    try:
        wiki = wikisense.open(kb)
        wiki.verify()
        wiki.open_index(index).verify()
    except wikisense.WikisenseError:
        return False
    return True


def prepared(source: Path | None, scratch: Path) -> tuple[Path, Path]:
    kb, index = scratch / "kb", scratch / "index"
    if source:
        shutil.copytree(source, kb)
    wiki = wikisense.open(kb) if source else wikisense.build(SAMPLE_DUMP, kb)
    titles = wiki.store.pages.titles.strings.texts()[:150]
    documents = [
        {"id": title, "text": wiki.page(title).text, "year": 2020 + len(title) % 5}
        for title in titles
    ]
    wiki.index(documents[:140], index, options=IndexOptions(concepts=True)).add(documents[140:])
    return kb, index


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kb", type=Path, help="default: the sample wiki")
    parser.add_argument("--trials", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    faulthandler.enable()
    logging.disable()
    chance, counts, usual = Random(arguments.seed), Counter[str](), parts._CHECKED_EVERY_TIME
    with tempfile.TemporaryDirectory() as name:
        kb, index = prepared(arguments.kb, Path(name))
        parts.cache_folder = lambda: Path(name, "notes")
        arrays, lists = (sorted(Path(name).rglob(pattern)) for pattern in ("*.npy", "*.json"))
        arrays += sorted(index.glob("parts/*"))
        lists = [path for path in lists if "pins" not in path.parts]
        right = answers(kb, index)
        for trial in range(arguments.trials):
            parts._CHECKED_EVERY_TIME = usual * (trial % 2)
            path, kind = chance.choice(lists if trial % 5 == 0 else arrays), chance.choice(KINDS)
            assert is_sound(kb, index)
            content, before = path.read_bytes(), path.stat()
            new = damaged(kind, content, [p for p in arrays + lists if p != path], chance)
            if new == content:
                continue
            print(f"\r{trial} {kind} {path.name:40}", end="", file=sys.stderr)
            if new is None:
                path.unlink()
            else:
                path.write_bytes(new)
                os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
            seen = answers(kb, index)
            counts["trials"] += 1
            counts["errors"] += None in seen
            counts["WRONG"] += any(a not in (None, b) for a, b in zip(seen, right, strict=True))
            # In JSON, a change of white space is no damage.
            counts["UNVERIFIED"] += path.suffix == ".npy" and is_sound(kb, index)
            path.write_bytes(content)
    print(f"\n{len(arrays + lists)} files:", ", ".join(f"{n:,} {k}" for k, n in counts.items()))
    sys.exit(bool(counts["WRONG"] or counts["UNVERIFIED"]))


if __name__ == "__main__":
    main()
