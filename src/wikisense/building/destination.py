"""Keeps a build from replacing, or deleting, what the user did not mean it to."""

from collections.abc import Iterable
from pathlib import Path

from wikisense.dumps.site import DOCUMENTS, Site
from wikisense.errors import InputError, StoreError
from wikisense.store.directory import KbDirectory, data_folder
from wikisense.store.generation import Store


def default_destination(name: str, site: Site, *, fetched: bool) -> KbDirectory:
    """A folder in the data folder, unless a knowledge base of something else has that name."""
    directory = KbDirectory.at(data_folder() / name)
    try:
        old = directory.open()
    except StoreError:
        return directory
    was_fetched = old.manifest["dump"] is not None
    if was_fetched != fetched or site.database == DOCUMENTS or not old.site.is_same_wiki(site):
        raise InputError(
            f"{directory.path} already holds a knowledge base from other sources. "
            "Choose a folder with --out, which may be that one."
        )
    return directory


def check_same_wiki(old: Store, site: Site) -> None:
    if not old.site.is_same_wiki(site):
        raise InputError(
            f"The knowledge base is of {old.site.label}, but these sources are of {site.label}. "
            "To replace it all the same, use `build` with --out."
        )


def check_apart(directory: KbDirectory, sources: Iterable[Path]) -> None:
    folder = directory.path.resolve()
    for source in map(Path.resolve, sources):
        if source.is_relative_to(folder):
            raise InputError(
                f"{source} lies in {directory.path}, where the knowledge base is to go. "
                "Keep them apart."
            )
        if folder.is_relative_to(source):
            raise InputError(
                f"{directory.path} lies in {source}, which is to be read. Keep them apart."
            )
