"""Binary search, for kernels."""

import numpy as np

from wikisense._core.arrays import Array
from wikisense._core.jit.kernel import inner


@inner
def lower_bound(values: Array, start: int, end: int, wanted: int) -> int:
    """The first place from `start` to `end` whose value is not below `wanted`; or `end`.

    It does not check that the range lies within `values`.
    """
    size = end - start
    while size > 0:
        half = size >> 1
        # Arithmetic in place of a branch, which the processor would guess wrong half the time.
        start += (values[np.uint64(start + half)] < wanted) * (size - half)
        size = half
    return start
