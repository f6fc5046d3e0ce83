"""Dense vectors, each stored in as many bits as it deserves.

A row is empty, or has a 16-bit step and then a code of 1, 2, 4 or 8 bits for each dimension. A
value is its code's distance from the middle code, times the step. In a row of `n` bytes of codes,
byte `i` holds dimensions `i`, `n + i` and so on, so that a loop over the bytes vectorises.
"""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import (
    F32,
    I16,
    I32,
    I64,
    U8,
    Array,
    Bools,
    Out,
    as_int32,
    as_int64,
    offsets_of,
)
from wikisense._core.csr import Csr, row_span
from wikisense._core.jit.kernel import inner, kernel, prefetch

DIMENSIONS = 256

_STEP_BYTES, _STEP_UNIT = 2, 2.0**-18
_BYTES_FOR_A_BIT = DIMENSIONS // 8
# By the number of bits: the step that suits normally distributed values, in standard deviations;
# how many steps from 0 the largest value may lie; and the least cosine with the exact vector.
_STEPS = {1: (1, np.inf, 0.7), 2: (1, np.inf, 0.85), 4: (0.335, 9.5, 0.975), 8: (0, 127.5, 0)}
_AHEAD = 4


class VectorTable(NamedTuple):
    """Row `i` is `data[offsets[i] : offsets[i + 1]]`. The row ABSENT counts as empty."""

    offsets: I64
    data: U8

    @classmethod
    def of(cls, vectors: F32, bits: Array) -> "VectorTable":
        """For vectors about 1 long. One with no bits, or of zeros, gets an empty row.

        A vector gets more than its `bits` if they fit it badly, as when one dimension dominates.
        """
        bits, parts = bits.astype(np.int64) * vectors.any(axis=1), []
        for width, (_, _, least_cosine) in _STEPS.items():
            chosen = np.flatnonzero(bits == width)
            rows, cosines = _quantised(vectors[chosen], width)
            fits = cosines >= least_cosine
            bits[chosen[~fits]] *= 2
            parts.append((chosen[fits], rows[fits]))
        offsets = offsets_of(bits * _BYTES_FOR_A_BIT + _STEP_BYTES * (bits > 0))
        data = np.empty(offsets[-1], np.uint8)
        for chosen, rows in parts:
            data[offsets[chosen, None] + np.arange(rows.shape[1])] = rows
        return cls(offsets, data)

    def spread(self, places: Array, size: int) -> "VectorTable":
        """A table of `size` rows that has these at the rising `places`, and empty ones between."""
        return VectorTable(self.offsets[np.searchsorted(places, np.arange(size + 1))], self.data)

    def has(self, rows: Array) -> Bools:
        """Whether each of these rows holds a vector."""
        found: Bools = self.offsets[rows + 1] > self.offsets[rows]
        return found

    def take(self, rows: I32) -> F32:
        """These rows' vectors, with zeros for an empty one."""
        return self.sums(Csr(np.arange(len(rows) + 1), rows, np.ones(len(rows), np.float32)))

    def sums(self, weights: Csr) -> F32:
        """For each row of (row of the table, weight), their weighted sum."""
        bounds, rows, values = weights
        sums = np.zeros((len(bounds) - 1, DIMENSIONS), np.float32)
        rows, values = rows.astype(np.int32, copy=False), values.astype(np.float32, copy=False)
        _sum(*self, bounds, rows, values, sums)
        return sums

    def products(self, vector: F32, count: int) -> F32:
        """The dot product of each of the first `count` rows with a vector, to five digits."""
        unit = max(float(np.abs(vector).max()), 1e-20) / np.iinfo(np.int16).max
        products = np.zeros(count, np.float32)
        # In whole numbers it is several times faster.
        _multiply(*self, np.rint(vector / unit).astype(np.int16), products)
        products *= unit
        return products


