"""What an index remembers of the files that `sync` has read."""

import hashlib
from dataclasses import dataclass, field

import numpy as np

from wikisense._core.strings import Strings
from wikisense.search.array_file import ArrayFile, ArrayFileWriter
from wikisense.search.results import DocumentId


@dataclass
class SyncedFiles:
    # By full path, a hash of the file's size, its time of change and how it was read.
    stamps: dict[bytes, int] = field(default_factory=dict)
    # The `deletion_keys` of documents that were deleted while a file still had them.
    deleted: set[int] = field(default_factory=set)

    @classmethod
    def read(cls, file: ArrayFile | None) -> "SyncedFiles":
        if file is None:
            return cls()
        paths, stamps = file.columns("paths", Strings).raws(), file.array("stamps").tolist()
        return cls(dict(zip(paths, stamps, strict=True)), set(file.array("deleted").tolist()))

    def arrays(self) -> ArrayFileWriter:
        arrays = ArrayFileWriter()
        arrays.write("paths", Strings.from_bytes(list(self.stamps)))
        arrays.append("stamps", np.array(list(self.stamps.values()), np.int64))
        arrays.append("deleted", np.array(sorted(self.deleted), np.int64))
        return arrays


def key_of(content: bytes) -> int:
    """The number that stands for a file's path, or for its stamp."""
    return int.from_bytes(hashlib.blake2b(content, digest_size=8).digest(), signed=True)


def deletion_keys(id: DocumentId, file: int, text: str) -> set[int]:
    """A deleted document is known again by its id with its file, or with its text if that moved."""
    return {key_of(f"{id}\0{other}".encode(errors="replace")) for other in (file, text)}
