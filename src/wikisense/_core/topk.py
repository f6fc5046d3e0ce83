"""Picks the largest of many positive weights without sorting them."""

import numpy as np

from wikisense._core.arrays import F32, I32
from wikisense._core.jit.kernel import inner

_BINS = 256
_STRIDE = 16


@inner
def keep_largest(ids: I32, weights: F32, count: int, scratch: I32) -> tuple[int, float]:
    """Move the `count` heaviest entries to the front, in their order; the first of equals win.

    Returns how many are kept, and the weight of the lightest of them if any was left out, else 0.
    `scratch` needs `scratch_size(len(weights))` places.
    """
    if len(weights) <= count:
        return len(weights), 0.0
    size, floor = 0, safe_floor(weights, count, scratch)
    for at in range(len(weights)):
        if weights[at] > floor:
            ids[np.uint64(size)], weights[np.uint64(size)] = ids[at], weights[at]
            size += 1
    # Positive floats sort as their bits do.
    bits = weights[:size].view(np.int32)
    cutoff, ties = _cutoff(bits, count, scratch[:_BINS], scratch[_BINS:])
    kept = 0
    for at in range(len(bits)):
        value, place = bits[at], np.uint64(kept)
        if value == cutoff:
            ties -= 1
            if ties < 0:
                continue
        ids[place], bits[place] = ids[at], value
        kept += value >= cutoff
    return kept, _as_float(cutoff, scratch)


@inner
def scratch_size(entries: int) -> int:
    return entries + _BINS + 1


@inner
def safe_floor(weights: F32, count: int, scratch: I32) -> float:
    """A weight that more than `count` exceed, and by a sample not many more; or else -1."""
    if len(weights) < 4 * count + 64 * _STRIDE:
        return -1.0
    bits, sample = weights.view(np.int32), scratch[_BINS : _BINS + len(weights) // _STRIDE]
    for at in range(len(sample)):
        sample[at] = bits[at * _STRIDE]
    bound = _cutoff(sample, count * 3 // 2 // _STRIDE + 8, scratch[:_BINS], sample)[0]
    above = 0
    for at in range(len(bits)):
        above += bits[at] > bound
    return _as_float(bound, scratch) if above > count else -1.0


@inner
def _as_float(bits: int, scratch: I32) -> float:
    scratch[0] = bits
    return float(scratch[:1].view(np.float32)[0])


@inner
def _cutoff(bits: I32, count: int, histogram: I32, candidates: I32) -> tuple[int, int]:
    """The `count`-th largest value, and how many equal to it are among the `count` largest."""
    while True:
        low = high = bits[0]
        for at in range(len(bits)):
            low, high = min(low, bits[at]), max(high, bits[at])
        if low == high:
            return low, count
        shift = 0
        while (high - low) >> shift >= _BINS:
            shift += 1
        histogram[:] = 0
        for at in range(len(bits)):
            histogram[np.uint64((bits[at] - low) >> shift)] += 1
        chosen = _BINS - 1
        while histogram[chosen] < count:
            count -= histogram[chosen]
            chosen -= 1
        size = 0
        for at in range(len(bits)):
            if (bits[at] - low) >> shift == chosen:
                candidates[size] = bits[at]
                size += 1
        bits = candidates[:size]
