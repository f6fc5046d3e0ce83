"""A user's documents as one stream, from files, folders and pipes."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from wikisense import limits
from wikisense._core.progress import Progress, silent
from wikisense.errors import InputError
from wikisense.files import document_markup, document_records
from wikisense.files.document_columns import REST, WantedColumns
from wikisense.files.document_files import DocumentFile, Source, list_files, warn_of_skipped
from wikisense.files.document_records import Record
from wikisense.files.lines import decoded_lines, open_bytes, reading, whole_text

DocumentId = str | int | float

_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_BLANK_LINES = 1000
_RECORDS_BETWEEN_REPORTS = 64


@dataclass(frozen=True, slots=True)
class Document:
    """One text of the user's. Without an id of its own it has "file:line", or its file's path."""

    id: DocumentId
    text: str
    title: str | None
    source: str
    line: int
    extra: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class BadRecord:
    """A record that cannot be read. If `line` is None, it is the whole file, or the rest of it."""

    source: str
    line: int | None
    cause: str

    def __str__(self) -> str:
        if self.line is None:
            return self.cause
        return f"{self.source}, line {self.line}: {self.cause.rstrip('.')}."


def read_documents(
    sources: Source | Iterable[Source],
    *,
    id_column: str | None = None,
    text_column: str | None = None,
    title_column: str | None = None,
    extra_columns: Sequence[str] = (),
    format: str | None = None,
    header: bool | None = None,
    on_skip: Callable[[Path, str], None] = warn_of_skipped,
    progress: Progress = silent,
) -> Iterator[Document | BadRecord]:
    """Stream the documents of files, folders, or "-" for standard input.

    Args:
        sources: A path, or several.
        id_column: The name or number of the column of ids. By default its name tells.
        text_column: Likewise for the text. In JSON, "articles.text" is a field within a list.
        title_column: Likewise for the title.
        extra_columns: Further columns, which go into `Document.extra` where a file has them.
        format: One format for all the files, in place of what their suffixes say.
        header: Whether a table has a header row.
        on_skip: Called with each file of a folder that is not read, and the reason.
        progress: Called with a step's name, how much of it is done, and its total.

    Returns:
        A `Document` for each record, or a `BadRecord` for one that cannot be read.

    Raises:
        InputError: A path is missing, or the only file has no record that can be read.

    Example:
        >>> _ = Path("news.csv").write_text("id,text\\n7,Cobain left Seattle.\\n")
        >>> [(document.id, document.text) for document in read_documents("news.csv")]
        [('7', 'Cobain left Seattle.')]
    """
    wanted = WantedColumns(id_column, text_column, title_column, tuple(extra_columns), header)
    return read_files(list_files(sources, format, on_skip), wanted, progress)


def read_files(
    files: Sequence[DocumentFile], wanted: WantedColumns, progress: Progress = silent
) -> Iterator[Document | BadRecord]:
    """The files' documents. A file that cannot be read is a `BadRecord`, or an error if alone."""
    done, total = 0, sum(file.size for file in files)
    for file in files:
        count = 0
        try:
            with reading(file.name), open_bytes(file.path) as raw:
                for count, record in enumerate(_records(file, raw, wanted), 1):
                    yield _document(record, file.name)
                    if file.size and count % _RECORDS_BETWEEN_REPORTS == 0 and raw.seekable():
                        progress("documents", done + min(raw.tell(), file.size - 1), total)
        except InputError as error:
            if len(files) == 1 and not count:
                raise
            rest = f" Nothing after its first {count:,} records was read." if count else ""
            yield BadRecord(file.name, None, f"{error}{rest}")
        done += file.size
        if total:
            progress("documents", done, total)


def _records(file: DocumentFile, raw: IO[bytes], wanted: WantedColumns) -> Iterator[Record]:
    if file.format == "parquet":
        return document_records.parquet_records(raw, file.name, wanted)
    if file.format in document_markup.RICH_FORMATS:
        return iter([document_markup.rich_record(raw, file.name, file.format)])
    lines: Iterator[str] = decoded_lines(raw, file.path)
    format = file.format
    if format is None:
        format, lines = _guess_format(lines, wanted)
    if format == "jsonl":
        return document_records.json_records(lines, file.name, wanted)
    if format == "trec":
        return document_markup.trec_records(lines, file.name)
    if format == "csv":
        return document_records.table_records(lines, file.name, wanted)
    text = whole_text(lines, file.name)
    return iter([Record(1, {"id": file.name, "text": text})])


def _guess_format(lines: Iterator[str], wanted: WantedColumns) -> tuple[str, Iterator[str]]:
    """For a pipe, or a name that says nothing. Returns the lines too, from their start."""
    top = []
    for line in islice(lines, _BLANK_LINES):
        top.append(line)
        # Indented JSON opens with brackets on lines of their own.
        if line.strip(" \t\r\n[{"):
            break
    first = "".join(top).lstrip("\r\n")
    if first.lstrip()[:5].upper() == "<DOC>":
        return "trec", chain(top, lines)
    mark = wanted.separator_of(first)
    is_table = wanted.told or (mark and mark in first)
    return "jsonl" if _JSON_START.match(first) else "csv" if is_table else "text", chain(top, lines)


def _document(record: Record, source: str) -> Document | BadRecord:
    line, values, fault, place = record
    where = f"{source}:{line}.{place}" if place else f"{source}:{line}"
    key, text = values.pop("id", where), values.pop("text", None)
    if fault := fault or _fault_of_text(text) or _fault_of_id(key):
        return BadRecord(source, line, fault)
    title = values.pop("title", None)
    values.update(values.pop(REST, ()))
    return Document(key, text, None if title in (None, "") else str(title), source, line, values)


def _fault_of_text(text: Any) -> str:
    if not isinstance(text, str):
        return (
            "the record has no text" if text is None else f"the text is not a string: {text!r:.60}"
        )
    if len(text) > limits.TEXT_CHARACTERS:
        return f"the text is over the limit of {limits.TEXT_CHARACTERS:,} characters"
    return ""


def _fault_of_id(key: Any) -> str:
    if key in (None, "") or (isinstance(key, float) and not math.isfinite(key)):
        return "the record has no id, though the file has a column for it"
    if isinstance(key, bool) or not isinstance(key, DocumentId):
        return f"the id is neither a string nor a number: {key!r:.60}"
    return ""
