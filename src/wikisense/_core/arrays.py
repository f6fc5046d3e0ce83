"""Names for the array types that kernels and stored parts use, and arithmetic on offsets."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Bools = NDArray[np.bool_]
U8 = NDArray[np.uint8]
I8 = NDArray[np.int8]
U16 = NDArray[np.uint16]
I16 = NDArray[np.int16]
I32 = NDArray[np.int32]
I64 = NDArray[np.int64]
F32 = NDArray[np.float32]
F64 = NDArray[np.float64]

# In an array of numbers, the mark for "there is none".
ABSENT = -1

# In a kernel, `int(number)` keeps a number's width. These give it one, and type checkers an int.
as_int32 = cast(Callable[[Any], int], np.int32)
as_int64 = cast(Callable[[Any], int], np.int64)

_T = TypeVar("_T")
# Marks a kernel's parameter that it writes to. All its other arrays arrive read-only.
Out = Annotated[_T, "written by the kernel"]


def offsets_of(lengths: Array) -> I64:
    """Where each run of the given lengths starts, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    lengths.cumsum(out=offsets[1:])
    return offsets


def as_stored(offsets: I64) -> I64:
    """Offsets in the width that a part would give them, so that one kernel serves both."""
    return offsets.astype(np.int32) if offsets[-1] <= np.iinfo(np.int32).max else offsets


def lengths_of(offsets: I64) -> I64:
    """On a short array, `np.diff` takes several times as long."""
    return offsets[1:] - offsets[:-1]


def rows_of(offsets: I64) -> I32:
    """For each item of the runs that `offsets` bounds, the number of its run."""
    return np.arange(len(offsets) - 1, dtype=np.int32).repeat(lengths_of(offsets))


def split_evenly(offsets: I64, size: int) -> list[range]:
    """Consecutive ranges of runs that hold about `size` items each; a run is never split."""
    cuts = np.searchsorted(offsets, np.arange(offsets[0] + size, offsets[-1], size))
    bounds = sorted({0, *cuts.tolist(), len(offsets) - 1})
    return list(map(range, bounds, bounds[1:]))


class IdIndex:
    """Finds the wiki's own ids, which are sparse, among those given."""

    def __init__(self, ids: Array) -> None:
        self._order = np.argsort(ids, stable=True).astype(np.int32)
        self._ids = ids[self._order]

    def find(self, ids: Array) -> I32:
        """The position of each id, or ABSENT."""
        if not len(self._ids):
            return np.full(ids.shape, ABSENT, np.int32)
        places = np.minimum(np.searchsorted(self._ids, ids), len(self._ids) - 1)
        return np.where(self._ids[places] == ids, self._order[places], np.int32(ABSENT))
