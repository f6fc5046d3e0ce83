"""Named arrays in one file, which never changes: the arrays, and then a table of them in JSON.

A reader maps the whole file as it opens it. The file can then be deleted at once, while the reader
goes on; so an index needs neither locks for its readers nor open descriptors.
"""

import json
import zlib
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from wikisense._core.arrays import Array
from wikisense.store.disk import damaged, flush_to_disk
from wikisense.store.mappings import mapped
from wikisense.store.parts import Part, PartWriter

_Columns = TypeVar("_Columns", bound=NamedTuple)
_ALIGNMENT = 64


class ArrayFile(Part):
    """`entry` is the file's entry in the manifest, as `ArrayFileWriter.save` returns it."""

    def __init__(self, path: Path, entry: dict[str, Any]) -> None:
        try:
            if (size := path.stat().st_size) != entry["bytes"]:
                raise damaged(path, f"it has {size:,} bytes, not {entry['bytes']:,}")
            self._mapping = mapped(path)
        except OSError as error:
            raise damaged(path, error.strerror or "it cannot be read") from error
        table = self._mapping[entry["table"] :]
        if zlib.crc32(table) != entry["crc32"]:
            raise damaged(path, "its checksum is wrong")
        super().__init__(path, json.loads(table))
        self.entry = entry

    def _path(self, name: str) -> Path:
        return self._folder

    def _check_size(self, name: str) -> None:
        """The size of the whole file was checked when it was opened."""

    def _map(self, name: str) -> Array:
        entry = self._entries[name]
        array: Array = np.ndarray(entry["shape"], entry["dtype"], self._mapping, entry["start"])
        return array

    def _verify(self, name: str, *, unless_noted: bool = False) -> None:
        try:
            super()._verify(name, unless_noted=unless_noted)
        except FileNotFoundError:  # An update has deleted the file since it was mapped.
            super()._verify(name)


class ArrayFileWriter(PartWriter):
    """Gathers arrays in memory until `save`."""

    def __init__(self) -> None:
        self.facts, self._ends = {}, {}
        self._pieces: dict[str, list[Array]] = {}

    def append(self, name: str, array: Array) -> None:
        self._pieces.setdefault(name, []).append(array)

    def array(self, name: str) -> Array:
        """All that was appended under a name."""
        if len(pieces := self._pieces[name]) > 1:
            pieces[:] = [np.concatenate(pieces)]
        return pieces[0]

    def written(self, name: str, kind: type[_Columns]) -> _Columns:
        return kind._make(self.array(f"{name}.{field}") for field in kind._fields)

    def save(self, path: Path) -> dict[str, Any]:
        arrays = {}
        with path.open("xb") as file:
            for name, pieces in self._pieces.items():
                file.write(bytes(-file.tell() % _ALIGNMENT))
                start, dtype, checksum = file.tell(), pieces[0].dtype.str, 0
                for piece in pieces:
                    content = np.ascontiguousarray(piece, dtype).reshape(-1).data
                    file.write(content)
                    checksum = zlib.crc32(content, checksum)
                shape = [sum(map(len, pieces)), *pieces[0].shape[1:]]
                arrays[name] = {"start": start, "dtype": dtype, "shape": shape, "crc32": checksum}
            table, start = json.dumps({"facts": self.facts, "arrays": arrays}).encode(), file.tell()
            file.write(table)
            flush_to_disk(file)
        return {"bytes": start + len(table), "table": start, "crc32": zlib.crc32(table)}
