"""One atomic change to an index: new segments, merged or purged old ones, and a new manifest."""

import dataclasses
from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np

from wikisense._core.arrays import ABSENT, Array
from wikisense._core.strings import Numbering, Strings
from wikisense.errors import InputError
from wikisense.search import merging, writing
from wikisense.search.encoder_vectors import KnownVectors, known_vectors
from wikisense.search.entries import IndexEntry, id_strings, in_groups
from wikisense.search.folder import IndexFolder
from wikisense.search.origin import origin_of
from wikisense.search.results import IndexChanges
from wikisense.search.segment import IndexSegment
from wikisense.search.snapshot import Snapshot
from wikisense.search.sources import SyncedFiles, deletion_keys
from wikisense.search.writing import IndexSetup, SegmentWriter
from wikisense.store import pins
from wikisense.text.stems import stemmer_version
from wikisense.text.tokens import TOKENISER_VERSION

# Replaced documents are purged at once from a segment up to this cost, and from a larger one when
# there are more than so many. Purging at every replacement would make its time grow with the index.
_PURGED_AT_ONCE, _MOST_REPLACED = 1 << 17, 1000

# Hears of documents that take the ids of older ones: the entries, and those documents' numbers.
OnReplacing = Callable[[list[IndexEntry], Array], None]


