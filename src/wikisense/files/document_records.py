"""The records of each format, as the values of the wanted columns."""

import json
import logging
import re
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from typing import IO, Any, NamedTuple

from wikisense.errors import InputError
from wikisense.files.cells import cell_value
from wikisense.files.document_columns import WantedColumns, cached_key
from wikisense.files.headers import TITLE_ROWS
from wikisense.files.lines import NOT_UTF8, first_few, is_utf8, whole_text
from wikisense.files.rows import SAMPLE_ROWS, WrittenRow, written_rows

log = logging.getLogger(__name__)

_PARQUET_ROWS = 256


class Record(NamedTuple):
    """`values` has an entry for each role that the file has a column for."""

    line: int
    values: dict[str, Any]
    fault: str = ""


def json_records(lines: Iterator[str], name: str, wanted: WantedColumns) -> Iterator[Record]:
    """JSON Lines, or one JSON array or object. The first records show which fields there are."""
    objects = _json_objects(lines, name)
    sample = first_few(objects, SAMPLE_ROWS, lambda record: record.values.values())
    if sample and all(record.fault for record in sample):
        raise InputError(f"{name}, line {sample[0].line}: {sample[0].fault}.")
    names: list[str] = []
    for record in sample:
        known = set(map(cached_key, names))
        names += [field for field in record.values if cached_key(field) not in known]
    fields = {role: names[at] for role, at in wanted.find(names, name).items()} if sample else {}
    fields = {extra: extra for extra in wanted.extra} | fields
    for line, values, fault in chain(sample, objects):
        yield Record(line, {role: _field(values, field) for role, field in fields.items()}, fault)


def _field(values: dict[str, Any], name: str) -> Any:
    if name in values:
        return values[name]
    return next((values[other] for other in values if cached_key(other) == cached_key(name)), None)


def sound_json_objects(lines: Iterator[str], name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object with its line, for a reader that stops at the first fault."""
    for line, values, fault in _json_objects(lines, name):
        if fault:
            raise InputError(f"{name}, line {line}: {fault}.")
        yield line, values


def _json_objects(lines: Iterator[str], name: str) -> Iterator[Record]:
    is_first = True
    for number, line in enumerate(lines, 1):
        if not (content := line.strip().lstrip("\ufeff")):
            continue
        if is_first and (content == "{" or re.match(r"\[\s*(?:\{|\]?\Z)", content)):
            yield from _whole_json(chain(repeat("\n", number - 1), [line], lines), name)
            return
        is_first = False
        try:
            yield (
                _object(number, _loads(content)) if is_utf8(line) else Record(number, {}, NOT_UTF8)
            )
        except ValueError as error:
            yield Record(number, {}, _not_json(error))


def _whole_json(lines: Iterable[str], name: str) -> Iterator[Record]:
    """An array's items have their place in it for a line."""
    try:
        content = _loads(whole_text(lines, name))
    except ValueError as error:
        raise InputError(
            f"{name}, line {getattr(error, 'lineno', 1)}: {_not_json(error)}. Give one JSON "
            "array of objects, or one object on each line."
        ) from error
    for place, item in enumerate(content if isinstance(content, list) else [content], 1):
        yield _object(place, item)


def _loads(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except RecursionError as error:
        raise ValueError("it is nested too deeply") from error


def _not_json(error: ValueError) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"this is not JSON (column {error.colno}: {error.msg})"
    return f"this is not JSON ({error})"


def _object(line: int, value: Any) -> Record:
    if isinstance(value, dict):
        return Record(line, value)
    return Record(line, {}, 'this is not a JSON object, which has the form {"field": "value"}')


def table_records(lines: Iterator[str], name: str, wanted: WantedColumns) -> Iterator[Record]:
    first = next(lines, "")
    rows = map(_if_utf8, written_rows(chain([first], lines), name, wanted.separator_of(first))[1])
    top = first_few(rows, TITLE_ROWS + 1, lambda row: row.cells)
    if not top:
        return
    if top[0].fault:
        raise InputError(f"{name}, line {top[0].line}: {top[0].fault}.")
    names, start = _header(top, name, wanted)
    places = wanted.find(names, name, numbered=True)
    for line, cells, written, fault in chain(top[start:], rows):
        if len(names) == 1 and any(cell.strip() for cell in cells[1:]):
            cells = [written.rstrip("\r\n")]  # With one column, nothing is a separator.
        if fault := fault or _misfit(cells, len(names)):
            yield Record(line, {}, fault)
            continue
        values = {role: cell_value(cells[at]) for role, at in places.items()}
        # Offsets must slice the cell that the user's own CSV reader gives.
        yield Record(line, {**values, "text": cells[places["text"]]})


def _if_utf8(row: WrittenRow) -> WrittenRow:
    return row if all(map(is_utf8, row.cells)) else row._replace(fault=NOT_UTF8)


def _header(top: list[WrittenRow], name: str, wanted: WantedColumns) -> tuple[list[str], int]:
    """The columns' names, and how many rows come before the data."""
    if wanted.header is False:
        return [str(number + 1) for number in range(len(top[0].cells))], 0
    known = [wanted.count_known(row.cells) for row in top]
    filled = [sum(bool(cell.strip()) for cell in row.cells) for row in top]
    first_full = next(at for at, count in enumerate(filled) if 2 * count > max(filled) or count > 1)
    above = range(first_full + 1)
    at = max(range(len(top)) if max(known) > 1 else above, key=lambda row: (known[row], -row))
    if not known[at]:
        at = first_full
        if wanted.header is None and wanted.told.get("text", "").isdecimal():
            raise InputError(
                f"{name}, line {top[at].line}: this could be a header or data. "
                "Pass --header or --no-header."
            )
    for row in top[:at]:
        log.info("%s, line %d: taken as a title: %.80s", name, row.line, row.text.strip())
    names = [cell.strip() for cell in top[at].cells]
    while not names[-1]:
        names.pop()
    return names, at + 1


def _misfit(cells: list[str], width: int) -> str:
    if len(cells) < width:
        return f"the row has {len(cells)} of {width} cells"
    if any(cell.strip() for cell in cells[width:]):
        return (
            f"the row has {len(cells)} cells, but the table has {width} columns. "
            "Put quote marks around a text that holds the separator"
        )
    return ""


def parquet_records(raw: IO[bytes], name: str, wanted: WantedColumns) -> Iterator[Record]:
    """A row has its number, from 1, for a line."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    if not raw.seekable():
        raise InputError(f"{name}: Parquet cannot be read from a pipe. Give the file's name.")
    try:
        file = pq.ParquetFile(raw, buffer_size=1 << 20, pre_buffer=False)
        names = file.schema_arrow.names
        fields = {role: names[at] for role, at in wanted.find(names, name).items()}
        batches = file.iter_batches(_PARQUET_ROWS, columns=sorted(set(fields.values())))
        rows = (row for batch in batches for row in batch.to_pylist())
        for number, row in enumerate(rows, 1):
            values = {role: row[field] for role, field in fields.items()}
            if not isinstance(key := values.get("id"), str | int | float | None):
                values["id"] = key.hex() if isinstance(key, bytes) else str(key)
            yield Record(number, values)
    except (pa.ArrowException, UnicodeDecodeError) as error:
        raise InputError(f"Cannot read {name} as Parquet: {error}") from error
