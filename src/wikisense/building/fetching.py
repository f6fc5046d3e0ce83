"""Builds from a dump that is first put in the knowledge base's folder: downloaded, or converted."""

import logging
import shutil
from typing import Any

from wikisense._core.progress import Progress, size_text
from wikisense.building.config import BuildConfig
from wikisense.building.plan import Plan, claimed
from wikisense.building.resources import Resources
from wikisense.dumps.catalog import Dump, find_dump
from wikisense.dumps.documents import write_as_dump
from wikisense.errors import StoreError
from wikisense.store.directory import KbDirectory
from wikisense.store.disk import replacing
from wikisense.store.generation import Store

# An estimate of a knowledge base with the checkpoints of its build, over the compressed XML.
_ROOM_FACTOR = 8

_log = logging.getLogger(__name__)


def newest_dump(code: str, date: str | None, mirror: str | None) -> Dump:
    dump = find_dump(code, date=date, mirror=mirror)
    _log.info(
        "Found %s of %s: %s in %d files",
        dump.wiki,
        dump.date,
        size_text(dump.size),
        len(dump.files),
    )
    return dump


def build_fetched(
    dump: Dump,
    mirror: str | None,
    directory: KbDirectory,
    config: BuildConfig,
    resources: Resources,
    progress: Progress,
) -> Store:
    """The downloads stay until the build succeeds, so that no failure costs them twice."""
    from wikisense.dumps.download import download

    with claimed(directory):
        names = tuple(file.name for file in dump.files)
        for path in directory.downloads.glob("*"):
            if not path.name.startswith(names):
                path.unlink()  # Left by a failed build of an older dump.
        _check_room(dump, directory)
        plan = Plan.of([*download(dump, directory.downloads, progress)], config)
        origin = {"wiki": dump.wiki, "date": dump.date, "mirror": mirror}
        store = plan.build(directory, resources, progress, origin)
        shutil.rmtree(directory.downloads)
    return store


def build_documents(
    sources: list[Any],
    directory: KbDirectory,
    config: BuildConfig,
    resources: Resources,
    progress: Progress,
) -> Store:
    with claimed(directory):
        directory.downloads.mkdir(exist_ok=True)
        with replacing(converted := directory.downloads / "documents.xml") as file:
            write_as_dump(sources, file)
        store = Plan.of([converted], config).build(directory, resources, progress)
        shutil.rmtree(directory.downloads)
    return store


def _check_room(dump: Dump, directory: KbDirectory) -> None:
    needed = dump.size + _ROOM_FACTOR * sum(file.size for file in dump.files if ".xml" in file.name)
    held = [path for folder in (directory.downloads, directory.work) for path in folder.rglob("*")]
    free = shutil.disk_usage(directory.path).free + sum(path.stat().st_size for path in held)
    if free < needed:
        raise StoreError(
            f"Downloading and building {dump.wiki} needs about {size_text(needed)}, but the disk "
            f"that holds {directory.path} has {size_text(free)} free. Free some space, or choose "
            "another disk with --out."
        )
