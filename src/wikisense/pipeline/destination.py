"""Keeps a build from replacing, or deleting, what the user did not mean it to."""

from collections.abc import Iterable
from pathlib import Path

from wikisense.dumps.site import DOCUMENTS, Site
from wikisense.errors import InputError, StoreError
from wikisense.store.generation import Store
from wikisense.store.home import Home, data_folder


def default_destination(name: str, site: Site, *, fetched: bool) -> Home:
    """A folder in the data folder, unless a knowledge base of something else has that name."""
    home = Home.at(data_folder() / name)
    try:
        old = home.open()
    except StoreError:
        return home
    was_fetched = old.manifest["dump"] is not None
    if was_fetched != fetched or site.database == DOCUMENTS or not old.site.is_same_wiki(site):
        raise InputError(
            f"{home.path} already holds a knowledge base from other sources. Choose a folder with "
            "--out, which may be that one."
        )
    return home


def check_same_wiki(old: Store, site: Site) -> None:
    if not old.site.is_same_wiki(site):
        raise InputError(
            f"The knowledge base is of {old.site.label}, but these sources are of {site.label}. "
            "To replace it all the same, use `build` with --out."
        )


def check_apart(home: Home, sources: Iterable[Path]) -> None:
    folder = home.path.resolve()
    for source in map(Path.resolve, sources):
        if source.is_relative_to(folder):
            raise InputError(
                f"{source} lies in {home.path}, where the knowledge base is to go. Keep them apart."
            )
        if folder.is_relative_to(source):
            raise InputError(f"{home.path} lies in {source}, which is to be read. Keep them apart.")
