"""The records of each format, as the values of the wanted columns."""

import json
import logging
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat
from typing import IO, Any, NamedTuple

from wikisense._core.extras import require_parquet
from wikisense.errors import InputError
from wikisense.files.cells import cell_value
from wikisense.files.document_columns import REST, WantedColumns
from wikisense.files.document_header import header_row
from wikisense.files.headers import TITLE_ROWS, extent
from wikisense.files.json_fields import FieldFinder, wrapped_records
from wikisense.files.lines import NOT_UTF8, first_few, is_utf8, whole_text
from wikisense.files.rows import SAMPLE_ROWS, WrittenRow, written_rows

log = logging.getLogger(__name__)

_PARQUET_ROWS = 256
_NESTING = frozenset((list, dict))
# A first line that is an array, or that leaves an object open: the file is one JSON value.
_WHOLE_JSON = re.compile(r"\[\s*(?:\{|\]?\Z)|\{(?:.*[\[{])?\Z")
_FIELD_START = re.compile(r'\s*"[^"]*"\s*:')


class Record(NamedTuple):
    """A row or object. `values` has "text", "id" and so on, as far as the file has such columns."""

    line: int
    values: dict[str, Any]
    fault: str = ""
    place: int = 0  # from 1, where a line wraps several records


def json_records(lines: Iterator[str], name: str, wanted: WantedColumns) -> Iterator[Record]:
    """JSON Lines, one JSON array, or one object, which may wrap a list of records."""
    objects = _unwrapped(_json_objects(lines, name), name, wanted)
    sample = first_few(objects, SAMPLE_ROWS, lambda record: record.values.values())
    if not sample:
        return
    if all(record.fault for record in sample):
        raise InputError(f"{name}, line {sample[0].line}: {sample[0].fault}.")
    shown = [record.values for record in sample]
    if wanted.title and len(sample) == SAMPLE_ROWS:
        shown.append({wanted.title: None})  # Only later records may have one.
    finder, has_title = FieldFinder(shown, name, wanted), False
    for line, fields, fault, place in chain(sample, objects):
        try:
            values = finder.values(fields)
        except InputError as error:
            values, fault = {}, str(error).removeprefix(f"{name}: ")
        has_title = has_title or values.get("title") is not None
        yield Record(line, values, fault, place)
    if wanted.title and not has_title:
        log.warning("%s: no record has a title in %r", name, wanted.title)


def _unwrapped(objects: Iterator[Record], name: str, wanted: WantedColumns) -> Iterator[Record]:
    top = list(islice(objects, 2))
    for record in chain(top, objects):
        items = None
        if not _NESTING.isdisjoint(map(type, record.values.values())):
            items = wrapped_records(record.values, name, wanted, is_whole_file=len(top) == 1)
        if items is None:
            yield record
            continue
        for place, item in enumerate(items, 1):
            own = _object(place, item)
            yield own if len(top) == 1 else own._replace(line=record.line, place=place)


def sound_json_objects(lines: Iterator[str], name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object with its line, for a reader that stops at the first fault."""
    for line, values, fault, _ in _json_objects(lines, name):
        if fault:
            raise InputError(f"{name}, line {line}: {fault}.")
        yield line, values


def _json_objects(lines: Iterator[str], name: str) -> Iterator[Record]:
    top = list(islice(lines, 2))
    lines, is_first = chain(top, lines), True
    for number, line in enumerate(lines, 1):
        if not (content := line.strip().lstrip("\ufeff")):
            continue
        if is_first and (_WHOLE_JSON.match(content) or _FIELD_START.match("".join(top[number:]))):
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
    """A file that is one JSON value. An item's place in the array stands in for its line."""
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
    top = first_few(rows, 2 * TITLE_ROWS, lambda row: row.cells)
    if not top:
        return
    if top[0].fault:
        raise InputError(f"{name}, line {top[0].line}: {top[0].fault}.")
    names, start = _header(top, name, wanted)
    places = wanted.find(names, name, numbered=True)
    others = {column: at for at, column in enumerate(names) if column and at not in places.values()}
    for line, cells, written, fault in chain(top[start:], rows):
        if len(names) == 1 and any(cell.strip() for cell in cells[1:]):
            cells = [written.rstrip("\r\n")]  # With one column, nothing is a separator.
        if fault := fault or _misfit(cells, len(names)):
            yield Record(line, {}, fault)
        elif start and _repeats(cells, names):
            log.info("%s, line %d: taken as the header again", name, line)
        else:
            values: dict[str, Any] = {role: cell_value(cells[at]) for role, at in places.items()}
            # Offsets must slice the cell that the user's own CSV reader gives.
            values["text"] = cells[places["text"]]
            if wanted.rest:
                values[REST] = {column: cell_value(cells[at]) for column, at in others.items()}
            yield Record(line, values)


def _repeats(cells: list[str], names: list[str]) -> bool:
    """Files that were joined end to end have their header, and perhaps a BOM, more than once."""
    if len(names) < 2 or cells[1].strip() != names[1]:
        return False
    return [cell.strip('\ufeff" ') for cell in cells[: len(names)]] == names


def _if_utf8(row: WrittenRow) -> WrittenRow:
    return row if all(map(is_utf8, row.cells)) else row._replace(fault=NOT_UTF8)


def _header(top: list[WrittenRow], name: str, wanted: WantedColumns) -> tuple[list[str], int]:
    """The columns' names, and how many rows come before the data."""
    if wanted.header is False:
        return [str(number + 1) for number in range(len(top[0].cells))], 0
    at = header_row(top, name, wanted)
    for row in top[:at]:
        log.info("%s, line %d: taken as a title: %.80s", name, row.line, row.text.strip())
    return [cell.strip() for cell in top[at].cells[: extent(top[at].cells)]], at + 1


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
    """A row's number, from 1, stands in for its line."""
    require_parquet()
    import pyarrow as pa
    import pyarrow.parquet as pq

    if not raw.seekable():
        raise InputError(f"{name}: Parquet cannot be read from a pipe. Give the file's name.")
    try:
        file = pq.ParquetFile(raw, buffer_size=1 << 20, pre_buffer=False)
        names = file.schema_arrow.names
        fields = {role: names[at] for role, at in wanted.find(names, name).items()}
        others = [column for column in names if wanted.rest and column not in fields.values()]
        batches = file.iter_batches(_PARQUET_ROWS, columns=sorted({*fields.values(), *others}))
        rows = (row for batch in batches for row in batch.to_pylist())
        for number, row in enumerate(rows, 1):
            values = {role: row[field] for role, field in fields.items()}
            if not isinstance(key := values.get("id"), str | int | float | None):
                values["id"] = key.hex() if isinstance(key, bytes) else str(key)
            if wanted.rest:
                values[REST] = {column: row[column] for column in others}
            yield Record(number, values)
    except (pa.ArrowException, UnicodeDecodeError) as error:
        raise InputError(f"Cannot read {name} as Parquet: {error}") from error
