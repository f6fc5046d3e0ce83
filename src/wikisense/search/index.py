"""A lasting index of a user's documents."""

import contextlib
import copy
import itertools
import os
import threading
import weakref
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack

from wikisense._core.arrays import ABSENT
from wikisense._core.display import PerText, Results
from wikisense._core.pickling import forget, reduce_once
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
from wikisense.errors import InputError, StoreError
from wikisense.search.encoder_vectors import IndexEncoder
from wikisense.search.entries import checked_ids, entries_of, id_strings
from wikisense.search.filters import conditions_of
from wikisense.search.folder import IndexFolder
from wikisense.search.methods import method_parts
from wikisense.search.options import IndexOptions as IndexOptions
from wikisense.search.options import Reading
from wikisense.search.origin import fingerprint
from wikisense.search.results import (
    DocumentId,
    DocumentPassage,
    Hit,
    IndexChanges,
    IndexedDocument,
    ValueCount,
)
from wikisense.search.searcher import Searcher, SearchRequest, SearchRun
from wikisense.search.snapshot import Snapshot
from wikisense.store.generation import Store
from wikisense.text.doc import Doc

if TYPE_CHECKING:
    from wikisense.qa.neural import Neural
    from wikisense.qa.results import Answer
    from wikisense.relatedness.cross_lingual import Bridge
    from wikisense.search.updating import IndexUpdate
    from wikisense.search.writing import IndexSetup
    from wikisense.wiki import Wiki

StrPath = str | os.PathLike[str]
Documents = Iterable[Mapping[str, Any]]

_QUERIES_AT_ONCE = 64
_HITS_AT_ONCE = 1 << 20
_PASSAGES_FOR_AN_ANSWER = 25


class SearchChoices(TypedDict, total=False):
    bridge: "Bridge | None"
    translator: Callable[[str], str] | None
    spaces: Iterable[Any]
    rerank: bool


