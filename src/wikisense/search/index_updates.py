"""`Index`'s calls that make or change it."""

import contextlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sized
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from wikisense._core.arrays import ABSENT
from wikisense._core.validation import (
    many,
    many_documents,
    one_flag,
    one_path,
    one_text,
    optional,
)
from wikisense.errors import InputError, StoreError
from wikisense.search.encoder_vectors import IndexEncoder
from wikisense.search.entries import checked_ids, entries_of, id_strings
from wikisense.search.folder import IndexFolder
from wikisense.search.index_state import IndexState
from wikisense.search.options import IndexOptions, Reading
from wikisense.search.results import (
    DocumentId,
    IndexChanges,
)
from wikisense.search.snapshot import Snapshot

if TYPE_CHECKING:
    from wikisense.search.updating import IndexUpdate
    from wikisense.search.writing import IndexSetup
    from wikisense.wiki import Wiki

StrPath = str | os.PathLike[str]
Documents = Iterable[Mapping[str, Any]]


class IndexUpdates(IndexState):
    def add(self, docs: Documents) -> IndexChanges:
        """Add documents. One whose id is there replaces the old.

        Args:
            docs: Dicts, or a table's rows, with an `id`, a `text`, and perhaps a `title` and other
                fields. `7` and `"7"` are one id.

        Returns:
            How many documents were added and replaced, and how many there now are.

        Raises:
            InputError: A document lacks an id or a text, or two share an id. Nothing is changed.
            StoreError: Another update is at work.

        Example:
            >>> wiki.index([], "notes").add([{"id": "a", "text": "Tigers hunt."}]).total
            1
        """
        docs = many_documents(docs)
        with self._writing():
            update = self._update(self._read())
            update.add(entries_of(docs))
            return update.commit()

    def delete(self, ids: Iterable[DocumentId] | DocumentId) -> IndexChanges:
        """Delete documents, from the disk too. One that is still in a synced file does not return.

        Each call writes the segments that held them again, so delete many in one call.

        Args:
            ids: One id or several. One that is not there is passed over.

        Returns:
            How many documents were deleted, and how many remain.

        Raises:
            InputError: An id is neither a str nor an int.
            StoreError: Another update is at work.

        Example:
            >>> index = wiki.index([{"id": "a", "text": "Tigers hunt."}], "notes")
            >>> index.delete(["a", "b"]).deleted
            1
        """
        is_one = isinstance(ids, str) or not isinstance(ids, Iterable | Sized)
        strings = id_strings(checked_ids([ids] if is_one else many(ids, "ids")))
        with self._writing():
            old = self._read()
            update, found = self._update(old), old.find(strings)
            update.delete(found[found != ABSENT])
            return update.commit()

    def sync(
        self, sources: StrPath | Iterable[StrPath], reading: Reading | None = None
    ) -> IndexChanges:
        """Bring the index up to date with files and folders, reading only what has changed.

        Args:
            sources: Files or folders. The documents of files that have left a folder are deleted.
            reading: How to read them, and what to allow.

        Returns:
            The counts of documents and files, and what was skipped.

        Raises:
            InputError: A record is bad, an id belongs to a different document from another source,
                or a folder or file has become empty. Nothing is changed.

        Example:
            >>> _ = open("tigers.txt", "w").write("Tigers hunt.")
            >>> index = wiki.index([], "notes")
            >>> index.sync("tigers.txt").files_read, index.sync("tigers.txt").files_read
            (1, 0)
        """
        return self._sync(sources, reading, self.options)

    def refresh(self, options: IndexOptions | None = None) -> None:
        """Index the documents again, with the knowledge base and encoder that it was opened with.

        Args:
            options: What to store from now on. By default, the same as before.

        Raises:
            StoreError: Another update is at work.

        Example:
            >>> index = wiki.index([{"id": "a", "text": "Tigers hunt."}], "notes")
            >>> index.refresh(wikisense.IndexOptions(concepts=True))
            >>> index.options.concepts
            True
        """
        options = checked_options(options)
        with self._writing():
            old = self._read()
            setup = self._setup(options or IndexOptions(**old.manifest["options"]), old, anew=True)
            update = self._update(None, setup)
            with old.reading():
                update.copy(old)
            update.commit()

    @classmethod
    def _create(
        cls,
        wiki: "Wiki",
        docs: Documents,
        path: StrPath,
        options: IndexOptions | None,
        replace: bool,
    ) -> Self:
        index, docs = cls(wiki, IndexFolder.at(path)), many_documents(docs)
        replace, options = one_flag(replace, "replace"), checked_options(options) or IndexOptions()
        with index._writing():
            old = None if replace or not index._folder.is_made else index._replaceable()
            update = index._update(None, index._setup(options))
            update.add(entries_of(docs))
            if old and (lost := update.lacking(old)) is not None:
                raise index._would_lose(f"its document {lost!r} is not among these, or differs")
            update.commit()
        return index

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        """Claim the folder, and afterwards move to what was written."""
        store = self._wiki.store
        store.part("terms")
        with self._lock, self._folder.writing(), self._folder.naming_damage(), store.reading():
            yield
            self._move_to(self._read())

    def _update(self, old: Snapshot | None, setup: "IndexSetup | None" = None) -> "IndexUpdate":
        from wikisense.search.updating import IndexUpdate

        if setup is None:
            assert old is not None
            setup = self._setup(IndexOptions(**old.manifest["options"]), old)
        return IndexUpdate(self._folder, setup, old)

    def _setup(
        self, options: IndexOptions, old: Snapshot | None = None, *, anew: bool = False
    ) -> "IndexSetup":
        """For a new index; or for `old` as it is; or, with `anew`, for indexing `old` again."""
        from wikisense.search.writing import IndexSetup

        wiki, encoder = self._wiki, self._encoder_of(old) if old else None
        entities = None
        if options.entities:
            wiki.store.part("linker")
            entities = partial(_entities_of, wiki)
        if old and not anew:
            return IndexSetup(old.store, options, old.manifest["stemmer"], encoder, entities)
        if encoder is None and wiki.encoder:
            encoder = IndexEncoder(wiki.encoder.encoder.identity(), wiki.encoder.encoder)
        return IndexSetup(
            wiki.store, options, wiki.store.terms.vocabulary.stemmer, encoder, entities
        )

    def _replaceable(self) -> Snapshot:
        """The index that is already in the folder, if it can be compared with a new one."""
        try:
            return self._read()
        except (InputError, StoreError) as error:
            raise self._would_lose(f"it cannot be read ({str(error).rstrip('.')})") from error

    def _would_lose(self, reason: str) -> InputError:
        return InputError(
            f"There is already an index at {self.path}, and {reason}. Nothing was changed. To add "
            "to it, use wiki.open_index(path).add(docs); to delete it, pass replace=True."
        )

    def _sync(self, sources: Any, reading: Reading | None, options: IndexOptions) -> IndexChanges:
        from wikisense.search.syncing import FileSync

        is_one = isinstance(sources, str | os.PathLike)
        paths = [sources] if is_one else list(many(sources, "sources"))
        for path in paths:
            one_path(path, "source")
        sync = FileSync(paths, _reading(reading), self.path)
        with self._writing():
            if self._folder.is_made:
                return sync.run(self._update(self._read()))
            return sync.run(self._update(None, self._setup(options)))


def _entities_of(wiki: "Wiki", texts: list[str]) -> list[list[str]]:
    return [[each.title or each.name for each in own] for own in wiki.entities_many(texts)]


def checked_options(options: IndexOptions | None) -> IndexOptions | None:
    if optional(options, "options", IndexOptions) is None:
        return None
    return IndexOptions(**{name: one_flag(flag, name) for name, flag in vars(options).items()})


def _reading(given: Reading | None) -> Reading:
    reading = optional(given, "reading", Reading) or Reading()
    for name in ("id_column", "text_column", "title_column", "format"):
        if (value := getattr(reading, name)) is not None:
            one_text(value, name)
    for name in ("header", "line_ids", "skip_bad", "replace", "allow_empty", "restore"):
        one_flag(getattr(reading, name), name)
    if not callable(reading.progress):
        raise InputError(f"progress must be a function, not {type(reading.progress).__name__}.")
    return reading
