"""WikiExtractor's folder of files: AA/wiki_00 to AA/wiki_99, then AB, and so on."""

import contextlib
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase
from typing import TypeVar

import numpy as np

from wikisense._core.arrays import U8
from wikisense._core.parallel.workers import Workers
from wikisense._core.strings import Strings
from wikisense.errors import InputError
from wikisense.export.outputs import (
    COMPRESSORS,
    NOTICE_SUFFIX,
    check_not_input,
    write_notice,
    writing_to,
)

_Item = TypeVar("_Item")

_OWN_FILE = re.compile(r"[A-Z]{2,}/wiki_\d\d(?:\.bz2)?")
_UNFINISHED = ".wikisense-unfinished-"
_OTHER_FORMATS = re.compile(
    r"\.(?:arrow|bz2|csv|db|feather|gz|json|jsonl|pq|sqlite|tsv|txt|xlsx|xml|xz|zip|zst)\Z", re.I
)


@dataclass(frozen=True)
class Folder:
    """A file takes records while they fit in `file_bytes`, and always at least one."""

    path: Path
    file_bytes: int
    compress: bool

    @classmethod
    def named(
        cls, name: str | Path, file_bytes: int, compress: bool, inputs: Sequence[Path]
    ) -> "Folder":
        folder = cls(Path(name).expanduser(), file_bytes, compress)
        if not str(name) or (_OTHER_FORMATS.search(str(name)) and not folder.path.is_dir()):
            raise InputError(
                f"Cannot tell the format of {str(name)!r}. End the name with .jsonl, .jsonl.gz, "
                ".jsonl.bz2 or .parquet; or, for WikiExtractor's files, name a folder."
            )
        for path in [folder.path, *folder._own_files()]:
            check_not_input(path, inputs)
        if folder.path.exists() and not folder.path.is_dir():
            raise InputError(f"Cannot write a folder at {name}: it is a file.")
        return folder

    def write_lines(
        self,
        lines_of: Callable[[_Item], Strings],
        items: Iterable[_Item],
        workers: Workers,
        licence: str,
    ) -> int:
        """Write the strings of each item in place of an earlier run's. Returns how many."""
        rows = files = 0
        parts = self._parts(workers.map(lines_of, items))
        with writing_to(self.path), self._staging() as staging:
            for number, count, content in workers.map(self._encoded, parts):
                with (staging / str(number)).open("ab") as file:
                    file.write(content)
                rows, files = rows + count, number + 1
            write_notice(self._notice_path(), licence)
            self._publish(staging, files)
        return rows

    def _parts(self, batches: Iterable[Strings]) -> Iterator[tuple[int, int, U8]]:
        """Runs of records that share a file: its number, their count and their bytes."""
        number = used = 0
        for data, offsets in batches:
            first = 0
            while first < len(offsets) - 1:
                room = min(self.file_bytes - used, len(data))
                stop = int(np.searchsorted(offsets, offsets[first] + room, "right")) - 1
                if stop <= first and used:
                    number, used = number + 1, 0
                    continue
                stop = max(stop, first + 1)
                yield number, stop - first, data[offsets[first] : offsets[stop]]
                first, used = stop, used + int(offsets[stop] - offsets[first])

    def _encoded(self, part: tuple[int, int, U8]) -> tuple[int, int, bytes | memoryview]:
        number, count, data = part
        return number, count, COMPRESSORS[".bz2"](data.data) if self.compress else data.data

    @contextlib.contextmanager
    def _staging(self) -> Iterator[Path]:
        """A hidden folder whose files no script would take for finished ones."""
        is_new = not self.path.exists()
        self.path.mkdir(parents=True, exist_ok=True)
        for left_by_a_kill in self.path.glob(f"{_UNFINISHED}*"):
            shutil.rmtree(left_by_a_kill)
        try:
            with tempfile.TemporaryDirectory(prefix=_UNFINISHED, dir=self.path) as staging:
                yield Path(staging)
        finally:
            if is_new and not any(self.path.iterdir()):
                self.path.rmdir()

    def _publish(self, staging: Path, files: int) -> None:
        suffix = ".bz2" if self.compress else ""
        paths = [self.path / (file_name(number) + suffix) for number in range(files)]
        # First what can fail, so that a failure leaves the earlier run whole.
        for path in paths[::100]:
            path.parent.mkdir(exist_ok=True)
        stale = self._own_files()
        for path in stale:
            path.unlink()
        for number, path in enumerate(paths):
            (staging / str(number)).rename(path)
        for folder in {path.parent for path in stale}:
            if not any(folder.iterdir()):
                folder.rmdir()

    def _own_files(self) -> list[Path]:
        found = self.path.glob("*/wiki_*")
        return [
            p for p in found if _OWN_FILE.fullmatch(f"{p.parent.name}/{p.name}") and p.is_file()
        ]

    def _notice_path(self) -> Path:
        """The licence goes beside the folder if it can, since scripts read every file in it."""
        folder = self.path.resolve()
        is_outermost = Path.cwd().is_relative_to(folder) or os.path.ismount(folder)
        if is_outermost or not os.access(folder.parent, os.W_OK):
            return folder / f"wikisense{NOTICE_SUFFIX}"
        return folder.with_name(folder.name + NOTICE_SUFFIX)


def file_name(number: int) -> str:
    """After ZZ/wiki_99 comes BAA/wiki_00."""
    rest, letters = number // 100, ""
    while rest or len(letters) < 2:
        rest, letter = divmod(rest, len(ascii_uppercase))
        letters = ascii_uppercase[letter] + letters
    return f"{letters}/wiki_{number % 100:02}"
