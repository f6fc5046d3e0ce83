"""One atomic change to an index: new segments, marks on what is deleted, and a new manifest."""

import contextlib
import dataclasses
import hashlib
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from wikisense._core.arrays import ABSENT, I64, Array, offsets_of, split_evenly
from wikisense._core.strings import Numbering, Strings
from wikisense.errors import InputError
from wikisense.search.entries import Entry, batch_of, in_groups
from wikisense.search.folder import IndexFolder
from wikisense.search.options import IndexOptions
from wikisense.search.origin import origin_of
from wikisense.search.results import IndexChanges
from wikisense.search.segment import Batch, Segment
from wikisense.search.snapshot import Files, Snapshot
from wikisense.search.writing import SEGMENT_TERMS, Lexicon, SegmentWriter
from wikisense.store import pins
from wikisense.store.generation import Store
from wikisense.text.stems import stemmer_version
from wikisense.text.tokens import TOKENISER_VERSION

_BYTES_AT_ONCE = 1 << 19
_TERMS_AT_ONCE = 1 << 22


class Update(contextlib.ExitStack):
    """Needs the folder's `writing`. Nothing shows until `commit`. Without `old`, it starts anew."""

    def __init__(
        self, folder: IndexFolder, store: Store, options: IndexOptions, old: Snapshot | None
    ) -> None:
        super().__init__()
        self.old, self._folder, self._store, self._options = old, folder, store, options
        self.files = files_of(old)
        # Files whose documents were not read again, but still count as given.
        self.standing: dict[int, str] = {}
        # Files that lost a document to another file, and so must be read when next they are given.
        self._displaced: set[int] = set()
        self._lexicon = Lexicon(store, old)
        self._live = old.live.copy() if old else np.zeros(0, np.bool_)
        self._frequencies = np.array(old.frequencies if old else [], np.int64)
        self._given, self._replaced = Numbering(), 0
        self._writer: SegmentWriter | None = None
        self._written: dict[str, dict[str, Any]] = {}
        self._lengths: list[I64] = []

    def add(self, entries: Iterable[Entry]) -> None:
        for group in in_groups(entries):
            batch, known = batch_of(group), self._given.size
            repeats = np.flatnonzero(self._given.add(batch.ids) != known + np.arange(len(group)))
            if len(repeats):
                raise _duplicate(group[repeats[0]], "an earlier document")
            if self.old:
                self._replace(self.old, group, self.old.find(batch.ids))
            self._write(batch)

    def delete(self, documents: Array) -> None:
        self._live[documents] = False

    def file_with(self, id: Strings) -> bytes | None:
        """The full path of the file that one document was read from."""
        if not self.old or (found := self.old.find(id))[0] == ABSENT:
            return None
        segment, _, own = next(self.old.by_segment(found))
        return self._paths.get(int(segment.part.array("files")[own[0]]))

    def delete_files(self, keys: list[int]) -> None:
        self._displaced.difference_update(keys)
        for segment in self.old.segments if self.old and keys else ():
            self._live[segment.span] &= ~np.isin(segment.part.array("files"), keys)

    def copy(self, source: Snapshot) -> None:
        """Index another snapshot's documents again."""
        self.files = files_of(source)
        for segment in source.segments:
            for batch in _batches(segment, source.live[segment.span]):
                self._given.add(batch.ids)
                self._write(batch)

    def commit(self) -> IndexChanges:
        old, added = self.old, self._given.size - self._replaced
        deleted = old.count - int(self._live.sum()) - self._replaced if old else 0
        total = (old.count if old else 0) + added - deleted
        changes = IndexChanges(added, self._replaced, deleted, total)
        if old and not (self._given.size or deleted or self.files != files_of(old)):
            return changes
        self.files.update({self._paths[key]: 0 for key in self._displaced})
        kept = self._merge(old) if old else []
        self._finish_segment()
        parts = {s.name: old.manifest["parts"][s.name] for s in kept if old} | self._written
        state, entry = self._write_state(kept, total)
        origin = origin_of(self._store)
        holder = self._folder.holder(origin["fingerprint"])
        holder.touch()
        pins.pin(self._store.folder, holder)
        options = dataclasses.asdict(self._options)
        layout = {"state": state, "segments": list(parts), "parts": parts | {state: entry}}
        self._folder.publish({"origin": origin, "options": options, **layout})
        return changes

    @cached_property
    def _paths(self) -> dict[int, bytes]:
        return {key_of(path): path for path in files_of(self.old)}

    def _replace(self, old: Snapshot, group: list[Entry], found: I64) -> None:
        places = np.flatnonzero(found != ABSENT)
        for segment, among, own in old.by_segment(found[places]) if self._paths else ():
            keys = segment.part.array("files")[own].tolist()
            for place, key in zip(places[among].tolist(), keys, strict=True):
                if key in self.standing:
                    raise _duplicate(group[place], f"a document of {self.standing[key]}")
                if key and group[place].file:
                    self._displaced.add(key)
        self._replaced += len(places)
        self.delete(found[places])

    def _write(self, batch: Batch) -> None:
        if self._writer is None:
            writer = SegmentWriter(self._folder, self._lexicon, self._options)
            self._writer = self.enter_context(writer)
        self._writer.add(batch)
        if self._writer.is_full:
            self._finish_segment()

    def _finish_segment(self) -> None:
        if self._writer:
            self._written[self._writer.name], lengths, frequencies = self._writer.finish()
            frequencies[: len(self._frequencies)] += self._frequencies
            self._frequencies, self._writer = frequencies, None
            self._lengths.append(lengths)

    def _merge(self, old: Snapshot) -> list[Segment]:
        """Index again the segments that are mostly deleted, or not much larger than the new one.

        So there are few segments, and a document is indexed again only a few times.
        Returns those that stay.
        """
        kept: list[Segment] = []
        for segment in reversed(old.segments):
            live = self._live[segment.span]
            size = int(old.lengths[segment.span][live].sum())
            is_small = self._writer and size <= min(2 * self._writer.terms, SEGMENT_TERMS // 2)
            if is_small or 2 * np.count_nonzero(live) < segment.size:
                for batch in _batches(segment, live):
                    self._write(batch)
                live[:] = False
            else:
                kept.insert(0, segment)
        gone = np.flatnonzero(old.live & ~self._live)
        for some in split_evenly(offsets_of(old.lengths[gone]), _TERMS_AT_ONCE):
            terms = old.sequences(gone[some.start : some.stop]).counted().ids
            self._frequencies -= np.bincount(terms, minlength=len(self._frequencies))
        return kept

    def _write_state(self, kept: list[Segment], total: int) -> tuple[str, dict[str, Any]]:
        name, part = self._folder.new_part("state")
        lexicon, stemmer = self._lexicon, self._lexicon.growing.stemmer
        lengths = [self.old.lengths[s.span] for s in kept if self.old] + self._lengths
        live = [self._live[s.span] for s in kept] + [own >= 0 for own in self._lengths]
        paths = Strings.from_bytes(list(self.files))
        with part:
            part.facts.update(documents=total, tokeniser=TOKENISER_VERSION, stemmer=stemmer)
            part.facts.update(stemmer_version=stemmer_version(stemmer))
            part.append("alphabet", lexicon.alphabet)
            part.write("terms", lexicon.growing.terms.table)
            part.write("words", lexicon.words())
            part.append("wiki_terms", lexicon.wiki_terms())
            part.append("frequencies", self._frequencies.astype(np.int32))
            part.append("lengths", np.concatenate([[], *lengths]).astype(np.int32))
            part.append("live", np.concatenate([np.zeros(0, np.bool_), *live]))
            part.write("files", Files(*paths, np.array(list(self.files.values()), np.int64)))
        return name, part.entry


def key_of(content: bytes) -> int:
    """What stands for a file's path, or for its stamp."""
    return int.from_bytes(hashlib.blake2b(content, digest_size=8).digest(), signed=True)


def files_of(index: Snapshot | None) -> dict[bytes, int]:
    """The stamp of each file that was read, by its full path."""
    if index is None:
        return {}
    data, offsets, stamps = index.state.columns("files", Files)
    return dict(zip(Strings(data, offsets).raws(), stamps.tolist(), strict=True))


def _batches(segment: Segment, live: Array) -> Iterator[Batch]:
    for some in split_evenly(np.append(0, segment.texts.ends), _BYTES_AT_ONCE):
        if len(documents := np.flatnonzero(live[some.start : some.stop])):
            yield segment.batch(documents + some.start)


def _duplicate(entry: Entry, other: str) -> InputError:
    return InputError(
        f"{entry.where}: the id {entry.id!r} is a duplicate: {other} has it too. "
        "Give each document an id of its own."
    )
