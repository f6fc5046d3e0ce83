"""Reads what a download site says about one wiki: folders, dumpstatus.json and SHA256SUMS."""

import contextlib
import datetime
import json
import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from wikisense.dumps.http import DownloadSite, NotFoundError, UnavailableError
from wikisense.dumps.remote import Dump, DumpFile, date_in

# On a big wiki the first job writes numbered parts, and the second joins them.
_PAGE_JOBS = ("articlesmultistreamdump", "articlesmultistreamdumprecombine")
_PAGE_FILE = re.compile(r"-pages-articles-multistream\d*\.xml(-p\d+p\d+)?\.bz2$")
# The tables of a group come from one run, since one refers to the other's ids.
_TABLE_GROUPS = (("page_props",), ("langlinks",), ("categorylinks", "linktarget"), ("redirect",))
_DATED_FOLDER = re.compile(r"""href=["']?(?:[^"'\s>]*/)?(\d{4}-?\d\d-?\d\d)/?["'\s>]""", re.I)
_CHECKSUM_LINE = re.compile(r"([0-9a-fA-F]{64})\s+\*?(?:\./)?(.+)")

_log = logging.getLogger(__name__)


class _UnfinishedError(Exception):
    """Why a run cannot be used."""


class Listings:
    """The classic runs and Content File Exports of one wiki on one site."""

    def __init__(self, site: DownloadSite, base: str, wiki: str) -> None:
        self._site = site
        self._wiki = wiki
        # Some mirrors close one kind of dump, and serve the other.
        self.refusals: list[UnavailableError] = []
        self._runs = self._folders(f"{base}/{wiki}") or self._folders(f"{base}/dumps/{wiki}")
        self._exports = self._folders(f"{base}/other/mediawiki_content_current/{wiki}")
        self._statuses: dict[str, Any] = {}
        self.dates = sorted({*self._runs, *self._exports}, reverse=True)
        self.passed_over: list[str] = []

    def dump(self, date: str) -> Dump | None:
        """The dump of this date if one is whole. Classic comes first: it is the smaller."""
        kinds = [("run", self._runs, self._classic), ("export", self._exports, self._export)]
        for kind, folders, files in kinds:
            if date in folders:
                try:
                    return Dump(self._wiki, date, tuple(files(date)))
                except _UnfinishedError as reason:
                    self.passed_over.append(f"in the {kind} of {date}, {reason}")
                    _log.info("Passing over the %s of %s: %s", kind, date, reason)
        return None

    def _classic(self, date: str) -> Iterator[DumpFile]:
        try:
            pages = self._job_files(date, _PAGE_JOBS[0], _PAGE_FILE)
        except _UnfinishedError as reason:
            try:
                pages = self._job_files(date, _PAGE_JOBS[1], _PAGE_FILE)
            except _UnfinishedError:
                raise reason from None
        yield from pages
        yield from self._nearest_tables(date)

    def _export(self, date: str) -> Iterator[DumpFile]:
        folder = f"{self._exports[date]}/xml/bzip2"
        # The list is written last, so it also marks the export as finished.
        sums = {}
        for line in filter(str.strip, self._text(f"{folder}/SHA256SUMS").splitlines()):
            if not (found := _CHECKSUM_LINE.fullmatch(line.strip())):
                raise _UnfinishedError("SHA256SUMS is damaged")
            sums[found[2]] = found[1].lower()
        names = _in_page_order(name for name in sums if name.endswith(".bz2"))
        if not names:
            raise _UnfinishedError("SHA256SUMS lists no XML")
        for name in names:
            file = DumpFile(name, f"{folder}/{name}", 0, "sha256", sums[name])
            if not (size := self._size(file)):
                raise _UnfinishedError(f"the site gives no size for {name}")
            yield replace(file, size=size)
        yield from self._nearest_tables(date)

    def _nearest_tables(self, date: str) -> Iterator[DumpFile]:
        """Each table from the nearest run that has it. One that no run has is left out."""

        def distance(run: str) -> datetime.timedelta:
            return abs(datetime.date.fromisoformat(run) - datetime.date.fromisoformat(date))

        # Of two runs equally near, the later knows more of the XML's pages.
        runs = sorted(sorted(self._runs, reverse=True), key=distance)
        for group in _TABLE_GROUPS:
            for run in runs:
                try:
                    yield from [file for table in group for file in self._table_files(run, table)]
                    break
                except _UnfinishedError as reason:
                    _log.info("Passing over %s of %s: %s", " and ".join(group), run, reason)

    def _table_files(self, date: str, table: str) -> list[DumpFile]:
        job = f"{table.replace('_', '')}table"
        return self._job_files(date, job, re.compile(rf"-{table}\.sql\.gz$"))

    def _job_files(self, date: str, job: str, wanted: re.Pattern[str]) -> list[DumpFile]:
        folder = self._runs[date]
        try:
            if date not in self._statuses:
                self._statuses[date] = json.loads(self._text(f"{folder}/dumpstatus.json"))
            report = self._statuses[date]["jobs"].get(job, {"status": "absent"})
            if report["status"] != "done":
                raise _UnfinishedError(f"the job {job} is {report['status']!r}")
            entries = report["files"]
            names = _in_page_order(filter(wanted.search, entries))
            files = [_listed_file(folder, name, entries[name]) for name in names]
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise _UnfinishedError("dumpstatus.json is incomplete or damaged") from error
        if not files:
            raise _UnfinishedError(f"the job {job} lists no file")
        # A mirror may have copied the status before the files.
        for file in files:
            if not file.size:
                raise _UnfinishedError(f"{file.name} is empty")
            if self._size(file) not in (file.size, None):
                raise _UnfinishedError(f"{file.name} does not have its listed size")
        return files

    def _folders(self, url: str) -> dict[str, str]:
        """The address of each dated folder, by YYYY-MM-DD. Links are never followed as given."""
        try:
            names = _DATED_FOLDER.findall(self._text(f"{url}/"))
        except _UnfinishedError:
            return {}
        return {date: f"{url}/{name}" for name in names if (date := date_in(name))}

    def _text(self, url: str) -> str:
        with self._if_available(url):
            return self._site.text(url)

    def _size(self, file: DumpFile) -> int | None:
        with self._if_available(file.url):
            return self._site.size(file.url)

    @contextlib.contextmanager
    def _if_available(self, url: str) -> Iterator[None]:
        name = url.rstrip("/").rpartition("/")[2]
        try:
            yield
        except NotFoundError:
            raise _UnfinishedError(f"{name} is not there") from None
        except UnavailableError as refusal:
            self.refusals.append(refusal)
            raise _UnfinishedError(f"{name} is refused") from None


def _listed_file(folder: str, name: str, entry: dict[str, Any]) -> DumpFile:
    """The entry's own `url` is ignored: it starts at Wikimedia's root, not at a mirror's."""
    hash_name = "sha1" if "sha1" in entry else "md5"
    return DumpFile(
        name, f"{folder}/{name}", int(entry["size"]), hash_name, entry[hash_name].lower()
    )


def _in_page_order(names: Iterable[str]) -> list[str]:
    return sorted(names, key=lambda name: [(len(n), n) for n in re.findall(r"\d+", name)])
