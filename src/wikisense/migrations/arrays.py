"""Writes a part of format 1 again, with its tables, text and links as they are stored today."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from wikisense._core.arrays import split_evenly
from wikisense._core.csr import Csr
from wikisense._core.strings import Strings, StringTable
from wikisense.store.blocks import Blocks, BlocksWriter, Compressed, trained_dictionary
from wikisense.store.links import Spans, SpansWriter
from wikisense.store.pages import MARK_COLUMNS
from wikisense.store.parts import Part, PartWriter
from wikisense.store.span_rows import compressed_rows
from wikisense.store.terms import write_postings

_BYTES_AT_ONCE = 8 << 20
_LINKS_AT_ONCE = _POSTINGS_AT_ONCE = 1 << 20
_RANGES_FOR_DICTIONARY = 16


def repacked(source: Path, entry: dict[str, Any], target: Path) -> dict[str, Any]:
    """Write the part in `source` to the folder `target`. Returns its new entry in the manifest."""
    old, left = Part(source, entry, trusted=True), set(entry["arrays"])
    with PartWriter(target) as new:
        new.facts.update(old.facts)
        for name in sorted({name.partition(".")[0] for name in left}):
            if old.has(f"{name}.slots") and old.has(f"{name}.data"):
                new.write(name, old.columns(name, StringTable))
            elif (source.name, name) in _CONVERTERS:
                _CONVERTERS[source.name, name](old, new)
            else:
                continue
            left = {other for other in left if not other.startswith(f"{name}.")}
        for name in left:
            new.append(name, old.array(name))
    return entry | new.entry


def _bodies(old: Part, new: PartWriter) -> None:
    blocks = Blocks(old, "bodies")
    ranges = _ranges(blocks)
    sample = ranges[:: len(ranges) // _RANGES_FOR_DICTIONARY or 1]
    dictionary = trained_dictionary(_strings(blocks, sample))
    writer = BlocksWriter(new, "bodies", dictionary)
    for strings in _strings(blocks, ranges):
        writer.append(Compressed.of(strings, dictionary))


def _marks(old: Part, new: PartWriter) -> None:
    blocks, writer = Blocks(old, "marks"), BlocksWriter(new, "marks")
    for data, offsets in _strings(blocks, _ranges(blocks)):
        rows = data.view("<i4").reshape(-1, MARK_COLUMNS)
        writer.append(compressed_rows(rows, offsets // (MARK_COLUMNS * rows.itemsize)))


def _spans(old: Part, new: PartWriter) -> None:
    spans, writer = old.columns("spans", Spans), SpansWriter(new)
    for articles in split_evenly(spans.offsets, _LINKS_AT_ONCE):
        writer.append(spans.between(articles.start, articles.stop))


def _postings(old: Part, new: PartWriter) -> None:
    rows = old.columns("postings", Csr)
    batches = split_evenly(rows.offsets, _POSTINGS_AT_ONCE) or [range(0)]
    write_postings(new, (rows.between(terms.start, terms.stop) for terms in batches))


def _ranges(blocks: Blocks) -> list[range]:
    return split_evenly(np.append(blocks.starts, blocks.ends[-1]), _BYTES_AT_ONCE)


def _strings(blocks: Blocks, ranges: list[range]) -> Iterator[Strings]:
    """Format 1 left the text of other pages between that of the articles."""
    for articles in ranges:
        starts, ends = blocks.starts[articles], blocks.ends[articles]
        data = blocks.between(int(starts[0]), int(ends[-1]))
        yield Strings.from_spans(data, starts - starts[0], ends - starts[0])


_CONVERTERS = {
    ("terms", "postings"): _postings,
    ("pages", "bodies"): _bodies,
    ("pages", "marks"): _marks,
    ("links", "spans"): _spans,
}
