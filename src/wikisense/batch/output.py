"""A batch's output file. It appears whole, and until then its work outlives a kill."""

import contextlib
import hashlib
import json
import shutil
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import IO, Any

import filelock

from wikisense.batch.running import Tally, checksum_of
from wikisense.errors import InputError
from wikisense.export.outputs import check_not_input, writing_to
from wikisense.export.row_formats import Format, write_parquet
from wikisense.files.documents import BadRecord, Document
from wikisense.store.disk import flush_to_disk, write_json

_SECONDS_BETWEEN_CHECKPOINTS = 1.0


def check_apart(path: Path, inputs: Sequence[Path]) -> None:
    """The output is no input, nor would a second run over a folder take it for one."""
    check_not_input(path, [source for source in inputs if source.exists()])
    for source in inputs:
        if source.is_dir() and path.resolve().is_relative_to(source.resolve()):
            raise InputError(f"{path} is inside the input {source}. Put the output elsewhere.")
    if path.exists() and not path.is_file():
        raise InputError(f"Cannot write {path}: it is not a regular file.")


class BatchFile:
    """Rows gather in the folder NAME.unfinished, beside a checkpoint of how many bytes count.

    `facts` are all that shapes the rows, by the name that a refusal to resume gives them.
    """

    def __init__(self, path: Path, format: Format, facts: Mapping[str, Any]) -> None:
        self.tally = Tally()
        self._path, self._format = path.resolve(), format
        self._folder = self._path.with_name(self._path.name + ".unfinished")
        self._rows, self._checkpoint = self._folder / "rows", self._folder / "checkpoint.json"
        self._facts = {
            name: hashlib.sha256(ascii(fact).encode()).hexdigest() for name, fact in facts.items()
        }
        self._file: IO[bytes]
        self._saved_at = 0.0

    @contextlib.contextmanager
    def writing(self, resume: bool) -> Iterator[None]:
        with writing_to(self._path), self._locked():
            size = self._restore(resume)
            try:
                with self._rows.open("ab") as self._file:
                    self._file.truncate(size)
                    self._file.write(b"" if size else self._format.start())
                    yield
                    self._save()
            except BaseException:
                if not self.tally.records:
                    shutil.rmtree(self._folder, ignore_errors=True)
                raise
            self._publish()
        shutil.rmtree(self._folder, ignore_errors=True)

    def pass_finished(self, records: Iterator[Document | BadRecord]) -> None:
        """Read past the records that are written. Only their checksum can vouch for a pipe."""
        if checksum_of(islice(records, self.tally.records)) != self.tally.checksum:
            raise self._cannot_resume("the input changed")

    def append(self, content: bytes, tally: Tally) -> None:
        self._file.write(content)
        self.tally = tally
        if time.monotonic() - self._saved_at > _SECONDS_BETWEEN_CHECKPOINTS:
            self._save()

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        self._folder.mkdir(parents=True, exist_ok=True)
        try:
            lock = filelock.FileLock(self._folder / "lock").acquire(timeout=0)
        except filelock.Timeout as error:
            raise InputError(f"Another run is writing {self._path}.") from error
        with lock:
            yield

    def _restore(self, resume: bool) -> int:
        """Take up the checkpoint's tally, if there is one. Returns how many bytes count."""
        if not (self._checkpoint.exists() and self._rows.exists()):
            self._checkpoint.unlink(missing_ok=True)
            return 0
        if not resume:
            raise InputError(
                f"An earlier run left {self._path} unfinished. Add --resume to go on with it, or "
                f"delete {self._folder} to start again."
            )
        try:
            saved = json.loads(self._checkpoint.read_bytes())
            tally, size = Tally(**saved["tally"]), int(saved["bytes"])
            changed = [name for name, fact in self._facts.items() if saved["facts"][name] != fact]
        except (ValueError, TypeError, KeyError) as error:
            raise self._cannot_resume("its checkpoint is damaged") from error
        if changed:
            raise self._cannot_resume(f"{' and '.join(changed)} changed")
        if self._rows.stat().st_size < size:
            raise self._cannot_resume("some of its rows are gone")
        self.tally = tally
        return size

    def _save(self) -> None:
        flush_to_disk(self._file)
        size = self._rows.stat().st_size
        saved = {"facts": self._facts, "tally": asdict(self.tally), "bytes": size}
        write_json(self._checkpoint, saved)
        self._saved_at = time.monotonic()

    def _publish(self) -> None:
        whole = self._rows
        if self._format.kind == "parquet":
            whole = self._folder / "whole"
            with whole.open("wb") as file:
                write_parquet(self._rows, file, self._format.columns, self.tally.id_type)
                flush_to_disk(file)
        if self._path.exists():
            shutil.copymode(self._path, whole)
        whole.replace(self._path)

    def _cannot_resume(self, cause: str) -> InputError:
        return InputError(
            f"Cannot resume {self._path}: {cause}. Run it as before, or delete {self._folder} "
            "to start again."
        )
