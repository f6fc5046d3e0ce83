"""Sparse rows of (id, value) entries: the one shape of postings, graphs and name candidates."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64, Array, lengths_of, offsets_of, rows_of
from wikisense._core.jit.kernel import inner


class Csr(NamedTuple):
    """Row `i` holds the entries from `offsets[i]` to `offsets[i + 1]`."""

    offsets: I64
    ids: I32
    values: Array

    @classmethod
    def summed(cls, rows: Array, ids: Array, values: Array, size: int) -> "Csr":
        """Entries given in any order, sorted by row and id, with the values of repeats added."""
        from scipy import sparse

        width = int(ids.max(initial=0)) + 1
        matrix = sparse.coo_array((values, (rows, ids)), shape=(size, width)).tocsr()
        return cls(
            matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False), matrix.data
        )

    @classmethod
    def empty(cls, size: int) -> "Csr":
        return cls(np.zeros(size + 1, np.int64), np.zeros(0, np.int32), np.zeros(0))

    @classmethod
    def stacked(cls, first: "Csr", second: "Csr") -> "Csr":
        offsets = np.append(first.offsets, second.offsets[1:] + first.offsets[-1])
        return cls(
            offsets, np.append(first.ids, second.ids), np.append(first.values, second.values)
        )

    @property
    def size(self) -> int:
        """How many rows there are."""
        return len(self.offsets) - 1

    @property
    def lengths(self) -> I64:
        return lengths_of(self.offsets)

    def row(self, number: int) -> tuple[I32, Array]:
        span = slice(self.offsets[number], self.offsets[number + 1])
        return self.ids[span], self.values[span]

    def between(self, start: int, stop: int) -> "Csr":
        """Consecutive rows, numbered from 0, without a copy of their entries."""
        span = slice(self.offsets[start], self.offsets[stop])
        return Csr(self.offsets[start : stop + 1] - span.start, self.ids[span], self.values[span])

    def take(self, numbers: Array) -> "Csr":
        """Copies of the rows with these numbers."""
        starts = self.offsets[numbers]
        lengths = self.offsets[numbers + 1] - starts
        offsets = offsets_of(lengths)
        entries = np.arange(offsets[-1]) + (starts - offsets[:-1]).repeat(lengths)
        return Csr(offsets, self.ids[entries], self.values[entries])

    def entry_rows(self) -> I32:
        """The row of each entry."""
        return rows_of(self.offsets)


@inner
def row_span(offsets: I64, entries: int, row: int) -> tuple[int, int]:
    """Where a row starts and ends among so many entries; empty for ABSENT. Damage raises."""
    if row == ABSENT:
        return 0, 0
    if 0 <= row < len(offsets) - 1 and 0 <= offsets[row] <= offsets[row + 1] <= entries:
        return offsets[row], offsets[row + 1]
    raise IndexError("a row lies outside its array")
