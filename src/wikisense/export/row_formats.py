"""Rows as bytes that can be appended to a file, so that a batch can stop and go on anywhere."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from wikisense._core.extras import require_parquet
from wikisense.errors import InputError
from wikisense.files.cells import table_text
from wikisense.files.json_rows import json_text

Row = dict[str, Any]

_NAME = re.compile(r"\.(?:(jsonl|ndjson|csv|tsv)(\.gz|\.bz2)?|(parquet))\Z", re.I)


@dataclass(frozen=True)
class Format:
    """Parquet cannot be appended to, so it is kept as Arrow batches until all is linked."""

    kind: str
    columns: tuple[str, ...]
    compression: str = ""

    @classmethod
    def of(cls, path: Path, columns: Sequence[str]) -> "Format":
        if not (found := _NAME.search(path.name)):
            raise InputError(
                f"Cannot tell the format of {str(path)!r}. End the name with .jsonl, .csv or .tsv, "
                "with .gz after it if you like, or with .parquet."
            )
        kind = (found[1] or found[3]).lower().replace("ndjson", "jsonl")
        if kind == "parquet":
            require_parquet()
        flat = [name for name in columns if name != "candidates" or kind in ("jsonl", "parquet")]
        return cls(kind, tuple(flat), (found[2] or "").lower())

    def start(self) -> bytes:
        """What precedes the rows."""
        if self.kind == "parquet":
            return b""
        return self._encoded("" if self.kind == "jsonl" else self._table([self.columns]))

    def encode(self, rows: list[Row]) -> bytes:
        if self.kind == "parquet":
            return _arrow_batch(rows, self.columns)
        if self.kind != "jsonl":
            return self._encoded(self._table(_cells(row, self.columns) for row in rows))
        return self._encoded(json_text(rows))

    def _table(self, rows: Iterable[Sequence[Any]]) -> str:
        return table_text(rows, "\t" if self.kind == "tsv" else ",")

    def _encoded(self, text: str) -> bytes:
        # In JSON, this keeps a lone surrogate as the escape that it came as.
        content = text.encode(errors="backslashreplace")
        if not self.compression:
            return content
        from wikisense.export.outputs import COMPRESSORS

        return COMPRESSORS[self.compression](content)


def _cells(row: Row, columns: Sequence[str]) -> list[Any]:
    """Spans are written as `link --spans` reads them."""
    return [
        ",".join(f"{start}:{end}" for start, end in row[name]) if name == "spans" else row[name]
        for name in columns
    ]


def id_type(known: str, ids: Iterable[Any]) -> str:
    """The one Arrow type for these ids and those before. A mixture becomes strings."""
    kinds = {known} - {""}
    for key in ids:
        is_whole = isinstance(key, int) and -(1 << 63) <= key < 1 << 63
        kinds.add("int64" if is_whole else "double" if isinstance(key, float) else "string")
    return "string" if len(kinds) > 1 else next(iter(kinds), "")


def write_parquet(batches: Path, file: IO[bytes], columns: Sequence[str], ids: str) -> None:
    import pyarrow as pa

    from wikisense.export.parquet import write_batches

    kept, final = _schema(columns, "string"), _schema(columns, ids or "string")
    with batches.open("rb") as source:
        messages = pa.ipc.MessageReader.open_stream(source)
        write_batches(
            file, (pa.ipc.read_record_batch(m, kept).cast(final) for m in messages), final
        )


def _arrow_batch(rows: list[Row], columns: Sequence[str]) -> bytes:
    import pyarrow as pa

    values = {name: [row[name] for row in rows] for name in columns}
    for name in {"id", "text", "name", "entity_id"} & set(columns):
        values[name] = [
            None if value is None else str(value).encode(errors="backslashreplace")
            for value in values[name]
        ]
    return bytes(pa.RecordBatch.from_pydict(values, _schema(columns, "string")).serialize())


def _schema(columns: Sequence[str], ids: str) -> Any:
    import pyarrow as pa

    types = {
        "id": pa.type_for_alias(ids),
        "candidates": pa.list_(pa.struct({"title": pa.string(), "score": pa.float64()})),
        "spans": pa.list_(pa.list_(pa.int64())),
        **dict.fromkeys(["start", "end", "page_id", "count"], pa.int64()),
        **dict.fromkeys(["confidence", "salience", "score"], pa.float64()),
        "vector": pa.list_(pa.float32()),
    }
    return pa.schema({name: types.get(name, pa.string()) for name in columns})
