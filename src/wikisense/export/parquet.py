"""Columns as Parquet."""

from collections.abc import Iterable
from itertools import chain
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from wikisense._core.arrays import Bools
from wikisense._core.strings import Strings
from wikisense.export.columns import DECIMALS, Column, Columns, Lists, Nullable

_ROW_GROUP_BYTES = 64 << 20


def write_parquet(file: IO[bytes], batches: Iterable[Columns], licence: str) -> None:
    """The first batch, which may have no rows, gives the schema."""
    arrow = (pa.RecordBatch.from_struct_array(_array(batch)) for batch in batches)
    first = next(arrow)
    write_batches(file, chain([first], arrow), first.schema.with_metadata({"license": licence}))


def write_batches(file: IO[bytes], batches: Iterable[Any], schema: Any) -> None:
    """Arrow's record batches, gathered into row groups of a good size."""
    waiting, size = [], 0
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        for batch in batches:
            waiting.append(batch)
            if (size := size + batch.nbytes) >= _ROW_GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(waiting))
                waiting, size = [], 0
        if waiting:
            writer.write_table(pa.Table.from_batches(waiting))


def _array(column: Column | Columns, present: Bools | None = None) -> Any:
    if isinstance(column, dict):
        return pa.StructArray.from_arrays([_array(c) for c in column.values()], list(column))
    if isinstance(column, Nullable):
        return _array(column.values, column.present)
    if isinstance(column, Lists):
        return pa.ListArray.from_arrays(_array(column.offsets), _array(column.items))
    validity = None if present is None else _bits(present)
    if isinstance(column, Strings):
        data = column.data[column.offsets[0] : column.offsets[-1]]
        offsets = (column.offsets - column.offsets[0]).astype(np.int32)
        buffers = [validity, pa.py_buffer(offsets), pa.py_buffer(data)]
        return pa.Array.from_buffers(pa.string(), column.size, buffers)
    # From buffers, since `pa.array` imports pandas wherever that is installed.
    if column.dtype.kind == "b":
        kind, values = pa.bool_(), _bits(column)
    elif column.dtype.kind == "f":
        kind, values = pa.float64(), pa.py_buffer(column.astype(np.float64).round(DECIMALS))
    else:
        kind, values = pa.int64(), pa.py_buffer(np.ascontiguousarray(column, np.int64))
    return pa.Array.from_buffers(kind, len(column), [validity, values])


def _bits(mask: Bools) -> Any:
    return pa.py_buffer(np.packbits(mask, bitorder="little"))
