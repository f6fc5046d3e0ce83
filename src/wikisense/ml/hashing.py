"""Features as hashes. An example is a row of int32 features, in which 0 stands for none."""

import zlib
from collections.abc import Mapping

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


def salt_of(name: str) -> int:
    """What keeps the features of this name apart from all others, wherever it is listed."""
    return zlib.crc32(name.encode())


def features_of(blocks: Mapping[str, Array]) -> I32:
    """Named columns, or matrices whose columns are alike, side by side. 0 is no feature."""
    hashed = []
    for name, block in blocks.items():
        codes = feature(together(block) + salt_of(name))  # type: ignore[arg-type]
        hashed.append(np.where(block != 0, codes, 0).astype(np.int32))
    return np.column_stack(hashed)


def padded(values: Array, starts: Array, ends: Array, width: int) -> I64:
    """A row for each run of `values`: its first `width` values, then zeros."""
    places = starts[:, None] + np.arange(width)
    return np.append(values, 0).astype(np.int64)[np.where(places < ends[:, None], places, -1)]
