"""A lasting index of a user's documents."""

import contextlib
import itertools
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from wikisense._core.arrays import ABSENT
from wikisense._core.display import PerText, Results
from wikisense._core.validation import (
    how_many,
    many,
    many_documents,
    many_texts,
    one_flag,
    one_method,
    one_path,
    one_text,
    optional,
)
from wikisense.errors import InputError
from wikisense.search.entries import checked_ids, entries_of, id_strings
from wikisense.search.folder import IndexFolder, Manifest
from wikisense.search.methods import method_parts
from wikisense.search.options import IndexOptions as IndexOptions
from wikisense.search.options import Reading
from wikisense.search.origin import fingerprint, generation_for
from wikisense.search.results import DocumentId, Hit, IndexChanges
from wikisense.search.searcher import Found, Request, Searcher
from wikisense.search.snapshot import Snapshot
from wikisense.store.generation import Store

if TYPE_CHECKING:
    from wikisense.relatedness.cross_lingual import Bridge
    from wikisense.search.updating import Update

StrPath = str | os.PathLike[str]
Documents = Iterable[Mapping[str, Any]]

_QUERIES_AT_ONCE = 64
_HITS_AT_ONCE = 1 << 20


class Choices(TypedDict, total=False):
    bridge: "Bridge | None"  # from the queries' language to that of the index
    translator: Callable[[str], str] | None  # likewise
    spaces: Iterable[Any]  # the wikis that `sr-text` and `sr-word` go by, in place of its own
    rerank: bool  # whether those two score only the lexical hits


class Index:
    """Safe to share between threads. It sees the index as it opened it or last changed it."""

    def __init__(self, store: Store, folder: IndexFolder) -> None:
        self._store, self._folder, self._lock = store, folder, threading.Lock()

    @classmethod
    def create(
        cls, store: Store, docs: Documents, path: StrPath, options: IndexOptions | None = None
    ) -> "Index":
        """An index that is already at `path` answers until this one is whole, and is then gone."""
        index, docs = cls(store, _folder(path)), many_documents(docs)
        with index._updating(_options(options) or IndexOptions()) as update:
            update.add(entries_of(docs))
            update.commit()
        return index

    @classmethod
    def open(cls, store: Store, path: StrPath, manifest: Manifest | None = None) -> "Index":
        """With the `manifest` of an `Index` that is still open, it sees what that one sees."""
        index = cls(store, _folder(path))
        index._searcher = Searcher(index._read(manifest))
        return index

    @classmethod
    def of_files(
        cls,
        store: Store,
        sources: Iterable[StrPath],
        path: StrPath,
        reading: Reading | None = None,
        options: IndexOptions | None = None,
    ) -> tuple["Index", IndexChanges]:
        """`sync` on the index at `path`, which is made with `options` if there is none."""
        index = cls(store, _folder(path))
        return index, index._sync(sources, reading, _options(options) or IndexOptions())

    def __reduce__(self) -> tuple[Any, ...]:
        return Index.open, (self._store, self.path)

    def __repr__(self) -> str:
        return f"<Index of {len(self):,} documents at {self.path}>"

    def __len__(self) -> int:
        return self._searcher.index.count

    def __contains__(self, id: object) -> bool:
        index = self._searcher.index
        with index.reading():
            return bool(index.find(id_strings(checked_ids([id])))[0] != ABSENT)

    @property
    def path(self) -> Path:
        return self._folder.path

    @property
    def manifest(self) -> Manifest:
        """The list of the stored parts that this object reads."""
        return self._searcher.index.manifest

    @property
    def options(self) -> IndexOptions:
        return IndexOptions(**self._searcher.index.manifest["options"])

    @property
    def is_current(self) -> bool:
        """False if it was made with another build of the knowledge base. See `refresh`."""
        made_with = self._searcher.index.manifest["origin"]["fingerprint"]
        return bool(made_with == fingerprint(self._store))

    def verify(self) -> None:
        """Read every array, and raise an error if any is damaged."""
        with self._folder.naming_damage():
            self._searcher.index.verify()

    def add(self, docs: Documents) -> IndexChanges:
        """Add dicts or rows with an `id` and a `text`. One whose id is there replaces the old."""
        docs = many_documents(docs)
        with self._updating() as update:
            update.add(entries_of(docs))
            return update.commit()

    def delete(self, ids: Iterable[DocumentId] | DocumentId) -> IndexChanges:
        """An id that is not there is passed over; the result tells how many were."""
        is_one = isinstance(ids, str) or not isinstance(ids, Iterable | Sized)
        strings = id_strings(checked_ids([ids] if is_one else many(ids, "ids")))
        with self._updating() as update:
            if update.old:
                found = update.old.find(strings)
                update.delete(found[found != ABSENT])
            return update.commit()

    def sync(
        self, sources: StrPath | Iterable[StrPath], reading: Reading | None = None
    ) -> IndexChanges:
        """Bring the index up to date with files and folders, reading only what has changed."""
        return self._sync(sources, reading, self.options)

    def refresh(self, options: IndexOptions | None = None) -> None:
        """Index the documents again with the knowledge base as it was opened, and compact it."""
        with self._updating(_options(options), again=True) as update:
            update.commit()

    def search(
        self,
        query: str,
        k: int = 10,
        method: str | None = None,
        *,
        explain: bool = False,
        **choices: Unpack[Choices],
    ) -> list[Hit]:
        """The best documents for a query, which is plain text: no character is an operator."""
        searcher, request = self._searcher, _request(method, choices)
        k = min(how_many(k), searcher.index.count)
        return _hits(searcher, [one_text(query, "query")], k, request, explain)[0]

    def search_many(
        self,
        queries: Iterable[str],
        k: int = 10,
        method: str | None = None,
        *,
        explain: bool = False,
        **choices: Unpack[Choices],
    ) -> list[list[Hit]]:
        searcher, request = self._searcher, _request(method, choices)
        k = min(how_many(k), searcher.index.count)
        batches = _batches(many_texts(queries), k)
        return PerText(h for batch in batches for h in _hits(searcher, batch, k, request, explain))

    def rank(
        self,
        queries: Iterable[str],
        k: int = 10,
        method: str | None = None,
        **choices: Unpack[Choices],
    ) -> Iterator[tuple[list[DocumentId], list[float]]]:
        """Only the ids and scores of each query's hits, as a stream."""
        searcher, request = self._searcher, _request(method, choices)
        k = min(how_many(k), searcher.index.count)
        for batch in _batches(many_texts(queries), k):
            yield from _found(searcher, batch, k, request)[1] if k else [([], []) for _ in batch]

    def _sync(self, sources: Any, reading: Reading | None, options: IndexOptions) -> IndexChanges:
        from wikisense.search.syncing import Sync

        is_one = isinstance(sources, str | os.PathLike)
        paths = [sources] if is_one else list(many(sources, "sources"))
        for path in paths:
            one_path(path, "source")
        sync = Sync(paths, _reading(reading), self.path)
        with self._updating(options, unless_made=True) as update:
            return sync.run(update)

    def _read(self, pinned: Manifest | None = None) -> Snapshot:
        manifest, parts = self._folder.read(pinned)
        store = generation_for(manifest["origin"], self._store, self._folder)
        return Snapshot(self._folder, manifest, parts, store)

    @contextlib.contextmanager
    def _updating(
        self, anew: IndexOptions | None = None, *, unless_made: bool = False, again: bool = False
    ) -> Iterator["Update"]:
        """An update of the index as it now is on disk; or, with `anew`, of an empty one."""
        from wikisense.search.updating import Update

        self._store.part("terms")
        with self._lock, self._folder.writing(), self._store.reading():
            if again or anew is None or (unless_made and self._folder.is_made):
                old = self._read()
                options = (again and anew) or IndexOptions(**old.manifest["options"])
                base = (self._store, options, None) if again else (old.store, options, old)
                with old.reading(), Update(self._folder, *base) as update:
                    if again:
                        update.copy(old)
                    yield update
                # Our own leases would keep the old parts from being cleared away.
                update.old = None
                del old, base
            else:
                with Update(self._folder, self._store, anew, None) as update:
                    yield update
            self._searcher = Searcher(self._read())


