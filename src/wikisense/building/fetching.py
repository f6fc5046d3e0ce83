"""Builds from a dump that is first put in the knowledge base's folder: downloaded, or converted."""

import dataclasses
import logging
import os
import shutil
from datetime import UTC, datetime
from typing import Any

from wikisense._core.progress import Progress, size_text
from wikisense.building.begun import RECORD, begun_download, note_download
from wikisense.building.config import BuildConfig
from wikisense.building.plan import Plan, claimed
from wikisense.building.resources import Resources
from wikisense.building.schedule import AfterStage
from wikisense.dumps import receipts
from wikisense.dumps.catalog import database_name, find_dump, iso_date, site_address
from wikisense.dumps.documents import write_as_dump
from wikisense.dumps.remote import TABLES, Dump, DumpFile, table_dates
from wikisense.errors import DownloadError, DumpError
from wikisense.store.directory import KbDirectory
from wikisense.store.disk import replacing
from wikisense.store.generation import Store

# English Wikipedia's articles take 25 GB of compressed XML, and its export 46 GB.
_ARTICLES_IN_EXPORT = 0.55
# A knowledge base and its build's checkpoints take this many times its articles' compressed XML.
_ROOM_FACTOR = 4

_log = logging.getLogger(__name__)


def choose_dump(code: str, date: str | None, mirror: str | None, directory: KbDirectory) -> Dump:
    """The dump that the folder has begun to download; or else that of `date`, or the newest."""
    from wikisense.dumps.http import contact

    if not contact():
        _log.warning(
            "WIKISENSE_CONTACT is not set. Wikimedia requires downloaders to say who they are, "
            "and may refuse you: set it to your e-mail address or web page."
        )
    dump = _dump_to_resume(code, date, mirror, directory)
    verb = "Resuming" if dump else "Found"
    dump = dump or find_dump(code, date=date, mirror=mirror)
    facts = dump.wiki, dump.date, size_text(dump.size), len(dump.files)
    _log.info("%s %s of %s: %s in %d files", verb, *facts)
    return dump


def _dump_to_resume(
    code: str, date: str | None, mirror: str | None, directory: KbDirectory
) -> Dump | None:
    from wikisense.dumps.http import DownloadSite, NotFoundError

    begun = begun_download(directory)
    if not begun or begun.dump.wiki != database_name(code):
        return None
    if date and iso_date(date) != begun.dump.date:
        return None
    held = _held(begun.dump, directory)
    missing = [file for file in begun.dump.files if file not in held and not file.is_table]
    if begun.site != site_address(mirror):
        try:
            return find_dump(code, date=begun.dump.date, mirror=mirror)
        except DownloadError as error:
            raise DownloadError(
                f"{directory.path} has begun to download the dump of {begun.dump.date}. {error} "
                "To give that one up, name another with --date."
            ) from None
    try:
        with DownloadSite() as site:
            for file in missing:
                site.size(file.url)
    except NotFoundError:
        _log.warning("The site no longer has the dump of %s, which was begun", begun.dump.date)
        return None
    return begun.dump


def is_newer(dump: Dump, origin: dict[str, Any], *, was_named: bool) -> bool:
    """Whether `dump` has anything that a build with this `origin` lacks: pages or tables."""
    if dump.date != origin["date"]:
        return was_named or dump.date > origin["date"]
    had = origin["tables"]
    # A table that was fetched but proved empty counts as had: fetching it again would not help.
    return any(date > had.get(table, "") for table, date in dump.table_dates.items())


def build_fetched(
    dump: Dump,
    mirror: str | None,
    directory: KbDirectory,
    config: BuildConfig,
    resources: Resources,
    progress: Progress,
    after_stage: AfterStage,
) -> Store:
    """Download and build. Each XML file is deleted once it is read, and a rerun skips it."""

    def attempt() -> Store:
        plan = dataclasses.replace(
            _downloaded(dump, directory, config, progress), after_stage=after_stage
        )
        tables = table_dates(path.name for path in directory.downloads.iterdir())
        lacking = [table for table in TABLES if table not in plan.sources.tables]
        for table in lacking:
            _log.warning("Building without the table %s, which gives %s", table, TABLES[table])
        origin = {"wiki": dump.wiki, "date": dump.date, "mirror": mirror}
        origin_tables = {"tables": dict(sorted(tables.items())), "lacking": lacking}
        return plan.build(directory, resources, progress, origin | origin_tables)

    with claimed(directory):
        names = (RECORD, *(file.name for file in dump.files))
        for path in directory.downloads.glob("*"):
            if not path.name.startswith(names):
                path.unlink()  # Of a dump that was given up.
        note_download(directory, dump, site_address(mirror))
        _warn_of_room(dump, directory)
        try:
            store = attempt()
        except DumpError as error:
            read = list(directory.downloads.glob(f"*{receipts.SUFFIX}"))
            if not (read and isinstance(error.__cause__, FileNotFoundError)):
                raise
            _log.warning("What was read does not serve these settings; downloading it again")
            for path in read:
                path.unlink()
            store = attempt()
        shutil.rmtree(directory.downloads)
    return store


def _downloaded(
    dump: Dump, directory: KbDirectory, config: BuildConfig, progress: Progress
) -> Plan:
    from wikisense.dumps.download import download

    folder = directory.downloads
    read = [file for file in dump.files if receipts.is_replaced(folder / file.name)]
    # A checkpoint's key has its file's time. With the dump's date, a second download still fits it.
    time = datetime.fromisoformat(dump.date).replace(tzinfo=UTC).timestamp()
    for path in download(dump.without(read), folder, progress):
        os.utime(path, (time, time))
    return Plan.of([folder / file.name for file in _held(dump, directory)], config, fetched=True)


def _held(dump: Dump, directory: KbDirectory) -> list[DumpFile]:
    """The files that have been downloaded whole, whether or not they have been read."""
    paths = {file: directory.downloads / file.name for file in dump.files}
    return [file for file, path in paths.items() if path.exists() or receipts.is_replaced(path)]


def build_documents(
    sources: list[Any],
    directory: KbDirectory,
    config: BuildConfig,
    resources: Resources,
    progress: Progress,
    after_stage: AfterStage,
) -> Store:
    with claimed(directory):
        directory.downloads.mkdir(exist_ok=True)
        try:
            with replacing(converted := directory.downloads / "documents.xml") as file:
                write_as_dump(sources, file)
            plan = dataclasses.replace(Plan.of([converted], config), after_stage=after_stage)
            return plan.build(directory, resources, progress)
        finally:
            shutil.rmtree(directory.downloads)


def _warn_of_room(dump: Dump, directory: KbDirectory) -> None:
    """It is only an estimate, so it stops nothing. The downloader refuses what cannot fit."""
    articles = sum(
        file.size * (1 if "pages-articles" in file.name else _ARTICLES_IN_EXPORT)
        for file in dump.files
        if not file.is_table
    )
    needed = int(_ROOM_FACTOR * articles) + sum(file.size for file in dump.files if file.is_table)
    held = [path for folder in (directory.downloads, directory.work) for path in folder.rglob("*")]
    free = shutil.disk_usage(directory.path).free + sum(path.stat().st_size for path in held)
    if free < needed:
        _log.warning(
            "Building %s may need about %s, and the disk that holds %s has %s free. If it fills "
            "up, free some space and run the same command again: the build goes on where it was.",
            *(dump.wiki, size_text(needed), directory.path, size_text(free)),
        )
