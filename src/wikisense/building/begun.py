"""The record of which dump a folder has begun to download, so that a rerun finishes that one."""

import dataclasses
from pathlib import Path
from typing import NamedTuple

from wikisense.dumps.remote import Dump, DumpFile
from wikisense.errors import WikisenseError
from wikisense.store.directory import KbDirectory
from wikisense.store.disk import read_json, write_json

RECORD = "begun.json"


class BegunDownload(NamedTuple):
    dump: Dump
    site: str  # the address of the download site


def begun_download(directory: KbDirectory) -> BegunDownload | None:
    try:
        record = read_json(_path(directory))
        files = tuple(DumpFile(**file) for file in record["files"])
        return BegunDownload(Dump(record["wiki"], record["date"], files), record["site"])
    except (WikisenseError, KeyError, TypeError):
        return None


def note_download(directory: KbDirectory, dump: Dump, site: str) -> None:
    directory.downloads.mkdir(exist_ok=True)
    write_json(_path(directory), dataclasses.asdict(dump) | {"site": site})


def _path(directory: KbDirectory) -> Path:
    return directory.downloads / RECORD
