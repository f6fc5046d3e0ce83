"""Reads chosen columns, by name, from a table that mysqldump or mariadb-dump wrote."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from wikisense._core.arrays import I64
from wikisense._core.progress import Progress, silent
from wikisense._core.strings import Strings
from wikisense.dumps import sql_rows
from wikisense.dumps.remote import date_in
from wikisense.dumps.sql_rows import Columns, Layout
from wikisense.dumps.sql_script import Insert, Script, SqlTable
from wikisense.dumps.streams import open_dump
from wikisense.errors import DumpError

_CLOSING_BYTES = 200
_FAULTS = {
    sql_rows.BAD_SYNTAX: "the file is damaged: this is not a row of SQL values",
    sql_rows.WRONG_WIDTH: "the file is damaged: this row does not have {width} values",
    sql_rows.NOT_A_NUMBER: "expected a whole number of at most 64 bits in {numbers}",
}


def table_name(path: Path) -> str:
    """The name in the file's CREATE TABLE statement, with any prefix."""
    return _table(path).name


def table_columns(path: Path) -> list[str]:
    """The columns in the file's CREATE TABLE statement, in order and in lower case."""
    return _table(path).columns


def completion_date(path: Path) -> str | None:
    """The day that the file's closing comment gives, as YYYY-MM-DD. Reads the whole file."""
    end = b""
    with open_dump(path) as stream:
        while block := stream.read(4 << 20):
            end = (end + block[-_CLOSING_BYTES:])[-_CLOSING_BYTES:]
    found = re.search(rb"-- Dump completed on (\d{4}-\d\d-\d\d)", end)
    return date_in(found[1].decode()) if found else None


def read_table(
    path: Path, numbers: Sequence[str], texts: Sequence[str], progress: Progress = silent
) -> Iterator[dict[str, Any]]:
    """Batches of rows. Each maps `numbers` to int64 arrays and `texts` to Strings of raw bytes.

    NULL is -1 or empty. A cut or damaged file raises DumpError, possibly after some batches.
    """
    with open_dump(path) as stream:
        script = Script(path, stream)
        step = f"Reading {script.table.name}"
        _require(path, [*numbers, *texts], script.table.columns)
        while insert := script.next_insert():
            _require(path, [*numbers, *texts], insert.columns)
            for batch in _batches(script, insert, numbers, texts):
                progress(step, stream.position, stream.size)
                yield batch
        progress(step, stream.size, stream.size)


def _table(path: Path) -> SqlTable:
    with open_dump(path) as stream:
        return Script(path, stream).table


def _require(path: Path, wanted: list[str], present: list[str]) -> None:
    if missing := [name for name in wanted if name not in present]:
        raise DumpError(
            f"{path} has no column {', '.join(missing)}; its columns are {', '.join(present)}"
        )


def _batches(
    script: Script, insert: Insert, numbers: Sequence[str], texts: Sequence[str]
) -> Iterator[dict[str, Any]]:
    """The rows of this INSERT, and of those straight after it that begin alike."""
    layout = Layout(
        np.frombuffer(insert.head, np.uint8),
        _places(insert.columns, numbers),
        _places(insert.columns, texts),
    )
    while True:
        size = len(script.data) - script.at
        columns = _room(size, len(insert.columns), len(numbers), len(texts))
        rows, script.at, reason = sql_rows.scan_rows(
            np.frombuffer(script.data, np.uint8),
            script.at,
            layout,
            columns,
            np.empty(size, np.uint8),
        )
        if reason in _FAULTS:
            fault = _FAULTS[reason].format(width=len(insert.columns), numbers=", ".join(numbers))
            raise script.error(fault)
        if rows:
            yield _batch(columns, rows, numbers, texts)
        if reason == sql_rows.STATEMENT_ENDED:
            return
        if not script.read_more():
            raise script.cut("inside an INSERT statement")


def _places(present: list[str], wanted: Sequence[str]) -> I64:
    places = [wanted.index(name) if name in wanted else sql_rows.UNWANTED for name in present]
    return np.array(places, np.int64)


def _room(size: int, width: int, numbers: int, texts: int) -> Columns:
    """Enough for whatever `size` bytes can hold. Memory that stays untouched costs nothing."""
    shortest_row = 2 * width + 2
    rows = size // shortest_row + 1
    offsets = np.empty((texts, rows + 1), np.int64)
    offsets[:, 0] = 0
    return Columns(np.empty((numbers, rows), np.int64), np.empty((texts, size), np.uint8), offsets)


def _batch(
    columns: Columns, rows: int, numbers: Sequence[str], texts: Sequence[str]
) -> dict[str, Any]:
    """Copies, so that a batch that is kept does not keep the spare room."""
    batch: dict[str, Any] = {}
    for name in numbers:
        batch[name] = columns.numbers[numbers.index(name), :rows].copy()
    for name in texts:
        column = texts.index(name)
        offsets = columns.offsets[column, : rows + 1].copy()
        batch[name] = Strings(columns.texts[column, : offsets[-1]].copy(), offsets)
    return batch
