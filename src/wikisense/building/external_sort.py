"""Sorts more (row, id, value) entries than fit in memory: shards write runs, which are merged."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I32, Array, Bools, offsets_of, split_evenly
from wikisense._core.csr import Csr
from wikisense.building.checkpoints import Saved
from wikisense.building.workspace import Workspace
from wikisense.store.parts import PartWriter

_MOST_ENTRIES = 1 << 23

# Rows, ids and values, in any order.
Entries = tuple[Array, Array, Array]


class Run(NamedTuple):
    """Sorted entries. Only the rows that have any are listed, by their `numbers`."""

    numbers: I32
    rows: Csr

    @classmethod
    def of(cls, rows: Array, ids: Array, values: Array) -> "Run":
        # A shard uses few of a large wiki's rows, so they are numbered anew for sorting.
        is_used = np.zeros(int(rows.max(initial=0)) + 1, np.bool_)
        is_used[rows] = True
        numbers = np.flatnonzero(is_used).astype(np.int32)
        places = np.empty(len(is_used), np.int32)
        places[numbers] = np.arange(len(numbers))
        return cls(numbers, Csr.summed(places[rows], ids, values, len(numbers)))

    def within(self, wanted: range) -> "Run":
        """The wanted rows, numbered from the first of them."""
        # Bounds of another type would make NumPy convert the whole array.
        bounds = np.array([wanted.start, wanted.stop], np.int32)
        start, stop = np.searchsorted(self.numbers, bounds).tolist()
        return Run(self.numbers[start:stop] - wanted.start, self.rows.between(start, stop))


def run_of(entries: Entries) -> Run:
    return Run.of(*entries)


def batched(pieces: Iterable[Entries]) -> Iterator[Entries]:
    """Join small pieces, so that runs are few."""
    waiting: list[Entries] = []
    for piece in itertools.chain(pieces, [None]):
        waiting += [piece] if piece else []
        if waiting and (not piece or sum(len(rows) for rows, _, _ in waiting) > _MOST_ENTRIES // 2):
            rows, ids, values = map(np.concatenate, zip(*waiting, strict=True))
            yield rows, ids, values
            waiting = []


def write_merged(
    work: Workspace, part: PartWriter, name: str, runs: Sequence[Saved[Run]], wanted: range
) -> None:
    for rows in merged(work, name, runs, wanted):
        part.append_runs(name, rows)


def merged(work: Workspace, name: str, runs: Sequence[Saved[Run]], wanted: range) -> Iterator[Csr]:
    """The wanted rows of the runs, in batches, with the values of repeated entries added up."""
    lengths = np.zeros(len(wanted), np.int64)
    for saved in runs:
        numbers, rows = saved.load().within(wanted)
        lengths[numbers] += rows.lengths
    ranges = [wanted[r.start : r.stop] for r in entry_ranges(offsets_of(lengths))] or [wanted]
    return work.map(f"merging {name.replace('_', ' ')}", _merge, ranges, runs)


def entry_ranges(offsets: Array) -> list[range]:
    """Ranges of rows, each with as many entries as suit one task."""
    return split_evenly(offsets, int(np.clip(offsets[-1] // 64, 1 << 19, _MOST_ENTRIES)))


def write_transposed(
    work: Workspace, part: PartWriter, name: str, of: str, size: int, kept: Bools | None = None
) -> None:
    """Write the rows named `of`, which this part already has, with rows and ids swapped.

    `kept` says which of those rows count; by default, all.
    """
    rows = part.written(of, Csr)
    shards = [(r.start, rows.between(r.start, r.stop)) for r in entry_ranges(rows.offsets)]
    runs = list(work.map_saved(f"sorting {name.replace('_', ' ')}", _transposed, shards, kept))
    write_merged(work, part, name, runs, range(size))


def _transposed(shard: tuple[int, Csr], kept: Bools | None) -> Run:
    start, rows = shard
    numbers = rows.entry_rows() + start
    chosen = slice(None) if kept is None else kept[numbers]
    return Run.of(rows.ids[chosen], numbers[chosen], rows.values[chosen])


def _merge(wanted: range, runs: Sequence[Saved[Run]]) -> Csr:
    none = np.zeros(0, np.int32)
    numbers, ids, values = [none], [none], []
    for saved in runs:
        own_numbers, rows = saved.load().within(wanted)
        numbers.append(np.repeat(own_numbers, rows.lengths))
        # Copies, since a view would keep every run's file open.
        ids.append(rows.ids.copy())
        values.append(rows.values.copy())
    all_values = np.concatenate(values or [none])
    return Csr.summed(np.concatenate(numbers), np.concatenate(ids), all_values, len(wanted))
