"""Time and memory of the untrained stages on the 2013 crawl, and on ten copies of it.

Usage: python benchmarks/build_growth.py

Each copy has its own titles and link targets, but the same words.
"""

import bz2
import re
import tempfile
from pathlib import Path

from build_speed import UNTRAINED
from timing import WIKISENSE, cost_of, data_folder

_TITLE_OR_TARGET = re.compile(rb"(?:<title>|\[\[)(?![\w-]+:)")


def main() -> None:
    shards = sorted(data_folder().glob("wiki/enwiki-2013-crawl/*.xml.bz2"))
    with tempfile.TemporaryDirectory() as scratch:
        for number, shard in enumerate(shards):
            marked = _TITLE_OR_TARGET.sub(b"\\g<0>\0", bz2.decompress(shard.read_bytes()))
            for copy in range(10):
                Path(scratch, f"{copy}-{number}.xml").write_bytes(
                    marked.replace(b"\0", b"C%d " % copy)
                )
        del marked
        for name, pattern in (("1x", "0-*.xml"), ("10x", "*.xml")):
            files = sorted(Path(scratch).glob(pattern))
            build = [*WIKISENSE, "build", *files, "--out", Path(scratch, name), "--partial"]
            size = sum(file.stat().st_size for file in files)
            print(f"{name:4}{size / 1e6:6.0f} MB {cost_of([*build, *UNTRAINED], cores=2)}")


if __name__ == "__main__":
    main()
