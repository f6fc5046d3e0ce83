"""What an open index holds: its knowledge base, its folder, and the snapshot that it sees."""

import copy
import threading
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from wikisense.errors import StoreError
from wikisense.search.encoder_vectors import IndexEncoder
from wikisense.search.folder import IndexFolder
from wikisense.search.options import IndexOptions
from wikisense.search.searcher import Searcher
from wikisense.search.snapshot import Snapshot

if TYPE_CHECKING:
    from wikisense.wiki import Wiki


class IndexState:
    def __init__(self, wiki: "Wiki", folder: IndexFolder) -> None:
        # A copy, since the caller may close the wiki and go on with the index.
        self._open: tuple[Wiki, Searcher | None] | None = copy.copy(wiki), None
        self._folder, self._lock = folder, threading.RLock()
        self._release: Callable[[], object] = lambda: None

    @property
    def path(self) -> Path:
        """Its folder."""
        return self._folder.path

    @property
    def options(self) -> IndexOptions:
        """What it stores beside the words."""
        return IndexOptions(**self._searcher.index.manifest["options"])

    @property
    def _wiki(self) -> "Wiki":
        if self._open is None:
            raise StoreError("This Index is closed. Open it again with wiki.open_index.")
        return self._open[0]

    @property
    def _searcher(self) -> Searcher:
        if (state := self._open) is None or state[1] is None:
            raise StoreError("This Index is closed. Open it again with wiki.open_index.")
        return state[1]

    def _read(self) -> Snapshot:
        """The index as it now is on disk."""
        store, searcher = self._wiki.store, self._open and self._open[1]
        return Snapshot(self._folder, store, searcher.index if searcher else None)

    def _move_to(self, index: Snapshot) -> None:
        searcher, release = Searcher(index, self._encoder_of(index)), self._release
        self._open = self._wiki, searcher
        # Hits that outlive this object must not keep the snapshot either. The lock stands for
        # the object, since the copies in a worker process share it.
        self._release = finaliser = weakref.finalize(self._lock, searcher.release)
        finaliser.atexit = False
        release()

    def _encoder_of(self, index: Snapshot) -> IndexEncoder | None:
        identity, given = index.manifest["encoder"], self._wiki.encoder
        known = self._open and self._open[1] and self._open[1].encoder
        if known and known.identity == identity:
            return known
        return IndexEncoder(identity, given.encoder if given else None) if identity else None
