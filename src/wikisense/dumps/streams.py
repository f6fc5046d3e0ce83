"""Opens a dump file, plain or compressed, and turns damage into one clear error."""

import contextlib
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from wikisense.errors import DumpError

_ARCHIVES = {b"7z\xbc\xaf": "7z", b"PK\x03\x04": "zip", b"\x28\xb5\x2f\xfd": "zstd"}
_DAMAGE = (EOFError, OSError, RuntimeError, ValueError, lzma.LZMAError, zlib.error)


@dataclass
class DumpStream:
    """A file's bytes, unpacked. `position` and `size` count the bytes on disk."""

    path: Path
    size: int
    _read: Callable[[int], bytes]
    _tell: Callable[[], int]
    position: int = 0

    def read(self, size: int) -> bytes:
        try:
            data = self._read(size)
            self.position = self._tell()
        except _DAMAGE as error:
            raise self._damaged(str(error)) from error
        # A bz2 reader takes a damaged stream header for the end of the file.
        if not data and self.position < self.size:
            raise self._damaged("what follows is not compressed data")
        return data

    def _damaged(self, cause: str) -> DumpError:
        return DumpError(
            f"{self.path} is cut or damaged after byte {self.position:,} of {self.size:,}: "
            f"{cause.rstrip('.!')}. Download it again."
        )


@contextlib.contextmanager
def open_dump(path: Path, threads: int = 1) -> Iterator[DumpStream]:
    """The first bytes tell the compression, since names such as `.bz2.1` do not."""
    with contextlib.ExitStack() as stack:
        try:
            file = stack.enter_context(path.open("rb"))
            start, size = file.peek(6), path.stat().st_size
        except OSError as error:
            raise DumpError(f"Cannot read {path}: {error.strerror}.") from error
        if archive := _ARCHIVES.get(start[:4]):
            raise DumpError(f"{path} is a {archive} archive. Unpack it, or use bz2, gz or xz.")
        if start.startswith(b"BZh"):
            import indexed_bzip2

            try:
                bz2 = stack.enter_context(indexed_bzip2.open(str(path), threads))
            except _DAMAGE as error:
                raise DumpError(f"{path} is cut or damaged at its start: {error}") from error
            yield DumpStream(path, size, bz2.read, lambda: (bz2.tell_compressed() + 7) // 8)
        elif start.startswith(b"\x1f\x8b"):
            yield DumpStream(path, size, stack.enter_context(gzip.open(file)).read, file.tell)
        elif start.startswith(b"\xfd7zXZ"):
            yield DumpStream(path, size, stack.enter_context(lzma.open(file)).read, file.tell)
        else:
            yield DumpStream(path, size, file.read, file.tell)