class Index:
    """A search index of your documents, from `wiki.index` or `wiki.open_index`.

    It is safe to share between threads. It sees the index as it was when this object opened,
    changed or reloaded it. Every update is atomic, also when its process is killed.

    Example:
        >>> with wiki.index([{"id": "a", "text": "Tigers hunt at night."}], "notes") as index:
        ...     index.search("tiger")[0].text
        'Tigers hunt at night.'
    """

    def __init__(self, wiki: "Wiki", folder: IndexFolder) -> None:
        # A copy, since the caller may close the wiki and go on with the index.
        self._open: tuple[Wiki, Searcher | None] | None = copy.copy(wiki), None
        self._folder, self._lock = folder, threading.RLock()
        self._release: Callable[[], object] = lambda: None

    @classmethod
    def _create(
        cls,
        wiki: "Wiki",
        docs: Documents,
        path: StrPath,
        options: IndexOptions | None,
        replace: bool,
    ) -> "Index":
        index, docs = cls(wiki, IndexFolder.at(path)), many_documents(docs)
        replace, options = one_flag(replace, "replace"), _options(options) or IndexOptions()
        with index._writing():
            old = None if replace or not index._folder.is_made else index._replaceable()
            update = index._update(None, index._setup(options))
            update.add(entries_of(docs))
            if old and (lost := update.lacking(old)) is not None:
                raise index._would_lose(f"its document {lost!r} is not among these, or differs")
            update.commit()
        return index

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
    def path(self) -> Path:
        """Its folder."""
        return self._folder.path

    @property
    def options(self) -> IndexOptions:
        """What it stores beside the words."""
        return IndexOptions(**self._searcher.index.manifest["options"])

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
        options = _options(options)
        with self._writing():
            old = self._read()
            setup = self._setup(options or IndexOptions(**old.manifest["options"]), old, anew=True)
            update = self._update(None, setup)
            with old.reading():
                update.copy(old)
            update.commit()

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

    def search(
        self,
        query: str,
        k: int = 10,
        method: str | None = None,
        *,
        where: dict[str, Any] | None = None,
        explain: bool = False,
        **choices: Unpack[SearchChoices],
    ) -> list[Hit]:
        """Find the documents that best match a query.

        Args:
            query: Plain text: no character is an operator.
            k: The most hits.
            method: "fused" (the default), "bm25", "rm3", "tfidf", "sr-text", "sr-word", or a sum
                such as "bm25+sr-text".
            where: Only documents whose fields match: a value, as in {"year": 2024}; any of a list;
                or a range, as in {"year": {"gte": 2020, "lt": 2025}}.
            explain: Give each hit the concepts that it shares with the query.
            **choices: `bridge` or `translator`, for a query in another language. For "sr-text" and
                "sr-word": `spaces`, the wikis to go by, and `rerank`, to score only BM25's hits.

        Returns:
            The hits, best first, each with its document's text and metadata.

        Raises:
            InputError: The method is unknown, or the filter is malformed.

        Example:
            >>> docs = [{"id": y, "text": "Tigers hunt.", "year": y} for y in (2023, 2024)]
            >>> [hit.id for hit in wiki.index(docs, "notes").search("tiger", where={"year": 2024})]
            [2024]
        """
        searcher, request = self._searcher, self._request(method, where, choices)
        k = min(how_many(k), searcher.index.count)
        return self._hits(searcher, [one_text(query, "query")], k, request, explain)[0]

    def search_many(
        self,
        queries: Iterable[str],
        k: int = 10,
        method: str | None = None,
        *,
        where: dict[str, Any] | None = None,
        explain: bool = False,
        **choices: Unpack[SearchChoices],
    ) -> list[list[Hit]]:
        """`search` for many queries, which is quicker than one by one.

        Args:
            queries: Plain texts.
            k: The most hits for each.
            method: As for `search`.
            where: As for `search`.
            explain: As for `search`.
            **choices: As for `search`.

        Returns:
            Each query's hits.

        Raises:
            InputError: The method is unknown, or the filter is malformed.

        Example:
            >>> index = wiki.index([{"id": "a", "text": "Tigers hunt."}], "notes")
            >>> [len(hits) for hits in index.search_many(["tiger", "qqq"])]
            [1, 0]
        """
        searcher, request = self._searcher, self._request(method, where, choices)
        k = min(how_many(k), searcher.index.count)
        batches = _batches(many_texts(queries), k)
        return PerText(
            h for some in batches for h in self._hits(searcher, some, k, request, explain)
        )

    def rank(
        self,
        queries: Iterable[str],
        k: int = 10,
        method: str | None = None,
        *,
        where: dict[str, Any] | None = None,
        **choices: Unpack[SearchChoices],
    ) -> Iterator[tuple[list[DocumentId], list[float]]]:
        """Only the ids and scores of each query's hits: the quickest way to run many.

        Args:
            queries: Plain texts. They are read as the results are.
            k: The most hits for each.
            method: As for `search`.
            where: As for `search`.
            **choices: As for `search`.

        Returns:
            A stream with each query's ids and scores.

        Raises:
            InputError: The method is unknown, or the filter is malformed.

        Example:
            >>> index = wiki.index([{"id": "a", "text": "Tigers hunt."}], "notes")
            >>> [ids for ids, scores in index.rank(["tiger"])]
            [['a']]
        """
        searcher, request = self._searcher, self._request(method, where, choices)
        k = min(how_many(k), searcher.index.count)
        for batch in _batches(many_texts(queries), k):
            yield from _ranked(searcher, batch, k, request)[1] if k else [([], []) for _ in batch]

    def passages(
        self, query: str, k: int = 10, where: dict[str, Any] | None = None
    ) -> list[DocumentPassage]:
        """Find the passages of the documents that best match a query.

        Documents are cut at Markdown headings and sentence ends, into at most 1,000 characters.

        Args:
            query: Plain text.
            k: The most passages.
            where: Only documents whose fields match, as in {"year": 2024}.

        Returns:
            The passages, best first, each with its document's id and metadata, its `start` and
            `end` in that document's text, and its `section`.

        Raises:
            InputError: The filter is malformed.

        Example:
            >>> text = "# Cats\\n## Diet\\nTigers eat deer.\\n## Range\\nThey live in Asia."
            >>> [best] = wiki.index([{"id": "a", "text": text}], "notes").passages("deer", k=1)
            >>> best.section, text[best.start : best.end]
            ('Cats > Diet', 'Tigers eat deer.')
        """
        searcher, query, k = self._searcher, one_text(query, "query"), how_many(k)
        conditions = conditions_of(where, self._wiki.store)
        with searcher.index.reading():
            k = min(k, searcher.index.passages.count)
            return Results(searcher.passages(query, k, conditions) if k else [])

    def ask(
        self,
        question: str,
        k: int = 5,
        where: dict[str, Any] | None = None,
        *,
        neural: "bool | Neural" = False,
    ) -> list["Answer"]:
        """Answer a question from the documents, with the sentence that says so.

        Args:
            question: In English.
            k: The most answers.
            where: Only documents whose fields match, as in {"year": 2024}.
            neural: Also read with a pretrained model, as `Wiki.ask` does.

        Returns:
            Answers as from `Wiki.ask`, best first, each with its document's `id`; none if the
            documents do not say.

        Raises:
            InputError: The question is too long, or the filter is malformed.
            UnsupportedError: The knowledge base is not in English.

        Example:
            >>> docs = [{"id": "a", "text": "The Zorbex factory was opened in 1987."}]
            >>> [answer] = wiki.index(docs, "notes").ask("When was the Zorbex factory opened?", k=1)
            >>> answer.id, "1987" in answer.text
            ('a', True)
        """
        wiki = self._wiki
        question = Doc(one_text(question, "question"), wiki.store).text
        passages = self.passages(wiki._query_of_question(question), _PASSAGES_FOR_AN_ANSWER, where)
        answers = wiki._answer_from_passages(question, passages, k, neural)
        # The reader goes by words, so "JFK" must become the "John F. Kennedy" of the passages.
        if passages and not answers and (other := self._searcher.reworded(question)) != question:
            return wiki._answer_from_passages(other, passages, k, neural)
        return answers

    def counts(
        self, field: str, k: int = 100, where: dict[str, Any] | None = None
    ) -> list[ValueCount]:
        """Count the documents by the values of a field.

        Args:
            field: A field of the metadata; or "entity", in an index that has entities.
            k: The most values.
            where: Only documents whose fields match, as in {"year": 2024}.

        Returns:
            Each `value`, as text, with its `count`; the commonest first.

        Raises:
            InputError: The filter is malformed.

        Example:
            >>> docs = [{"id": n, "text": "", "tags": ["a", "b"][:n]} for n in (1, 2)]
            >>> [(each.value, each.count) for each in wiki.index(docs, "notes").counts("tags")]
            [('a', 2), ('b', 1)]
        """
        index, field, counts = self._searcher.index, one_text(field, "field"), Counter[str]()
        with index.reading():
            passing = index.passing(conditions_of(where, self._wiki.store))
            for segment, span in index.documents.spans.items():
                counts.update(dict(segment.values.counts(field, passing[span])))
            if not counts:
                index.warn_if_unknown(field)
        ordered = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
        return Results(itertools.starmap(ValueCount, ordered[: how_many(k)]))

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

    def _request(self, method: str | None, where: Any, choices: SearchChoices) -> SearchRequest:
        conditions = () if where is None else conditions_of(where, self._wiki.store)
        request = SearchRequest(method_parts(one_method(method)), conditions)
        return _with_choices(request, choices) if choices else request

    def _hits(
        self, searcher: Searcher, texts: list[str], k: int, request: SearchRequest, explain: bool
    ) -> list[list[Hit]]:
        explain, store = one_flag(explain, "explain"), self._wiki.store
        if not k:
            return [Results() for _ in texts]
        run, rows = _ranked(searcher, texts, k, request)
        found: list[list[Hit]] = []
        for query, (numbers, row) in enumerate(
            zip(run.ranking.documents.tolist(), rows, strict=True)
        ):
            reader = searcher.reader(run, query, len(row[0]), store)
            found.append(Results(Hit.deferred(*row, numbers, reader)))
            for hit, number in zip(found[-1], numbers, strict=False) if explain else ():
                with searcher.index.reading():
                    concepts = searcher.concepts(run, query, request, number)
                object.__setattr__(hit, "concepts", concepts)
        return found


