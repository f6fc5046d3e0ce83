"""ESA's index: for each term, the concepts that it weighs most in, the heaviest first.

An entry takes three or four bytes. Its low bits are the concept. The others hold the square root
of its weight, as a share of the row's heaviest, counted down from the largest value that fits.
"""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I32, I64, U8, Array, offsets_of
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import inner
from wikisense.store.parts import Part

WIDE_ENTRY = 4
_FEWEST_WEIGHT_BITS = 7


class PackedWeights(NamedTuple):
    offsets: I64  # in bytes
    entries: U8


class EntryLayout(NamedTuple):
    width: int  # in bytes
    concept_bits: int

    @classmethod
    def of(cls, concepts: int, least_width: int = WIDE_ENTRY - 1) -> "EntryLayout":
        bits = max(concepts - 1, 1).bit_length()
        return cls(
            least_width if 8 * least_width - bits >= _FEWEST_WEIGHT_BITS else WIDE_ENTRY, bits
        )

    @property
    def levels(self) -> int:
        return (1 << 8 * self.width - self.concept_bits) - 1

    def packed(self, rows: Csr, importances: F32) -> tuple[PackedWeights, F32]:
        """Rows of (concept, weight), and the importances times each row's heaviest weight."""
        owners, filled = rows.entry_rows().astype(np.int64), rows.lengths > 0
        heaviest = np.ones(rows.size, np.float32)
        heaviest[filled] = np.maximum.reduceat(rows.values, rows.offsets[:-1][filled])
        roots = np.sqrt(rows.values / heaviest[owners], dtype=np.float64) * self.levels
        codes = self.levels - np.maximum(np.rint(roots), 1).astype(np.int64)
        keys = np.sort(owners << 32 | codes << self.concept_bits | rows.ids)
        entries = keys.astype("<i8", copy=False).view(np.uint8).reshape(-1, 8)[:, : self.width]
        return PackedWeights(rows.offsets * self.width, entries.ravel()), importances * heaviest


class EsaIndex(NamedTuple):
    concepts: I32  # the article of each concept
    weights: PackedWeights
    layout: EntryLayout
    # What a term of a text adds to its heaviest concept; 0 for a stop word, -1 if in no concept.
    importances: F32
    vector_size: int  # how many concepts a text's vector keeps
    shrinkage: float  # after a cut, this share of the lightest weight is subtracted from all

    @classmethod
    def of(cls, part: Part) -> "EsaIndex":
        concepts = part.array("concepts")
        return cls(
            concepts,
            part.columns("weights", PackedWeights),
            EntryLayout.of(len(concepts)),
            part.array("importances"),
            part.facts["vector_size"],
            part.facts["shrinkage"],
        )

    def rows(self, terms: Array, most: int | None = None) -> Csr:
        """Each term's `most` heaviest entries, as (concept, its weight over the heaviest's)."""
        (offsets, entries), (width, bits) = self.weights, self.layout
        starts = offsets[terms]
        lengths = (offsets[terms + 1] - starts) // width * (terms != ABSENT)
        bounds = offsets_of(lengths := lengths.clip(max=most))
        places = np.arange(bounds[-1]) * width + (starts - bounds[:-1] * width).repeat(lengths)
        found = sum(entries[places + at].astype(np.int64) << 8 * at for at in range(width))
        roots = 1 - np.right_shift(found, bits) / self.layout.levels
        concepts = np.bitwise_and(found, (1 << bits) - 1)
        return Csr(bounds, concepts.astype(np.int32), (roots**2).astype(np.float32))


@inner
def read_concept(row: U8, at: int, width: int, bits: int) -> tuple[np.uint32, np.float32]:
    """The concept of the entry at byte `at`, and the root of its weight over the heaviest's."""
    low, middle, high = row[np.uint64(at)], row[np.uint64(at + 1)], row[np.uint64(at + 2)]
    entry = np.int64(low) | np.int64(middle) << 8 | np.int64(high) << 16
    if width == WIDE_ENTRY:
        entry |= np.int64(row[np.uint64(at + 3)]) << 24
    levels = (1 << 8 * width - bits) - 1
    root = np.float32(levels - (entry >> bits)) * (np.float32(1) / np.float32(levels))
    return np.uint32(entry & (1 << bits) - 1), root