def _quantised(vectors: F32, bits: int) -> tuple[U8, F32]:
    """The rows, and their cosines with the vectors."""
    (deviations, reach, _), half = _STEPS[bits], 1 << bits - 1
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    steps = np.maximum(
        deviations * lengths / DIMENSIONS**0.5, np.abs(vectors).max(axis=1, keepdims=True) / reach
    )
    codes = np.floor(vectors / steps).clip(-half, half - 1)
    # The stored step gives the vector its own length back.
    steps = lengths / np.linalg.norm(codes + 0.5, axis=1, keepdims=True)
    cosines = ((codes + 0.5) * vectors * (steps / lengths**2)).sum(axis=1)
    planes = (codes + half).astype(np.uint8).reshape(-1, 8 // bits, bits * _BYTES_FOR_A_BIT)
    shifts = np.arange(0, 8, bits, dtype=np.uint8)[:, None]
    step_bytes = np.rint(steps / _STEP_UNIT).clip(1, 0xFFFF).astype("<u2").view(np.uint8)
    return np.hstack([step_bytes, (planes << shifts).sum(axis=1, dtype=np.uint8)]), cosines


@inner
def _header(offsets: I64, data: U8, row: int) -> tuple[int, int, float]:
    """Where a row's codes start, their bits, and its step. An empty row has 0 bits."""
    start, end = row_span(offsets, len(data), row)
    if start == end:
        return 0, 0, 0.0
    bits = (end - start - _STEP_BYTES) // _BYTES_FOR_A_BIT
    if not 0 < bits <= 8 or bits & bits - 1:
        raise IndexError("a stored vector has a length that it cannot have")
    return start + _STEP_BYTES, bits, (data[start] + 256.0 * data[start + 1]) * _STEP_UNIT


@inner
def add_vector(offsets: I64, data: U8, row: int, weight: float, sums: F32) -> bool:
    """Adds a row's vector, times `weight`, to `sums`. Returns whether the row has one."""
    start, bits, step = _header(offsets, data, row)
    codes, largest = data[start : start + bits * _BYTES_FOR_A_BIT], (1 << bits) - 1
    middle = np.float32(step * weight * largest / 2)
    for plane in range(8 // bits if bits else 0):
        part, mask = sums[plane * len(codes) :], np.uint8(largest << plane * bits)
        factor = np.float32(step * weight / (1 << plane * bits))
        for at in range(len(codes)):
            part[at] += np.float32(np.int32(codes[at] & mask)) * factor - middle
    return bits > 0


@inner
def prefetch_vector(offsets: I64, data: U8, row: int) -> None:
    if 0 <= row < len(offsets) - 1:
        for at in range(offsets[row], min(offsets[row + 1], offsets[row] + DIMENSIONS), 64):
            prefetch(data, as_int64(at))


@kernel
def _sum(offsets: I64, data: U8, bounds: I64, rows: I32, weights: F32, sums: Out[F32]) -> None:
    last = len(rows) - 1
    for text in range(len(sums)):
        for at in range(bounds[text], bounds[text + 1]):
            prefetch(offsets, as_int64(rows[min(at + 2 * _AHEAD, last)]))
            prefetch_vector(offsets, data, rows[min(at + _AHEAD, last)])
            add_vector(offsets, data, rows[at], np.float64(weights[at]), sums[text])


@kernel
def _multiply(offsets: I64, data: U8, vector: I16, products: Out[F32]) -> None:
    """32 bits just hold the sum of 256 products of a byte and a 16-bit number."""
    total = 0
    for at in range(len(vector)):
        total += vector[at]
    for row in range(len(products)):
        start, bits, step = _header(offsets, data, as_int32(row))
        codes, largest = data[start : start + bits * _BYTES_FOR_A_BIT], (1 << bits) - 1
        product = -total * largest / 2
        for plane in range(8 // bits if bits else 0):
            part, mask = vector[plane * len(codes) :], np.uint8(largest << plane * bits)
            own = np.int32(0)
            for at in range(len(codes)):
                own = np.int32(own + np.int32(codes[at] & mask) * np.int32(part[at]))
            product += own >> plane * bits
        products[row] = product * step
