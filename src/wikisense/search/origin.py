"""Which knowledge base an index was made with, and finding that generation of it again."""

import contextlib
import hashlib
import json
import logging
from collections.abc import Iterator
from typing import Any

import numpy as np

from wikisense._core.arrays import ABSENT
from wikisense.errors import InputError, StoreError
from wikisense.search.folder import IndexFolder
from wikisense.store import pins
from wikisense.store.generation import Store

log = logging.getLogger(__name__)

_PARTS_USED = ("terms", "esa", "vectors")
_TITLES_NOTED = 32


def fingerprint(store: Store) -> str:
    """Equal for builds that give documents the same terms, concepts and vectors."""
    parts = [store.manifest["parts"].get(name) for name in _PARTS_USED]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def origin_of(store: Store) -> dict[str, Any]:
    count = store.pages.article_count
    sample = np.arange(0, count, max(count // _TITLES_NOTED, 1))
    return {
        "fingerprint": fingerprint(store),
        "path": str(store.folder.parent.parent),
        "wiki": _name(store),
        "titles": store.pages.titles.strings.texts_of(sample),
    }


def generation_for(origin: dict[str, Any], given: Store, folder: IndexFolder) -> Store:
    """The generation that the index was made with or, if that is gone, the given one."""
    for store in _generations(given):
        if fingerprint(store) == origin["fingerprint"]:
            pins.pin(store.folder, folder.holder(origin["fingerprint"]))
            return store
    check_related(origin, given, folder)
    log.warning(
        "The index was made with another build of this wiki, so its vectors are worked out at "
        "each opening. To store them: wikisense index --index %s --refresh",
        folder.path,
    )
    return given


def check_related(origin: dict[str, Any], given: Store, folder: IndexFolder) -> None:
    """Another build of the same wiki has its name, and most of a sample of its titles."""
    shared = sum(given.pages.find(title) != ABSENT for title in origin["titles"])
    if _name(given) != origin["wiki"] or 2 * shared <= len(origin["titles"]):
        raise InputError(
            f"The index {folder.path} was made with the knowledge base {origin['wiki']} at "
            f"{origin['path']}, and {given.folder.parent.parent} is unrelated to that. Use that "
            "one, or index the documents anew."
        )


def _generations(given: Store) -> Iterator[Store]:
    yield given
    for folder in given.folder.parent.glob("*"):
        if folder.name.isdecimal() and folder != given.folder:
            with contextlib.suppress(StoreError):
                yield Store.open(folder)


def _name(store: Store) -> str:
    return f"{store.site.database or store.site.name} ({store.site.lang})"
