"""Features as hashes. An example is a row of int32 features, in which 0 stands for none."""

from collections.abc import Sequence

import numpy as np

from wikisense._core.arrays import I32, I64, Array
from wikisense._core.jit.kernel import inner

_FACTOR = 0x5851F42D4C957F2D


@inner
def mixed(code: int, value: int) -> int:
    """Also of int64 arrays. Stored models depend on it."""
    code = (code ^ value) * _FACTOR
    return code ^ ((code >> 29) & 0x7FFFFFFFF)


@inner
def feature(code: int) -> int:
    return ((code * _FACTOR) >> 33 & 0x3FFFFFFF) | 0x40000000


def together(*columns: Array) -> I64:
    """A value for each combination of the columns' values."""
    code: Array = np.ones(np.shape(columns[0]), np.int64)
    for column in columns:
        code = mixed(code, column.astype(np.int64, copy=False))  # type: ignore[arg-type,assignment]
    return code


def features_of(blocks: Sequence[Array], salt: int) -> I32:
    """Columns, or matrices whose columns are alike, side by side. A value of 0 is no feature."""
    hashed = []
    for number, block in enumerate(blocks):
        codes = feature(together(block) + (salt << 8) + number)  # type: ignore[arg-type]
        hashed.append(np.where(block != 0, codes, 0).astype(np.int32))
    return np.column_stack(hashed)


def padded(values: Array, starts: Array, ends: Array, width: int) -> I64:
    """A row for each run of `values`: its first `width` values, then zeros."""
    places = starts[:, None] + np.arange(width)
    return np.append(values, 0).astype(np.int64)[np.where(places < ends[:, None], places, -1)]