class IndexUpdate:
    """Needs the folder's `writing`. Nothing shows until `commit`. Without `old`, it starts anew."""

    def __init__(self, folder: IndexFolder, setup: IndexSetup, old: Snapshot | None) -> None:
        self.old, self._folder, self._setup = old, folder, setup
        # For each segment in order, the documents that no longer count.
        self._dead = {segment: set(own) for segment, own in old.replaced.items()} if old else {}
        self._given, self._replaced, self._deleted = Numbering(), 0, 0
        self._writer: SegmentWriter | None = None
        self._written: list[IndexSegment] = []

    @cached_property
    def synced(self) -> SyncedFiles:
        """Changes to it are committed too."""
        return synced_files(self.old)

    def add(self, entries: Iterable[IndexEntry], on_replacing: OnReplacing | None = None) -> None:
        for group in in_groups(entries):
            ids, before = id_strings(entry.id for entry in group), self._given.size
            repeats = np.flatnonzero(self._given.add(ids) != before + np.arange(len(group)))
            if len(repeats):
                raise duplicate_id(group[repeats[0]], "an earlier document")
            known: KnownVectors = {}
            if self.old and len(places := np.flatnonzero((found := self.old.find(ids)) != ABSENT)):
                if on_replacing:
                    on_replacing([group[place] for place in places], found[places])
                self._replaced += len(places)
                for segment, _, own in self.old.by_segment(np.sort(found[places])):
                    self._dead[segment].update(own.tolist())
                    known |= known_vectors(segment, own)
            self._write(group, ids, known)

    def delete(self, documents: Array) -> None:
        """For good: those that came from files do not return when the files are read again."""
        for segment, _, own in self.old.by_segment(np.unique(documents)) if self.old else ():
            self._drop(segment, own)
            files = segment.part.array("files")
            filed = own[files[own] != 0]
            for file, document in zip(files[filed].tolist(), segment.read(filed), strict=True):
                self.synced.deleted |= deletion_keys(document.id, file, document.text)

    def delete_files(self, keys: list[int]) -> None:
        """Delete what the index had from these files, and has not been given again."""
        for segment in self._dead if keys else ():
            self._drop(segment, np.flatnonzero(np.isin(segment.part.array("files"), keys)))

    def copy(self, source: Snapshot) -> None:
        """Index another snapshot's documents again."""
        self.synced = synced_files(source)
        for segment in source.segments:
            for some, fields in segment.stored(source.live_in(segment)):
                rows = zip(segment.read(some), fields.files.tolist(), strict=True)
                entries = [
                    IndexEntry(d.id, d.text, d.title, d.metadata, 0, file) for d, file in rows
                ]
                self._given.add(fields.ids)
                self._write(entries, fields.ids, known_vectors(segment, some))

    def lacking(self, other: Snapshot) -> str | None:
        """The id of a document that `other` has, and that was not given with the same text."""
        self._finish_segment()
        for old in other.segments:
            for some, fields in old.stored(other.live_in(old)):
                texts, is_kept = fields.texts.raws(), np.zeros(len(some), np.bool_)
                for new in self._written:
                    found = new.ids.find_all(fields.ids)
                    places = np.argsort(found)[np.count_nonzero(found == ABSENT) :]
                    again = (t for _, own in new.stored(found[places]) for t in own.texts.raws())
                    is_kept[places] = [texts[at] == t for at, t in zip(places, again, strict=True)]
                if not is_kept.all():
                    return fields.ids.text(int(is_kept.argmin()))
        return None

    def commit(self) -> IndexChanges:
        old, added = self.old, self._given.size - self._replaced
        total = (old.count if old else 0) + added - self._deleted
        changes = IndexChanges(added, self._replaced, self._deleted, total)
        has_news = "synced" in vars(self) and self.synced != synced_files(old)
        if old and not (self._given.size or self._deleted or has_news):
            return changes
        self._finish_segment()
        segments = self._merged()
        files = {segment.name: segment.part for segment in segments}
        sources = old.manifest["sources"] if old else None
        if has_news:
            sources, files[sources] = self._folder.save("sources", self.synced.arrays())
        elif old and sources:
            files[sources] = old.files[sources]
        setup, origin = self._setup, origin_of(self._setup.store)
        holder = self._folder.holder(origin["fingerprint"])
        holder.touch()
        pins.pin(setup.store.folder, holder)
        manifest = {
            "origin": origin,
            "options": dataclasses.asdict(setup.options),
            "encoder": setup.encoder and dict(setup.encoder.identity),
            "stemmer": setup.stemmer,
            "versions": {"tokeniser": TOKENISER_VERSION, "stemmer": stemmer_version(setup.stemmer)},
            "segments": [segment.name for segment in segments],
            "replaced": {s.name: sorted(self._dead[s]) for s in segments if self._dead.get(s)},
            "sources": sources,
        }
        self._folder.publish(manifest, files)
        return changes

    def _drop(self, segment: IndexSegment, documents: Array) -> None:
        new = set(documents.tolist()) - self._dead[segment]
        self._dead[segment] |= new
        self._deleted += len(new)

    def _write(self, entries: list[IndexEntry], ids: Strings, known: KnownVectors) -> None:
        self._writer = self._writer or SegmentWriter(self._setup)
        self._writer.add(entries, ids, known)
        if self._writer.cost >= writing.SEGMENT_COST:
            self._finish_segment()

    def _finish_segment(self) -> None:
        if self._writer:
            self._written.append(self._writer.finish(self._folder))
            self._writer = None

    def _merged(self) -> list[IndexSegment]:
        """The segments to publish. After a deletion, none holds anything that no longer counts."""
        every: dict[IndexSegment, set[int]] = self._dead | {
            segment: set() for segment in self._written
        }
        kept = [(segment, dead) for segment, dead in every.items() if len(dead) < segment.size]
        costs = [
            segment.cost * (segment.size - len(dead)) // segment.size for segment, dead in kept
        ]
        segments = []
        for group in merging.merge_groups(costs, writing.SEGMENT_COST):
            segment, dead = kept[group.start]
            if len(group) > 1 or (dead and self._needs_purging(segment, len(dead))):
                writer = SegmentWriter(self._setup)
                for segment, dead in kept[group.start : group.stop]:
                    writer.copy(segment, np.delete(np.arange(segment.size), list(dead)))
                segment = writer.finish(self._folder)
            segments.append(segment)
        return segments

    def _needs_purging(self, segment: IndexSegment, dead: int) -> bool:
        are_many = dead > min(_MOST_REPLACED, segment.size // 4)
        return bool(self._deleted) or segment.cost <= _PURGED_AT_ONCE or are_many


def synced_files(index: Snapshot | None) -> SyncedFiles:
    return SyncedFiles.read(index.files.get(index.manifest["sources"]) if index else None)


def duplicate_id(entry: IndexEntry, other: str) -> InputError:
    return InputError(
        f"{entry.where}: the id {entry.id!r} is a duplicate: {other} has it too. "
        "Give each document an id of its own."
    )