def _folder(path: StrPath) -> IndexFolder:
    return IndexFolder.at(one_path(path, "index's path"))


def _options(options: IndexOptions | None) -> IndexOptions | None:
    if optional(options, "options", IndexOptions) is None:
        return None
    return IndexOptions(**{name: one_flag(flag, name) for name, flag in vars(options).items()})


def _reading(given: Reading | None) -> Reading:
    reading = optional(given, "reading", Reading) or Reading()
    for name in ("id_column", "text_column", "title_column", "format"):
        if (value := getattr(reading, name)) is not None:
            one_text(value, name)
    for name in ("header", "line_ids", "skip_bad"):
        one_flag(getattr(reading, name), name)
    if not callable(reading.progress):
        raise InputError(f"progress must be a function, not {type(reading.progress).__name__}.")
    return reading


def _request(method: str | None, choices: Choices) -> Request:
    method = one_method(method)
    if not choices:
        return Request(method_parts(method))
    if unknown := choices.keys() - Choices.__annotations__.keys():
        raise TypeError(f"search() got an unexpected keyword argument {min(unknown)!r}")
    given = choices.get("spaces")
    wikis = () if given is None else [given] if hasattr(given, "store") else many(given, "spaces")
    stores = tuple(getattr(wiki, "store", None) for wiki in wikis)
    spaces = tuple(store for store in stores if isinstance(store, Store))
    bridge, translator = choices.get("bridge"), choices.get("translator")
    if spaces != stores:
        raise InputError("The spaces must be a list of wikis from wikisense.open.")
    if translator is not None and not callable(translator):
        raise InputError("A translator is a function from a query to its translation.")
    if spaces and bridge is not None:
        raise InputError("A bridge has its own concepts, so it goes without other spaces.")
    rerank = one_flag(choices.get("rerank"), "rerank")
    return Request(method_parts(method), bridge, translator, spaces, rerank)


def _batches(texts: Iterable[str], k: int) -> Iterator[list[str]]:
    remaining, size = iter(texts), max(min(_QUERIES_AT_ONCE, _HITS_AT_ONCE // max(k, 1)), 1)
    while batch := list(itertools.islice(remaining, size)):
        yield batch


def _hits(
    searcher: Searcher, texts: list[str], k: int, request: Request, explain: bool
) -> list[list[Hit]]:
    explained = request if one_flag(explain, "explain") else None
    if not k:
        return [Results() for _ in texts]
    found, rows = _found(searcher, texts, k, request)
    documents = found.ranking.documents.tolist()
    return [
        Results(Hit.deferred(*row, documents[n], partial(searcher.details, found, n, explained)))
        for n, row in enumerate(rows)
    ]


def _found(
    searcher: Searcher, texts: list[str], k: int, request: Request
) -> tuple[Found, list[tuple[list[DocumentId], list[float]]]]:
    """Also gives the ids and scores of each query's hits."""
    with searcher.index.reading():
        found = searcher.find(texts, k, request)
        documents, scores = found.ranking
        ids = searcher.index.ids(documents[scores.astype(bool)])
    rows, end = [], 0
    for row in scores.tolist():
        if not row[-1]:
            del row[row.index(0) :]
        rows.append((ids[end : (end := end + len(row))], row))
    return found, rows
