"""A lasting index of a user's documents."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self

from wikisense._core.arrays import ABSENT
from wikisense._core.pickling import forget, reduce_once
from wikisense.search.entries import checked_ids, id_strings
from wikisense.search.folder import IndexFolder
from wikisense.search.index_queries import IndexQueries
from wikisense.search.index_updates import IndexUpdates, StrPath, checked_options
from wikisense.search.options import IndexOptions, Reading
from wikisense.search.origin import fingerprint
from wikisense.search.results import (
    DocumentId,
    IndexChanges,
    IndexedDocument,
)

if TYPE_CHECKING:
    from wikisense.wiki import Wiki


class Index(IndexQueries, IndexUpdates):
    """A search index of your documents, from `wiki.index` or `wiki.open_index`.

    It is safe to share between threads. It sees the index as it was when this object opened,
    changed or reloaded it. Every update is atomic, also when its process is killed.

    Example:
        >>> with wiki.index([{"id": "a", "text": "Tigers hunt at night."}], "notes") as index:
        ...     index.search("tiger")[0].text
        'Tigers hunt at night.'
    """

    @classmethod
    def _opened(cls, wiki: "Wiki", path: StrPath) -> "Index":
        index = cls(wiki, IndexFolder.at(path))
        index._move_to(index._read())
        return index

    def __reduce__(self) -> tuple[Any, ...]:
        # The token belongs to the snapshot, so a worker opens the index again after an update.
        return reduce_once(self._searcher, Index._opened, self._wiki, self.path)

    def __repr__(self) -> str:
        if self._open is None:
            return f"<closed Index at {self.path}>"
        return f"<Index of {len(self):,} documents at {self.path}>"

    def __len__(self) -> int:
        return self._searcher.index.count

    def __contains__(self, id: object) -> bool:
        index = self._searcher.index
        with index.reading():
            return bool(index.find(id_strings(checked_ids([id])))[0] != ABSENT)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def encoder_name(self) -> str | None:
        """The encoder whose vectors its passages have, if any."""
        encoder = self._searcher.encoder
        return str(encoder.identity["name"]) if encoder else None

    @property
    def is_current(self) -> bool:
        """False if it was made with another build of the knowledge base. See `refresh`."""
        made_with = self._searcher.index.manifest["origin"]["fingerprint"]
        return bool(made_with == fingerprint(self._wiki.store))

    def close(self) -> None:
        """Let go of its files. Leaving a `with` block does this too.

        Its hits stay usable. Closing twice does nothing; any other call then raises StoreError.

        Example:
            >>> index = wiki.index([{"id": "a", "text": "Tigers hunt."}], "notes")
            >>> hits = index.search("tiger")
            >>> index.close()
            >>> hits[0].text
            'Tigers hunt.'
        """
        with self._lock:
            self._release()
            forget(self)
            self._open = None

    def reload(self) -> bool:
        """Take in the updates that other objects or processes have made since.

        Returns:
            Whether there were any. If not, it has cost one look at a file.

        Example:
            >>> index = wiki.index([], "notes")
            >>> _ = wiki.open_index("notes").add([{"id": "a", "text": "Tigers hunt."}])
            >>> len(index), index.reload(), len(index)
            (0, True, 1)
        """
        if self._folder.version() == self._searcher.index.version:
            return False
        with self._lock:
            self._move_to(self._read())
        return True

    def verify(self) -> None:
        """Read every array, and raise StoreError if any is damaged.

        Example:
            >>> wiki.index([{"id": "a", "text": "Tigers hunt."}], "notes").verify()
        """
        with self._folder.naming_damage():
            self._searcher.index.verify()

    def get(self, id: DocumentId) -> IndexedDocument | None:
        """One document, with its text and other fields.

        Args:
            id: The document's id.

        Returns:
            Its `id`, `title`, `text` and `metadata`; None if there is no such document.

        Raises:
            InputError: The id is neither a str nor an int.

        Example:
            >>> index = wiki.index([{"id": 7, "text": "Tigers hunt.", "year": 2024}], "notes")
            >>> index.get(7).metadata
            {'year': 2024}
        """
        index = self._searcher.index
        with index.reading():
            (number,) = index.find(id_strings(checked_ids([id]))).tolist()
            return None if number == ABSENT else index.document(number)


def index_files(
    wiki: "Wiki",
    sources: Iterable[StrPath],
    path: StrPath,
    reading: Reading | None = None,
    options: IndexOptions | None = None,
) -> tuple[Index, IndexChanges]:
    """`sync` on the index at `path`, which is made with `options` if there is none."""
    index = Index(wiki, IndexFolder.at(path))
    return index, index._sync(sources, reading, checked_options(options) or IndexOptions())
