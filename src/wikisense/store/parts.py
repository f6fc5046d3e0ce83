"""A part is a folder of `.npy` arrays, written by appending and read by mapping."""

import contextlib
import io
import logging
import math
import shutil
import zlib
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from wikisense._core.arrays import Array
from wikisense._core.caches import cache_folder
from wikisense._core.strings import StringTable
from wikisense.errors import StoreError
from wikisense.store.disk import damaged, flush_to_disk
from wikisense.store.mappings import mapped

_Columns = TypeVar("_Columns", bound=NamedTuple)

# NumPy pads a header so that the first dimension can grow in place.
_HEADER_BYTES = 128
# Checking this much takes about 10 ms. A larger array is checked once on each machine, and again
# whenever its file has changed.
_CHECKED_EVERY_TIME = 32 << 20

_log = logging.getLogger(__name__)


class Part:
    """Maps each array on first use. `entry` is the part's entry in the manifest."""

    def __init__(self, folder: Path, entry: dict[str, Any], *, trusted: bool = False) -> None:
        self.facts: dict[str, Any] = entry["facts"]
        self._folder = folder
        self._entries: dict[str, dict[str, Any]] = entry["arrays"]
        self._trusted = trusted
        self._mapped: dict[str, Array] = {}
        self._columns: dict[tuple[str, type], Any] = {}

    @property
    def size(self) -> int:
        """Bytes on disk."""
        return sum(map(self._file_size, self._entries))

    @property
    def file_sizes(self) -> dict[str, int]:
        """The name of each of its files, with the bytes that it should have."""
        return {self._path(name).name: self._file_size(name) for name in self._entries}

    def has(self, name: str) -> bool:
        return name in self._entries

    def array(self, name: str) -> Array:
        if name not in self._mapped:
            array = self._map(name)
            if not self._trusted:
                self._verify(name, unless_noted=array.nbytes > _CHECKED_EVERY_TIME)
            self._mapped[name] = array
        return self._mapped[name]

    def columns(self, name: str, kind: type[_Columns]) -> _Columns:
        """The arrays that were written from one named tuple."""
        if (name, kind) not in self._columns:
            arrays = (self.array(f"{name}.{field}") for field in kind._fields)
            self._columns[name, kind] = kind._make(arrays)
        columns: _Columns = self._columns[name, kind]
        return columns

    def check_sizes(self) -> None:
        for name in self._entries:
            self._check_size(name)

    def verify(self) -> None:
        self.check_sizes()
        for name in self._entries:
            self._verify(name)

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}.npy"

    def _file_size(self, name: str) -> int:
        entry = self._entries[name]
        return _HEADER_BYTES + int(math.prod(entry["shape"]) * np.dtype(entry["dtype"]).itemsize)

    def _check_size(self, name: str) -> None:
        path, expected = self._path(name), self._file_size(name)
        try:
            size = path.stat().st_size
        except OSError as error:
            raise damaged(path, error.strerror or "it cannot be read") from error
        if size != expected:
            raise damaged(path, f"it has {size:,} bytes, not {expected:,}")

    def _map(self, name: str) -> Array:
        self._check_size(name)
        entry = self._entries[name]
        try:
            mapping = mapped(self._path(name))
        except OSError as error:
            raise StoreError(f"Cannot read {self._path(name)}: {error.strerror}.") from error
        if mapping[:_HEADER_BYTES] != _header(entry):
            raise damaged(self._path(name), "its header has changed")
        return np.frombuffer(mapping, entry["dtype"], offset=_HEADER_BYTES).reshape(entry["shape"])

    def _verify(self, name: str, *, unless_noted: bool = False) -> None:
        path, checksum = self._path(name), self._entries[name]["crc32"]
        if unless_noted:
            if _note_of(path, checksum).exists():
                return
            _log.info("Checking %s, once for this machine", path)
        if zlib.crc32(self._map(name).data) != checksum:
            with contextlib.suppress(OSError):
                _note_of(path, checksum).unlink()
            raise damaged(path, "its checksum is wrong")
        _note_as_checked(path, checksum)


