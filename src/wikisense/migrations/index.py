"""Brings a search index of format 1 to the current format.

Format 1 kept a folder of arrays for each segment, and one for the state of the whole index. Its
documents are indexed again from the text that it stored.
"""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from wikisense._core.progress import Progress, silent
from wikisense._core.strings import Strings, StringTable
from wikisense.migrations.blocks import OldBlocks
from wikisense.migrations.released import check_released
from wikisense.search.entries import IndexEntry
from wikisense.search.folder import FORMAT, IndexFolder, Manifest
from wikisense.search.options import IndexOptions
from wikisense.search.origin import check_related
from wikisense.search.sources import SyncedFiles
from wikisense.search.updating import IndexUpdate
from wikisense.search.writing import IndexSetup
from wikisense.store.directory import KbDirectory, default_directory
from wikisense.store.generation import Store
from wikisense.store.parts import Part

_DOCUMENTS_AT_ONCE = 256


def is_index(path: str | os.PathLike[str]) -> bool:
    return IndexFolder.at(path).is_made


def is_outdated(path: str | os.PathLike[str]) -> bool:
    return bool(IndexFolder.at(path).manifest(any_format=True)["format"] < FORMAT)


def knowledge_base_of(path: str | os.PathLike[str]) -> Path:
    """The one that an index was made with; or, if that has moved, the default one."""
    made_with = Path(IndexFolder.at(path).manifest(any_format=True)["origin"]["path"])
    return made_with if KbDirectory(made_with).is_built else default_directory().path


def upgrade_index(
    path: str | os.PathLike[str], progress: Progress = silent, store: Store | None = None
) -> bool:
    """Returns whether there was anything to do. The old data stays until the new is published.

    The index moves to `store`, by default the current build of `knowledge_base_of(path)`, which
    must be upgraded first. The build that it had pinned is let go.
    """
    folder = IndexFolder.at(path)
    if not is_outdated(path):
        return False
    store = store or KbDirectory(knowledge_base_of(path)).open()
    with folder.writing(), folder.naming_damage():
        old = folder.manifest(any_format=True)
        if old["format"] == FORMAT:  # Another process has just done it.
            return False
        check_released(folder.path, old["format"])
        check_related(old["origin"], store, folder)
        parts = {name: Part(folder.parts / name, entry) for name, entry in old["parts"].items()}
        options, stemmer = IndexOptions(**old["options"]), store.terms.vocabulary.stemmer
        update = IndexUpdate(folder, IndexSetup(store, options, stemmer), None)
        update.synced = _synced_files(parts[old["state"]])
        update.add(_entries(old, parts, progress))
        update.commit()
    return True


def _synced_files(state: Part) -> SyncedFiles:
    paths, stamps = state.columns("files", Strings).raws(), state.array("files.stamps").tolist()
    return SyncedFiles(dict(zip(paths, stamps, strict=True)))


def _entries(
    manifest: Manifest, parts: dict[str, Part], progress: Progress
) -> Iterator[IndexEntry]:
    """A stored text came after its title and a line break, if it had a title."""
    live, first = parts[manifest["state"]].array("live"), 0
    for segment in (parts[name] for name in manifest["segments"]):
        ids, texts = segment.columns("ids", StringTable).strings, OldBlocks(segment, "texts")
        is_number, title_lengths, files = map(
            segment.array, ("is_number", "title_lengths", "files")
        )
        for start in range(0, ids.size, _DOCUMENTS_AT_ONCE):
            stop = min(start + _DOCUMENTS_AT_ONCE, ids.size)
            batch = texts.strings(range(start, stop))
            for n in (start + np.flatnonzero(live[first + start : first + stop])).tolist():
                content, length = batch.raw(n - start), title_lengths[n]
                title, text = content[:length].decode(), content[length + bool(length) :].decode()
                id = int(ids.text(n)) if is_number[n] else ids.text(n)
                yield IndexEntry(id, text, title or None, {}, first + n, int(files[n]))
            progress("documents", first + stop, len(live))
        first += ids.size
