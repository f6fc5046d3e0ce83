"""An index as one update left it. Documents are numbered through its segments, in order.

Opening one takes no time in proportion to the index: all that does waits for the first search.
"""

import logging
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from wikisense._core.arrays import ABSENT, I64, Array, Bools, offsets_of
from wikisense._core.strings import Strings
from wikisense.search.array_file import ArrayFile
from wikisense.search.corpus import IndexCorpus, by_segment
from wikisense.search.filters import Condition
from wikisense.search.folder import IndexFolder, Manifest
from wikisense.search.lexicon import IndexLexicon
from wikisense.search.origin import generation_for
from wikisense.search.results import DocumentId, IndexedDocument
from wikisense.search.segment import IndexSegment
from wikisense.store.generation import SIGNS_OF_DAMAGE, Store

log = logging.getLogger(__name__)


class Snapshot:
    """Immutable, and safe to share between threads. `store` gives the words their meaning."""

    def __init__(
        self, folder: IndexFolder, given: Store, previous: "Snapshot | None" = None
    ) -> None:
        """Read the index as it now is. What `previous` has opened is not opened again."""
        self.folder, self.version = folder, folder.version()
        self.manifest: Manifest
        self.files: dict[str, ArrayFile]
        self.manifest, self.files = folder.read(previous.files if previous else {})
        origin = self.manifest["origin"]
        is_same = previous and previous.manifest["origin"] == origin
        self.store: Store = (
            previous.store if previous and is_same else generation_for(origin, given, folder)
        )
        known = {segment.name: segment for segment in previous.segments} if previous else {}
        self.segments: list[IndexSegment] = [
            known.get(name) or IndexSegment(name, self.files[name])
            for name in self.manifest["segments"]
        ]
        # For each segment, its documents that were replaced by later ones.
        self.replaced: dict[IndexSegment, list[int]] = {
            segment: self.manifest["replaced"].get(segment.name, []) for segment in self.segments
        }
        self._firsts = offsets_of(np.array([segment.size for segment in self.segments], np.int64))
        self.count = int(self._firsts[-1]) - sum(map(len, self.replaced.values()))

    def verify(self) -> None:
        for file in self.files.values():
            file.verify()

    def reading(self) -> "Snapshot":
        """In this context, if a large, unchecked array makes a reader fail, the damage is named."""
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, Exception):
            with self.folder.naming_damage(), self.store.reading():
                if isinstance(error, SIGNS_OF_DAMAGE):
                    self.verify()
                raise error

    @cached_property
    def lexicon(self) -> IndexLexicon:
        return IndexLexicon(self.segments, self.store, self.manifest["stemmer"])

    @cached_property
    def documents(self) -> IndexCorpus:
        live = np.ones(self._firsts[-1], np.bool_)
        for first, replaced in zip(self._firsts, self.replaced.values(), strict=False):
            live[first + np.array(replaced, np.int64)] = False
        return IndexCorpus({s: s.documents for s in self.segments}, live, self.lexicon)

    @cached_property
    def passages(self) -> IndexCorpus:
        """A document without text has an empty passage, which is not live."""
        has_text = _joined([s.spans.ends > s.spans.starts for s in self.segments])
        live = has_text & self.documents.live.repeat(np.diff(self.passage_bounds))
        return IndexCorpus({s: s.passages for s in self.segments}, live, self.lexicon)

    @cached_property
    def passage_bounds(self) -> I64:
        counts = [np.diff(segment.passage_bounds) for segment in self.segments]
        return offsets_of(np.concatenate([np.zeros(0, np.int64), *counts]))

    def passing(self, conditions: tuple[Condition, ...]) -> Bools:
        """For each document, whether it is live and meets the conditions."""
        passing = self.documents.live.copy()
        for condition in conditions:
            passing &= _joined([condition.passing(segment) for segment in self.segments])
            if not passing.any():
                self.warn_if_unknown(condition.field)
                break
        return passing

    def warn_if_unknown(self, field: str) -> None:
        known = {name for segment in self.segments for name in segment.values.names}
        if self.count and field not in {"id", "title", *known}:
            listed = ", ".join(sorted(known)[:20]) or "no metadata"
            hint = " Entities are indexed only on request." * (field == "entity")
            log.warning("No document has the field %r. The index has: %s.%s", field, listed, hint)

    def find(self, ids: Strings) -> I64:
        """The live document that has each id, or ABSENT."""
        found = np.full(ids.size, ABSENT, np.int64)
        for first, (segment, replaced) in zip(self._firsts, self.replaced.items(), strict=False):
            own = segment.ids.find_all(ids)
            has = (own != ABSENT) & ~np.isin(own, replaced) if replaced else own != ABSENT
            found[has] = own[has] + first
        return found

    def by_segment(self, documents: Array) -> Iterator[tuple[IndexSegment, Array | slice, Array]]:
        """Each segment that has some of these documents, their places, and their numbers in it."""
        return by_segment(self.segments, self._firsts, documents)

    def has_file(self, key: int) -> bool:
        """Whether any document came from the file with this key."""
        return bool(key) and any(key in s.part.array("files") for s in self.segments)

    def live_in(self, segment: IndexSegment) -> Array:
        return np.delete(np.arange(segment.size), self.replaced[segment])

    def ids(self, documents: list[int]) -> list[DocumentId]:
        if len(self.segments) == 1:
            return self.segments[0].ids_of(documents)
        ids = np.empty(len(documents), object)
        for segment, places, own in self.by_segment(np.array(documents, np.int64)):
            ids[places] = segment.ids_of(own.tolist())
        return list(ids.tolist())

    def document(self, number: int) -> IndexedDocument:
        segment, _, own = next(self.by_segment(np.array([number])))
        with self.reading():
            return segment.document(int(own[0]))

    def read(self, documents: Array) -> dict[int, IndexedDocument]:
        """Many documents, by number."""
        numbers = np.unique(documents)
        read = (each for segment, _, own in self.by_segment(numbers) for each in segment.read(own))
        return dict(zip(numbers.tolist(), read, strict=True))


def _joined(masks: list[Bools]) -> Bools:
    return np.concatenate([np.zeros(0, np.bool_), *masks])
