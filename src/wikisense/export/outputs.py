"""Where records go. A file appears whole or not at all, with its licence notice."""

import bz2
import contextlib
import functools
import gzip
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, TypeVar

from wikisense._core.extras import require_parquet
from wikisense._core.parallel.workers import Workers
from wikisense._core.strings import Strings
from wikisense.errors import InputError
from wikisense.export.columns import Columns, row_count
from wikisense.export.json_lines import json_lines
from wikisense.store.disk import flush_to_disk, replacing

_Item = TypeVar("_Item")

# Each batch is compressed apart, by its worker. Readers take such streams, end to end, as one.
COMPRESSORS: dict[str, Callable[[Any], bytes]] = {
    ".gz": functools.partial(gzip.compress, compresslevel=4, mtime=0),
    ".bz2": bz2.compress,
}
NOTICE_SUFFIX = ".LICENSE.txt"
_RECORDS_NAME = re.compile(r"\.(?:(?:jsonl|ndjson)(?:\.gz|\.bz2)?|parquet)\Z", re.I)


@dataclass(frozen=True)
class Output:
    """A file, a pipe or a device; without a path, standard output."""

    path: Path | None

    @classmethod
    def named(
        cls, name: str | Path | None, inputs: Sequence[Path] = (), *, parquet: bool = True
    ) -> "Output":
        """Without `parquet`, the caller writes only JSON Lines."""
        if name is None or name == "-":
            return cls(None)
        output = cls(Path(name).expanduser())
        if not (output.is_stream or (names_records(name) and (parquet or not output._is_parquet))):
            raise InputError(
                f"Cannot write the format of {str(name)!r}. End the name with .jsonl, .jsonl.gz"
                f"{', .jsonl.bz2 or .parquet' if parquet else ' or .jsonl.bz2'}, or give - for "
                "standard output."
            )
        check_not_input(Path(name).expanduser(), inputs)
        return output

    @property
    def is_stream(self) -> bool:
        """Whether what is written cannot be taken back."""
        path = self.path
        return path is None or path.is_fifo() or path.is_char_device() or _is_descriptor(path)

    def write_records(
        self,
        columns_of: Callable[[_Item], Columns],
        items: Iterable[_Item],
        workers: Workers,
        licence: str,
    ) -> int:
        """Write the columns of each item, of which there is at least one. Returns the rows."""
        if not self._is_parquet:
            return self.write_lines(lambda i: json_lines(columns_of(i)), items, workers, licence)
        require_parquet()
        from wikisense.export.parquet import write_parquet

        rows = 0

        def counted() -> Iterator[Columns]:
            nonlocal rows
            for columns in workers.map(columns_of, items):
                rows += row_count(columns)
                yield columns

        with self._opened(None) as file:
            write_parquet(file, counted(), licence)
        return rows

    def write_lines(
        self,
        lines_of: Callable[[_Item], Strings],
        items: Iterable[_Item],
        workers: Workers,
        licence: str,
    ) -> int:
        """Write the strings of each item as they are. Returns how many there were."""
        compress = COMPRESSORS.get(self._suffix)

        def encode(item: _Item) -> tuple[int, Any]:
            lines = lines_of(item)
            return lines.size, compress(lines.data.data) if compress else lines.data

        rows = 0
        with self._opened(licence) as file:
            for count, content in workers.map(encode, items):
                file.write(content)
                rows += count
        return rows

    @property
    def _is_parquet(self) -> bool:
        return self._suffix == ".parquet"

    @property
    def _suffix(self) -> str:
        return self.path.suffix.lower() if self.path else ""

    @contextlib.contextmanager
    def _opened(self, notice: str | None) -> Iterator[IO[bytes]]:
        if self.path is None:
            sys.stdout.flush()
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
            return
        with writing_to(self.path):
            if self.is_stream:
                with self.path.open("ab") as file:
                    yield file
                return
            if self.path.is_dir():
                raise InputError(f"Cannot write {self.path}: it is a folder.")
            real = self.path.resolve()
            real.parent.mkdir(parents=True, exist_ok=True)
            with replacing(real) as file:
                if real.exists():
                    shutil.copymode(real, file.name)
                yield file
                flush_to_disk(file)
                if notice:
                    write_notice(self.path.with_name(self.path.name + NOTICE_SUFFIX), notice)


def names_records(name: str | Path) -> bool:
    """Whether a name ends as that of a JSON Lines or Parquet file does."""
    return bool(_RECORDS_NAME.search(str(name)))


def check_not_input(path: Path, inputs: Sequence[Path]) -> None:
    """Standard input counts as one of the inputs, since the shell may have opened a file as it."""
    with writing_to(path):
        if path.exists() and (_is_standard_input(path) or any(map(path.samefile, inputs))):
            raise InputError(f"{path} is also an input. Choose another name for the output.")


def _is_standard_input(path: Path) -> bool:
    try:
        return path.is_file() and os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno()))
    except (AttributeError, OSError, ValueError):  # It is closed, or has no descriptor.
        return False


def write_notice(path: Path, notice: str) -> None:
    with replacing(path) as file:
        file.write(f"{notice}\n".encode())


@contextlib.contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Name the output in the error of a full disk or a folder that is closed to us."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error


def _is_descriptor(path: Path) -> bool:
    """Whether it names an open descriptor, which must be written to and not replaced."""
    return path == Path("/dev/stdout") or path.parent == Path("/dev/fd")