class PartWriter(contextlib.AbstractContextManager["PartWriter"]):
    """Appends to arrays in bounded memory. After the `with` block, `entry` describes them.

    An array called `offsets` is stored as int32 where its last value allows that.
    """

    def __init__(self, folder: Path) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        self.facts: dict[str, Any] = {}
        self._folder = folder
        self._entries: dict[str, dict[str, Any]] = {}
        self._files: dict[str, io.BufferedWriter] = {}
        self._ends: dict[str, int] = {}
        self._stack = contextlib.ExitStack()

    @property
    def entry(self) -> dict[str, Any]:
        return {"facts": self.facts, "arrays": dict(sorted(self._entries.items()))}

    def append(self, name: str, array: Array) -> None:
        if name not in self._files:
            shape = [0, *array.shape[1:]]
            self._entries[name] = {"dtype": array.dtype.str, "shape": shape, "crc32": 0}
            path = self._folder / f"{name}.npy"
            self._files[name] = self._stack.enter_context(path.open("wb"))
            self._files[name].write(bytes(_HEADER_BYTES))
        entry = self._entries[name]
        content = np.ascontiguousarray(array, entry["dtype"]).reshape(-1).data
        self._files[name].write(content)
        entry["shape"][0] += len(array)
        entry["crc32"] = zlib.crc32(content, entry["crc32"])

    def append_offsets(self, name: str, offsets: Array) -> None:
        """Append the bounds of more runs, moved to follow those before."""
        if name not in self._ends:
            self._ends[name] = 0
            self.append(name, np.zeros(1, np.int64))
        offsets = offsets.astype(np.int64, copy=False)
        self.append(name, offsets[1:] + (self._ends[name] - offsets[0]))
        self._ends[name] += int(offsets[-1] - offsets[0])

    def append_runs(self, name: str, runs: NamedTuple) -> None:
        """Append more strings, rows or the like: `offsets`, and the arrays that they bound."""
        start, end = runs._asdict()["offsets"][[0, -1]]
        for field, array in runs._asdict().items():
            if field == "offsets":
                self.append_offsets(f"{name}.offsets", array)
            else:
                self.append(f"{name}.{field}", array[start:end])

    def write(self, name: str, columns: NamedTuple) -> None:
        """Write each array of a named tuple, whole."""
        if isinstance(columns, StringTable):
            columns = StringTable.of_distinct(columns.strings)
        for field, array in columns._asdict().items():
            self.append(f"{name}.{field}", array)

    def written(self, name: str, kind: type[_Columns]) -> _Columns:
        """Map arrays that are complete."""
        for field in kind._fields:
            self._finish(f"{name}.{field}")
        return Part(self._folder, self.entry, trusted=True).columns(name, kind)

    def finished(self) -> Part:
        """Read the arrays written so far, which must all be complete."""
        for name in self._files:
            self._finish(name)
        return Part(self._folder, self.entry, trusted=True)

    def _finish(self, name: str) -> None:
        if not self._files[name].closed:
            if name.endswith(".offsets"):
                self._narrow(name)
            with self._files[name] as file:
                file.seek(0)
                file.write(_header(self._entries[name]))
                flush_to_disk(file)
            _note_as_checked(Path(file.name), self._entries[name]["crc32"])

    def _narrow(self, name: str) -> None:
        file = self._files[name]
        file.flush()
        offsets = np.fromfile(file.name, self._entries[name]["dtype"], offset=_HEADER_BYTES)
        if offsets.dtype == np.int64 and offsets.max(initial=0) <= np.iinfo(np.int32).max:
            file.seek(_HEADER_BYTES)
            file.truncate()
            self._entries[name].update(dtype=np.dtype(np.int32).str, shape=[0], crc32=0)
            self.append(name, offsets)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *details: object) -> None:
        with self._stack:
            for name in () if failure else self._files:
                self._finish(name)


def _note_of(path: Path, checksum: int) -> Path:
    # A program can put the time of modification back, but not that of the last change of status.
    stat = path.stat()
    facts = checksum, stat.st_ino, stat.st_mtime_ns, stat.st_ctime_ns
    return cache_folder() / "checked" / "-".join(map(str, facts))


def _note_as_checked(path: Path, checksum: int) -> None:
    # Without a cache, the only cost is checking again.
    with contextlib.suppress(OSError):
        if path.stat().st_size > _CHECKED_EVERY_TIME:
            note = _note_of(path, checksum)
            note.parent.mkdir(parents=True, exist_ok=True)
            note.touch()


def _header(entry: dict[str, Any]) -> bytes:
    """Version 1.0 of the `.npy` header, spelled out so that no NumPy release can change it."""
    text = repr({"descr": entry["dtype"], "fortran_order": False, "shape": tuple(entry["shape"])})
    length = _HEADER_BYTES - 10
    return b"\x93NUMPY\x01\x00" + length.to_bytes(2, "little") + f"{text:{length - 1}}\n".encode()
