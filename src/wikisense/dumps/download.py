"""Fetches a dump's files into a folder. A file gets its name only once its checksum is right."""

import contextlib
import errno
import hashlib
import logging
import os
import re
import shutil
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import filelock
import httpx

from wikisense import limits
from wikisense._core.progress import Progress, silent, size_text
from wikisense.dumps.http import (
    CONNECTIONS,
    DownloadSite,
    PassingError,
    UnavailableError,
    content_length,
)
from wikisense.dumps.remote import Dump, DumpFile
from wikisense.errors import DownloadError

_CONTENT_RANGE = re.compile(r"bytes (?:(?P<start>\d{1,20})-\d+|\*)/(?:(?P<size>\d{1,20})|\*)")
_FULL_DISK = (errno.ENOSPC, errno.EDQUOT)
_log = logging.getLogger(__name__)


def download(dump: Dump, folder: Path, progress: Progress = silent) -> list[Path]:
    """The checked files, in the order of `dump.files`. Carries on from any earlier attempt.

    A table that the site no longer gives is left out, with a warning.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with _locked(folder), DownloadSite() as site:
            present = [file for file in dump.files if (folder / file.name).exists()]
            checked = _Tally("Checking downloads", present, progress)
            _for_each(present, site, lambda file: _Transfer(file, folder, site, checked).check())

            missing = [file for file in dump.files if not (folder / file.name).exists()]
            _require_space(missing, folder)
            fetched = _Tally("Downloading", dump.files, progress)
            fetched.start({file: _bytes_held(file, folder) for file in dump.files})
            _for_each(missing, site, lambda file: _Transfer(file, folder, site, fetched).fetch())
    except OSError as error:
        if error.errno in _FULL_DISK:
            raise DownloadError(
                f"The disk that holds {folder} is full. Free some space and run the command "
                "again; what has arrived is kept."
            ) from error
        raise DownloadError(f"Cannot keep downloads in {folder}: {error}.") from error
    return [folder / file.name for file in dump.files if (folder / file.name).exists()]


class _Tally:
    """Adds up the bytes that several threads have done."""

    def __init__(self, step: str, files: Sequence[DumpFile], progress: Progress) -> None:
        self._step = step
        self._total = sum(file.size for file in files)
        self._progress = progress
        self._done: dict[DumpFile, int] = {}
        self._sum = 0
        self._lock = threading.Lock()

    def start(self, done: dict[DumpFile, int]) -> None:
        self._done, self._sum = done, sum(done.values())
        self._progress(self._step, self._sum, self._total)

    def report(self, file: DumpFile, done: int) -> None:
        with self._lock:
            self._sum += done - self._done.get(file, 0)
            self._done[file] = done
            self._progress(self._step, self._sum, self._total)


class _Transfer:
    """One file on its way from the site, through its partial file, to its name."""

    def __init__(self, file: DumpFile, folder: Path, site: DownloadSite, tally: _Tally) -> None:
        self._file = file
        self._path = folder / file.name
        self._partial = _partial_path(file, folder)
        self._site = site
        self._tally = tally
        self._furthest = 0

    def check(self) -> None:
        """Remove the finished file unless it is right."""
        if not self._is_right(self._path, lambda done: self._tally.report(self._file, done)):
            _log.warning("%s does not match its checksum; fetching it again", self._path)
            self._path.unlink()
        self._tally.report(self._file, self._file.size)

    def fetch(self) -> None:
        try:
            self._fetch()
        except UnavailableError:
            if not self._file.is_table:
                raise
            _log.warning("The site does not give %s", self._file.url)

    def _fetch(self) -> None:
        # A wrong checksum may come from an old partial file or from chance, but not twice.
        for _ in range(2):
            self._furthest = _length(self._partial)
            self._site.retrying(self._file.url, self._receive)
            if self._is_right(self._partial, lambda done: None):
                self._partial.replace(self._path)
                return
            self._partial.unlink()
        raise DownloadError(
            f"{self._file.url} arrived twice with the wrong {self._file.hash_name} checksum, "
            "and was discarded. The site's copy is probably damaged: use another --mirror or "
            "an earlier --date."
        )

    def _receive(self) -> None:
        """One attempt to bring the partial file to its full size."""
        file = self._file
        self._partial.touch()
        done = _length(self._partial)
        if done >= file.size:
            return
        with self._site.request("GET", file.url, done, has_checksum=True) as response:
            done = self._start_of(response, done)
            with self._partial.open("ab" if done else "wb") as partial:
                # Raw, since a server may label a .gz file as gzip-encoded.
                for chunk in response.iter_raw():
                    done += len(chunk)
                    if done > file.size:
                        raise self._wrong_size(f"over {file.size:,}")
                    partial.write(chunk)
                    self._advance(done)
                partial.flush()
                os.fsync(partial.fileno())
        if done < file.size:
            raise PassingError(f"the answer ended at byte {done:,} of {file.size:,}")

    def _start_of(self, response: httpx.Response, asked: int) -> int:
        """Where the answer's bytes belong. An error page must not replace a partial file."""
        if response.status_code == httpx.codes.OK:
            start, size = 0, content_length(response)
        else:
            span = _CONTENT_RANGE.fullmatch(response.headers.get("Content-Range", ""))
            start = int(span["start"]) if span and span["start"] else -1
            size = int(span["size"]) if span and span["size"] else None
        if size not in (self._file.size, None):
            raise self._wrong_size(f"{size:,}")
        if response.headers.get("Content-Type", "").startswith("text/html") and start == 0:
            raise self._wrong_size("a web page's")
        if start not in (0, asked):
            self._partial.unlink()
            raise PassingError(f"the site cannot resume at byte {asked:,}")
        return start

    def _advance(self, done: int) -> None:
        # Only new bytes count, or a site that ignores Range and always drops would never fail.
        if done > self._furthest:
            self._furthest = done
            self._site.data_arrived()
        self._tally.report(self._file, done)
        self._site.check_stopped()

    def _is_right(self, path: Path, report: Callable[[int], None]) -> bool:
        if _length(path) != self._file.size:
            return False
        if self._file.hash_value is None:
            return True
        digest = hashlib.new(self._file.hash_name, usedforsecurity=False)
        with path.open("rb") as stored:
            while block := stored.read(limits.MEGABYTE):
                digest.update(block)
                report(stored.tell())
                self._site.check_stopped()
        return digest.hexdigest() == self._file.hash_value

    def _wrong_size(self, sent: str) -> DownloadError:
        return DownloadError(
            f"{self._file.url} should have {self._file.size:,} bytes, but the site sends {sent} "
            "bytes. Check whether the network wants a login, or use another --mirror."
        )


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """One downloader for a folder, which also keeps two within the limit on connections."""
    lock = filelock.FileLock(folder / ".lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        _log.warning("Waiting for another download into %s to end", folder)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _for_each(
    files: Sequence[DumpFile], site: DownloadSite, work: Callable[[DumpFile], None]
) -> None:
    """Largest first, so that none is left to run alone. A failure or Ctrl-C stops them all."""
    with ThreadPoolExecutor(CONNECTIONS) as pool:
        try:
            ordered = sorted(files, key=lambda file: -file.size)
            for future in as_completed([pool.submit(work, file) for file in ordered]):
                future.result()
        except BaseException:
            site.stop()
            pool.shutdown(cancel_futures=True)
            raise


def _require_space(missing: Sequence[DumpFile], folder: Path) -> None:
    needed = sum(file.size - _bytes_held(file, folder) for file in missing)
    free = shutil.disk_usage(folder).free
    if needed > free:
        raise DownloadError(
            f"The download needs {size_text(needed)} more in {folder}, and {size_text(free)} is "
            "free. Free some space, or build on another disk with --out."
        )


def _partial_path(file: DumpFile, folder: Path) -> Path:
    return folder / f"{file.name}.part"


def _bytes_held(file: DumpFile, folder: Path) -> int:
    return min(file.size, _length(folder / file.name) or _length(_partial_path(file, folder)))


def _length(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
