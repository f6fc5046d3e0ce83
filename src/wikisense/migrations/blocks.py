"""Compressed strings of format 1, which left the text of superseded pages between them."""

from collections.abc import Iterator

import numpy as np

from wikisense._core.arrays import split_evenly
from wikisense._core.strings import Strings
from wikisense.store.blocks import Blocks
from wikisense.store.parts import Part

_BYTES_AT_ONCE = 8 << 20


class OldBlocks:
    def __init__(self, part: Part, name: str) -> None:
        self._blocks = Blocks(part, name)
        self._starts, self._ends = part.array(f"{name}.starts"), part.array(f"{name}.ends")

    def strings(self, numbers: range) -> Strings:
        starts, ends = self._starts[numbers], self._ends[numbers]
        data = self._blocks.between(int(starts[0]), int(ends[-1]))
        return Strings.from_spans(data, starts - starts[0], ends - starts[0])

    def batches(self, most: int | None = None) -> Iterator[Strings]:
        """All the strings; or about `most` batches of them, evenly spread."""
        ranges = split_evenly(np.append(self._starts, self._ends[-1]), _BYTES_AT_ONCE)
        return map(self.strings, ranges[:: len(ranges) // (most or len(ranges)) or 1])
