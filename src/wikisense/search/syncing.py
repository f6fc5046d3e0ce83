"""Brings an index up to date with files and folders, reading only the files that have changed."""

import dataclasses
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path

import numpy as np

from wikisense._core.arrays import Array
from wikisense.errors import InputError
from wikisense.files.document_columns import WantedColumns
from wikisense.files.document_files import DocumentFile, list_files
from wikisense.files.documents import BadRecord, Document, read_files
from wikisense.search.entries import IndexEntry, checked_id, metadata_of
from wikisense.search.options import Reading
from wikisense.search.results import IndexChanges, Skipped
from wikisense.search.sources import deletion_keys, key_of
from wikisense.search.updating import IndexUpdate, duplicate_id

_Source = str | os.PathLike[str]


class FileSync:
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
        # By the keys of files: all that the index knows, those that are named and have not
        # changed, and those whose documents this update reads again or deletes.
        self._paths: dict[int, bytes] = {}
        self._unchanged: dict[int, str] = {}
        self._renewed: set[int] = set()

    def run(self, update: IndexUpdate) -> IndexChanges:
        stamps = update.synced.stamps
        unlisted = (p for p in stamps if p.startswith(self._folders) and p not in self._files)
        gone = [path for path in unlisted if not Path(os.fsdecode(path)).is_file()]
        if not self._files and not gone:
            example = "".join(f" Skipped {s.path}: {s.reason}." for s in self._skipped[:3])
            raise InputError(f"There are no documents in {self._names}.{example}")
        self._check_not_emptied(gone)
        self._paths = {key_of(path): path for path in stamps}
        changed = {
            path: file
            for path, file in self._files.items()
            if self._reading.restore or not path or stamps.get(path) != self._stamp(file)
        }
        self._unchanged = {key_of(p): f.name for p, f in self._files.items() if p not in changed}
        self._renewed = {key_of(path) for path in (*changed, *gone) if path}
        outdated = [key_of(path) for path in gone]
        for path in gone:
            del stamps[path]
        update.add(self._entries(changed, update, outdated), partial(self._on_replacing, update))
        if changed and not (self._read or update.old):
            raise InputError(f"No file of {self._names} can be read. {self._skipped[-1].reason}.")
        update.delete_files(outdated)
        counts = {"files_read": self._read, "files_unchanged": len(self._unchanged)}
        return dataclasses.replace(update.commit(), skipped=self._skipped, **counts)

    def _check_not_emptied(self, gone: list[bytes]) -> None:
        """A share that is not mounted looks like an empty folder. One that is named is suspect as
        soon as it has lost its last file, and one inside it when it has lost several at once."""
        if self._reading.allow_empty:
            return
        lost = Counter(folder for path in gone for folder in Path(os.fsdecode(path)).parents)
        for folder, count in lost.items():
            prefix = os.fsencode(folder / "_")[:-1]
            is_inside = prefix.startswith(self._folders) and count > 1 and os.path.lexists(folder)
            is_suspect = prefix in self._folders or is_inside
            if is_suspect and not any(path.startswith(prefix) for path in self._files):
                raise _emptied(f"{folder} has no files left, and the index has documents from it")

    def _on_replacing(
        self, update: IndexUpdate, entries: list[IndexEntry], documents: Array
    ) -> None:
        """A document may replace its own older version, or its copy. Any other needs `replace`."""
        assert update.old is not None
        files = np.empty(len(documents), np.int64)
        for segment, places, own in update.old.by_segment(documents):
            files[places] = segment.part.array("files")[own]
        rows = zip(entries, documents.tolist(), files.tolist(), strict=True)
        others = [row for row in rows if row[2] not in self._renewed]
        before = update.old.read(np.array([number for _, number, _ in others], np.int64))
        for entry, number, file in others:
            if file in self._unchanged:
                raise duplicate_id(entry, f"a document of {self._unchanged[file]}")
            old, path = before[number], self._paths.get(file)
            is_copy = (old.text, old.title) == (entry.text, entry.title)
            is_copy = is_copy and old.metadata.items() <= entry.metadata.items()
            if not (is_copy or self._reading.replace):
                owner = f"another file, {os.fsdecode(path)}" if path else "a different document"
                raise InputError(
                    f"{entry.where}: the id {entry.id!r} is taken by {owner}. Nothing was changed. "
                    "Pass --replace to overwrite it. To keep both, give them different ids, or "
                    "name a folder by its full path."
                )
            if path and entry.file:
                # That file has lost a document, so it must be read when it is next named.
                update.synced.stamps[path] = 0

    @property
    def _names(self) -> str:
        return ", ".join(sorted(map(str, self._named)))

    def _entries(
        self, files: dict[bytes, DocumentFile], update: IndexUpdate, outdated: list[int]
    ) -> Iterator[IndexEntry]:
        """A file in a folder that cannot be read is skipped, and keeps the documents it had."""
        reading, total = self._reading, sum(file.size for file in files.values())
        columns = reading.id_column, reading.text_column, reading.title_column
        wanted = WantedColumns(*columns, header=reading.header, rest=True)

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
            key = key_of(path) if path else 0
            if not (first or reading.allow_empty) and update.old and update.old.has_file(key):
                raise _emptied(
                    f"{file.name} has no records left, and the index has documents from it"
                )
            yield from self._undeleted(self._checked(chain(first, records), key), update)
            self._read, self._done = self._read + 1, self._done + file.size
            if path:
                update.synced.stamps[path] = self._stamp(file)
                outdated.append(key)

    def _undeleted(
        self, entries: Iterable[IndexEntry], update: IndexUpdate
    ) -> Iterator[IndexEntry]:
        deleted = update.synced.deleted
        for entry in entries:
            if deleted and (keys := deletion_keys(entry.id, entry.file, entry.text)) & deleted:
                if not self._reading.restore:
                    reason = f"the document {entry.id!r} was deleted; --restore brings it back"
                    self._skipped.append(Skipped(entry.where, reason))
                    continue
                deleted -= keys
            yield entry

    def _checked(self, records: Iterable[Document | BadRecord], key: int) -> Iterator[IndexEntry]:
        for record in records:
            if isinstance(record, Document):
                place = f"{record.source}, line {record.line}"
                if not self._reading.line_ids and record.id == f"{record.source}:{record.line}":
                    raise InputError(
                        f"{record.source} has no id column. Name it with --id-column, or pass "
                        "--line-ids to use each record's file and line."
                    )
                if (given := checked_id(record.id)) is not None:
                    metadata = metadata_of(record.extra, place) if record.extra else {}
                    entry = IndexEntry(given, record.text, record.title, metadata, place, key)
                    yield _with_front_matter(entry) if given == record.source else entry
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


def _with_front_matter(entry: IndexEntry) -> IndexEntry:
    """A Markdown file's front matter gives its title and metadata. It stays part of the text."""
    if not entry.text.startswith("---"):
        return entry
    from wikisense.markdown.front_matter import split_front_matter

    fields = split_front_matter(entry.text, str(entry.id))[0]
    own = {name: values[0] if len(values) == 1 else values for name, values in fields.items()}
    title = entry.title or fields.get("title", [None])[0]
    return entry._replace(title=title, metadata=metadata_of(own, entry.where))


def _emptied(what: str) -> InputError:
    return InputError(
        f"{what}. Nothing was changed, in case it is only unmounted or half copied. To delete "
        "them from the index, pass --allow-empty."
    )


def _full_path(file: DocumentFile, source: Path) -> bytes:
    """Empty for a pipe, whose name and time say nothing of its content.

    Links inside a folder stay as they are, so that what they lead to counts as part of it.
    """
    if file.path is None or not file.path.is_file():
        return b""
    folder = source.parent if file.path == source else source
    return os.fsencode(folder.resolve() / file.path.relative_to(folder))
