"""Postings in little more than two bytes each: for each term, (document, count) in rising order.

An entry has a 12-bit payload above a 4-bit code. Most are a whole posting: the gap to the previous
document, and the count. A longer gap or a larger count takes further entries before that one.
"""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64, U16, Array, Out, as_int64, offsets_of
from wikisense._core.bisection import lower_bound
from wikisense._core.csr import Csr, row_span
from wikisense._core.jit.kernel import inner, kernel

LARGEST_COUNT = 0xFFFF
# There is a skip for each block of 2**BLOCK_BITS entries.
BLOCK_BITS = 5

_CODE_BITS, _CODE, _PAYLOAD_BITS, _PAYLOAD = 4, 0xF, 12, 0xFFF
# The codes that are not counts. _GAP holds the upper bits of a gap. _LARGE is a posting whose
# count is in the one or two _DIGIT entries before it.
_GAP, _LARGE, _DIGIT = 0, 14, 15


class Postings(NamedTuple):
    """Term `i` has the entries from `offsets[i]` to `offsets[i + 1]`."""

    offsets: I64
    entries: U16
    skips: I32  # for each block, the document that its row has reached before its first entry
    frequencies: I32  # for each term, how many documents have it

    @classmethod
    def of(cls, rows: Csr, entries_before: int = 0) -> "Postings":
        """Packs rows of (document, count). They may go on from others that took so many entries."""
        room = 4 * len(rows.ids) + rows.size * (int(rows.ids.max(initial=0)) >> 23)
        offsets, entries = np.zeros(rows.size + 1, np.int64), np.empty(room, np.uint16)
        skips = np.empty((room >> BLOCK_BITS) + 1, np.int32)
        counts = rows.values
        if counts.dtype != np.uint16:
            counts = np.minimum(counts, LARGEST_COUNT).astype(np.uint16)
        blocks = _pack(rows.offsets, rows.ids, counts, entries_before, offsets, entries, skips)
        return cls(offsets, entries[: offsets[-1]], skips[:blocks], rows.lengths.astype(np.int32))

    @property
    def size(self) -> int:
        """How many terms there are."""
        return len(self.frequencies)

    def frequencies_of(self, terms: Array) -> I32:
        """How many documents have each of these terms; 0 for ABSENT."""
        if not self.size:
            return np.zeros(terms.shape, np.int32)
        found: I32 = self.frequencies[terms] * (terms != ABSENT)
        return found

    def take(self, terms: Array) -> Csr:
        """These terms' rows, unpacked. That of ABSENT is empty."""
        terms = np.ascontiguousarray(terms, np.int32)
        offsets = offsets_of(self.frequencies_of(terms))
        rows = Csr(offsets, np.empty(offsets[-1], np.int32), np.empty(offsets[-1], np.uint16))
        _unpack(self.offsets, self.entries, terms, *rows)
        return rows

    def row(self, term: int) -> tuple[I32, U16]:
        return self.take(np.array([term]))[1:]

    def counts_in(self, terms: Array, documents: Array) -> I32:
        """A row for each term: how often each of these documents has it. ABSENT is in none.

        `documents` may also have a row for each term.
        """
        asked = np.ascontiguousarray(documents, np.int32)
        asked = asked[None] if asked.ndim == 1 else asked
        counts = np.zeros((len(terms), asked.shape[1]), np.int32)
        _look_up(*self[:3], np.ascontiguousarray(terms, np.int32), asked, counts)
        return counts


@inner
def read_entry(entries: U16, at: int, document: int) -> tuple[int, int]:
    """The document and count after the entry `at`. A count of 0 means that it ends no posting.

    `document` is what the entry before gave; 0 at the start of a row.
    """
    entry = int(entries[np.uint64(at)])
    code, payload = entry & _CODE, entry >> _CODE_BITS
    if _GAP < code < _LARGE:
        return document + payload, code
    if code != _LARGE:
        return document + (payload << _PAYLOAD_BITS) * (code == _GAP), 0
    upper, lower = int(entries[at - 2]), int(entries[at - 1])
    count = ((upper >> _CODE_BITS) << _PAYLOAD_BITS) * (upper & _CODE == _DIGIT)
    return document + payload, count + (lower >> _CODE_BITS)


@inner
def seek(
    entries: U16, skips: I32, at: int, end: int, document: int, wanted: int
) -> tuple[int, int, int]:
    """Moves on past the postings of documents before `wanted`.

    Returns the new `at` and `document`, and the count of `wanted`, whose posting is still to read.
    """
    blocks = min(((end - 1) >> BLOCK_BITS) + 1, len(skips))
    block = lower_bound(skips, (at >> BLOCK_BITS) + 1, blocks, wanted) - 1
    if block > at >> BLOCK_BITS:
        at, document = block << BLOCK_BITS, int(skips[block])
    while at < end:
        following, count = read_entry(entries, at, document)
        if following >= wanted and count:
            return at, document, count * (following == wanted)
        at, document = at + 1, following
    return at, document, 0


@kernel
def _pack(
    bounds: I64,
    documents: I32,
    counts: U16,
    entries_before: int,
    offsets: Out[I64],
    entries: Out[U16],
    skips: Out[I32],
) -> int:
    """Returns the number of skips."""
    size = blocks = 0
    for row in range(len(bounds) - 1):
        reached = 0
        for at in range(bounds[row], bounds[row + 1]):
            count, code = int(counts[at]), _GAP
            digits = 0 if count < _LARGE else 1 if count <= _PAYLOAD else 2
            while code in (_GAP, _DIGIT):
                if not (entries_before + size) & (1 << BLOCK_BITS) - 1:
                    skips[blocks], blocks = reached, blocks + 1
                payload = documents[at] - reached
                if payload > _PAYLOAD:
                    payload = min(payload >> _PAYLOAD_BITS, _PAYLOAD)
                    reached += payload << _PAYLOAD_BITS
                elif digits:
                    digits -= 1
                    code, payload = _DIGIT, count >> _PAYLOAD_BITS * digits & _PAYLOAD
                else:
                    code, reached = min(max(count, 1), _LARGE), reached + payload
                entries[size], size = payload << _CODE_BITS | code, size + 1
        offsets[row + 1] = size
    return blocks


@kernel
def _unpack(
    offsets: I64, entries: U16, terms: I32, bounds: I64, documents: Out[I32], counts: Out[U16]
) -> None:
    for row in range(len(terms)):
        start, end = row_span(offsets, len(entries), terms[row])
        document, size = 0, bounds[row]
        for at in range(start, end):
            document, count = read_entry(entries, at, document)
            if count and size < bounds[row + 1]:
                documents[size], counts[size], size = document, count, size + 1
        if size < bounds[row + 1]:
            raise IndexError("a term has fewer postings than it should")


@kernel
def _look_up(
    offsets: I64, entries: U16, skips: I32, terms: I32, documents: I32, counts: Out[I32]
) -> None:
    for row in range(len(terms)):
        start, end = row_span(offsets, len(entries), terms[row])
        own = documents[min(row, len(documents) - 1)]
        for place in range(len(own)):
            counts[row, place] = seek(entries, skips, start, end, 0, as_int64(own[place]))[2]
