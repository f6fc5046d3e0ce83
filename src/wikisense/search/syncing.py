"""Brings an index up to date with files and folders, reading only the files that have changed."""

import dataclasses
import filecmp
import os
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from wikisense.errors import InputError
from wikisense.files.document_columns import WantedColumns
from wikisense.files.document_files import DocumentFile, list_files
from wikisense.files.documents import BadRecord, Document, read_files
from wikisense.search.entries import Entry, checked_id, id_strings
from wikisense.search.options import Reading
from wikisense.search.results import IndexChanges, Skipped
from wikisense.search.updating import Update, key_of

_Source = str | os.PathLike[str]


class Sync:
    def __init__(self, sources: _Source | Iterable[_Source], reading: Reading, index: Path) -> None:
        named = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
        self._reading, self._index = reading, index.resolve()
        self._skipped: list[Skipped] = []
        self._named = {Path(source).expanduser() for source in named}
        self._folders = tuple(
            os.fsencode(path.resolve() / "_")[:-1] for path in self._named if path.is_dir()
        )
        # Standard input has the empty path.
        self._files: dict[bytes, DocumentFile] = {}
        for source in named:
            for file in list_files(source, reading.format, self._skip, allow_empty=True):
                if file.path is None or not self._is_ours(file.path):
                    self._files.setdefault(_full_path(file, Path(source).expanduser()), file)
        self._read = self._done = 0

    def run(self, update: Update) -> IndexChanges:
        unlisted = (p for p in update.files if p.startswith(self._folders) and p not in self._files)
        gone = [path for path in unlisted if not Path(os.fsdecode(path)).is_file()]
        if not self._files and not gone:
            example = "".join(f" Skipped {s.path}: {s.reason}." for s in self._skipped[:3])
            raise InputError(f"There are no documents in {self._names}.{example}")
        changed, outdated = {}, [key_of(path) for path in gone]
        for path in gone:
            del update.files[path]
        for path, file in self._files.items():
            if path and update.files.get(path) == self._stamp(file):
                update.standing[key_of(path)] = file.name
            else:
                changed[path] = file
        update.add(self._entries(changed, update, outdated))
        if changed and not (self._read or update.old):
            raise InputError(f"No file of {self._names} can be read. {self._skipped[-1].reason}.")
        update.delete_files(outdated)
        counts = {"files_read": self._read, "files_unchanged": len(update.standing)}
        return dataclasses.replace(update.commit(), skipped=self._skipped, **counts)

    @property
    def _names(self) -> str:
        return ", ".join(sorted(map(str, self._named)))

    def _entries(
        self, files: dict[bytes, DocumentFile], update: Update, outdated: list[int]
    ) -> Iterator[Entry]:
        """A file in a folder that cannot be read is skipped, and keeps the documents it had."""
        reading, total = self._reading, sum(file.size for file in files.values())
        columns = reading.id_column, reading.text_column, reading.title_column
        wanted = WantedColumns(*columns, header=reading.header)

        def report(step: str, done: int, _: int) -> None:
            reading.progress(step, self._done + done, total)

        for path, file in files.items():
            records = read_files([file], wanted, report)
            try:
                first = list(islice(records, 1))
            except InputError as error:
                if file.path is None or file.path in self._named:
                    raise
                self._skip(file.path, str(error).rstrip("."))
                continue
            if path and first and isinstance(first[0], Document):
                _check_namesake(first[0], path, update)
            key = key_of(path) if path else 0
            yield from self._checked(chain(first, records), key)
            self._read, self._done = self._read + 1, self._done + file.size
            if path:
                update.files[path] = self._stamp(file)
                outdated.append(key)

    def _checked(self, records: Iterable[Document | BadRecord], key: int) -> Iterator[Entry]:
        for record in records:
            if isinstance(record, Document):
                place = f"{record.source}, line {record.line}"
                if not self._reading.line_ids and record.id == f"{record.source}:{record.line}":
                    raise InputError(
                        f"{record.source} has no id column. Name it with --id-column, or pass "
                        "--line-ids to use each record's file and line."
                    )
                if (given := checked_id(record.id)) is not None:
                    yield Entry(given, record.text, record.title, place, key)
                    continue
                record = BadRecord(record.source, record.line, "the record has no id")
            if not self._reading.skip_bad:
                raise InputError(f"{record} Nothing was changed; --skip-bad goes on past it.")
            where = record.source + (f", line {record.line}" if record.line else "")
            self._skipped.append(Skipped(where, record.cause))

    def _stamp(self, file: DocumentFile) -> int:
        return key_of(repr((file.size, file.modified, self._reading)).encode())

    def _skip(self, path: Path, reason: str) -> None:
        if not self._is_ours(path):
            self._skipped.append(Skipped(path.as_posix(), reason))

    def _is_ours(self, path: Path) -> bool:
        return path.resolve().is_relative_to(self._index)


def _check_namesake(first: Document, path: bytes, update: Update) -> None:
    """Ids that come from a relative path may be those of another folder's file."""
    if first.id not in (first.source, f"{first.source}:{first.line}"):
        return
    other = update.file_with(id_strings([first.id])) or path
    if other != path and Path(os.fsdecode(other)).is_file() and not filecmp.cmp(other, path):
        raise InputError(
            f"The id {first.id!r} is taken by another file, {os.fsdecode(other)}. Nothing was "
            "changed. To keep both, name this source by its full path; or --delete that id first."
        )


def _full_path(file: DocumentFile, source: Path) -> bytes:
    """Empty for a pipe, whose name and time say nothing of its content.

    Links inside a folder stay as they are, so that what they lead to counts as part of it.
    """
    if file.path is None or not file.path.is_file():
        return b""
    folder = source.parent if file.path == source else source
    return os.fsencode(folder.resolve() / file.path.relative_to(folder))
