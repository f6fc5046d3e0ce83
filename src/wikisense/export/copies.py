"""Page deduplication for `extract`: of the pages that share a title, the newest is kept."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I64, Array, Bools
from wikisense._core.strings import Strings

# Merging stops at this size, which bounds the memory that a merge takes.
_LARGEST_RUN = 1 << 21
_AWAITED, _PASSED, _WRITTEN = range(3)
_COPY = np.dtype([("timestamp", np.int64), ("revision", np.int64), ("state", np.uint8)])


class _Run(NamedTuple):
    keys: I64  # sorted
    copies: Array  # the newest of each title


class Copies:
    """Keeps 25 bytes for each title: a 64-bit hash, and the age of its newest copy.

    `outdated` counts the copies that were written before a newer one came.
    """

    def __init__(self) -> None:
        self.outdated = 0
        self._runs: list[_Run] = []

    def start_again(self) -> None:
        """For a second pass over the same pages, which then admits only the newest of each."""
        self.outdated = 0
        for run in self._runs:
            run.copies["state"] = _AWAITED

    def admit(self, titles: Strings, timestamps: I64, revisions: I64, written: Bools) -> Bools:
        """Which of these pages are the newest so far. Of equally new ones, the first counts."""
        keys = np.fromiter(map(hash, titles.raws()), np.int64, titles.size)
        copies = np.empty(len(keys), _COPY)
        copies["timestamp"], copies["revision"] = timestamps, revisions
        copies["state"] = np.where(written, _WRITTEN, _PASSED)
        order = np.lexsort((-revisions, -timestamps, keys))
        unknown = order[np.unique(keys[order], return_index=True)[1]]

        admitted = np.zeros(len(keys), np.bool_)
        for run in self._runs:
            places = np.minimum(np.searchsorted(run.keys, keys[unknown]), len(run.keys) - 1)
            is_known = run.keys[places] == keys[unknown]
            pages, places, unknown = unknown[is_known], places[is_known], unknown[~is_known]
            wins = _replaces(copies[pages], run.copies[places])
            self.outdated += int((run.copies["state"][places[wins]] == _WRITTEN).sum())
            run.copies[places[wins]] = copies[pages[wins]]
            admitted[pages[wins]] = True
        admitted[unknown] = True
        if len(unknown):
            self._add(_Run(keys[unknown], copies[unknown]))
        return admitted

    def _add(self, run: _Run) -> None:
        while self._runs and len(self._runs[-1].keys) <= min(2 * len(run.keys), _LARGEST_RUN):
            keys, copies = map(np.concatenate, zip(self._runs.pop(), run, strict=True))
            order = np.argsort(keys, stable=True)
            run = _Run(keys[order], copies[order])
        self._runs.append(run)


def _replaces(new: Array, old: Array) -> Bools:
    later = np.sign(new["timestamp"] - old["timestamp"])
    later = np.where(later == 0, np.sign(new["revision"] - old["revision"]), later)
    replaces: Bools = (later > 0) | ((later == 0) & (old["state"] == _AWAITED))
    return replaces
