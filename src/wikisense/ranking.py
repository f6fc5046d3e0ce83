"""Picks the largest of many positive weights without sorting them."""

import numpy as np

from wikisense.arrays import F32, I32
from wikisense.kernel import inner

_BINS = 256


@inner
def keep_largest(ids: I32, weights: F32, count: int, scratch: I32) -> tuple[int, float]:
    """Move the `count` heaviest entries to the front, in their order; the first of equals win.

    Returns how many are kept, and the weight of the lightest of them if any was left out, else 0.
    `scratch` needs `scratch_size(len(weights))` places.
    """
    if len(weights) <= count:
        return len(weights), 0.0
    # Positive floats sort as their bits do.
    bits = weights.view(np.int32)
    cutoff, ties = _cutoff(bits, count, scratch[:_BINS], scratch[_BINS:])
    kept, lightest = 0, 0.0
    for at in range(len(bits)):
        if bits[at] >= cutoff:
            if bits[at] == cutoff:
                lightest, ties = weights[at], ties - 1
                if ties < 0:
                    continue
            ids[kept], weights[kept] = ids[at], weights[at]
            kept += 1
    return kept, lightest


@inner
def scratch_size(entries: int) -> int:
    return entries + _BINS + 1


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