def index_files(
    wiki: "Wiki",
    sources: Iterable[StrPath],
    path: StrPath,
    reading: Reading | None = None,
    options: IndexOptions | None = None,
) -> tuple[Index, IndexChanges]:
    """`sync` on the index at `path`, which is made with `options` if there is none."""
    index = Index(wiki, IndexFolder.at(path))
    return index, index._sync(sources, reading, _options(options) or IndexOptions())


def _entities_of(wiki: "Wiki", texts: list[str]) -> list[list[str]]:
    return [[each.title or each.name for each in own] for own in wiki.entities_many(texts)]


def _options(options: IndexOptions | None) -> IndexOptions | None:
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


def _with_choices(request: SearchRequest, choices: SearchChoices) -> SearchRequest:
    if unknown := choices.keys() - SearchChoices.__annotations__.keys():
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
    return request._replace(bridge=bridge, translator=translator, spaces=spaces, rerank=rerank)


def _batches(texts: Iterable[str], k: int) -> Iterator[list[str]]:
    remaining, size = iter(texts), max(min(_QUERIES_AT_ONCE, _HITS_AT_ONCE // max(k, 1)), 1)
    while batch := list(itertools.islice(remaining, size)):
        yield batch


def _ranked(
    searcher: Searcher, texts: list[str], k: int, request: SearchRequest
) -> tuple[SearchRun, list[tuple[list[DocumentId], list[float]]]]:
    """Also gives the ids and scores of each query's hits."""
    with searcher.index.reading():
        run = searcher.find(texts, k, request)
        documents, scores = run.ranking
        ids = searcher.index.ids(documents[scores.astype(bool)])
    rows, end = [], 0
    for row in scores.tolist():
        if not row[-1]:
            del row[row.index(0) :]
        rows.append((ids[end : (end := end + len(row))], row))
    return run, rows
