"""One finished build: its manifest, and the views of its parts."""

import contextlib
import logging
import uuid
import weakref
from functools import cached_property
from pathlib import Path
from typing import Any

import zstandard

from wikisense import limits
from wikisense._core.arrays import I32, Array, Bools
from wikisense._core.strings import ABSENT
from wikisense.dumps.site import Site
from wikisense.errors import StoreError, UnsupportedError
from wikisense.store import leases
from wikisense.store.categories import Categories
from wikisense.store.disk import damaged, read_json
from wikisense.store.languages import Languages
from wikisense.store.links import Links
from wikisense.store.manifests import check_format, read_manifest
from wikisense.store.names import Names, Phrases
from wikisense.store.pages import Pages
from wikisense.store.parts import Part
from wikisense.store.terms import Terms
from wikisense.wikitext.dialect import Dialect

POINTER = "current.json"
MANIFEST = "manifest.json"
SIGNS_OF_DAMAGE = (IndexError, MemoryError, OverflowError, ValueError, zstandard.ZstdError)
FOR_LINKING_ALONE = "it was built for linking alone"
FORMAT = 3
# The newest format of each part that this release reads, and the one that it writes.
PART_FORMATS = {
    "pages": 1,
    "holdout": 1,
    "links": 1,
    "categories": 1,
    "languages": 1,
    "names": 1,
    "phrases": 1,
    "terms": 1,
    "esa": 1,
    "taxonomy": 1,
    "vectors": 1,
    "linker": 2,
    "types": 2,
    "list_types": 1,
    "tagger": 2,
}

# The stores that have been pickled or unpickled, for as long as they are in use.
_pickled: "weakref.WeakValueDictionary[str, Store]" = weakref.WeakValueDictionary()
_log = logging.getLogger(__name__)


def not_asked_for(stage: str) -> str:
    """Why a part is missing, if its stage was not chosen."""
    return f"it was built without the stage {stage!r}; add it: update --add-stages {stage}"


class Store:
    """Immutable, and safe to share between threads."""

    def __init__(self, folder: Path, manifest: dict[str, Any], *, trusted: bool = False) -> None:
        self.folder = folder
        self.manifest = manifest
        self.site = Site(**manifest["site"])
        self._trusted = trusted
        self._token = uuid.uuid4().hex
        self._parts = {
            name: (_SlimPart if "dropped" in entry else Part)(folder / name, entry, trusted=trusted)
            for name, entry in manifest["parts"].items()
        }

    @classmethod
    def open(cls, folder: Path, *, any_format: bool = False) -> "Store":
        """Open a generation, and keep it from being cleared away for as long as it is in use.

        With `any_format`, an older format opens too, but only its pages and settings may be read.
        """
        with contextlib.ExitStack() as on_failure:
            try:
                on_failure.enter_context(leases.lease(folder / MANIFEST))
            except OSError as error:
                if not folder.exists() and any(folder.parent.glob(f"*/{MANIFEST}")):
                    raise StoreError(
                        f"{folder} is gone. If the knowledge base was rebuilt, open it again; "
                        "if not, it is damaged."
                    ) from error
                raise damaged(folder / MANIFEST, error.strerror or "it cannot be read") from error
            store = cls(folder, read_manifest(folder / MANIFEST, FORMAT, PART_FORMATS))
            if store.is_outdated and not any_format:
                raise StoreError(
                    f"The knowledge base {folder.parent.parent} is from an earlier release. Bring "
                    f"it up to date, with no dump needed: wikisense upgrade {folder.parent.parent}"
                )
            for part in store._parts.values():
                part.check_sizes()
            weakref.finalize(store, on_failure.pop_all().close)
        return store

    def __reduce__(self) -> tuple[Any, ...]:
        if self._trusted:
            return _draft, (self.folder, self.manifest)
        _pickled[self._token] = self
        return _unpickled, (self._token, self.folder, self.site)

    def __copy__(self) -> "Store":
        """It shares the arrays, but does not keep the generation from being cleared away."""
        copy = object.__new__(Store)
        vars(copy).update(vars(self))
        return copy

    @property
    def is_outdated(self) -> bool:
        """Whether it has an older format than this release writes."""
        return bool(self.manifest["format"] < FORMAT)

    def has(self, name: str) -> bool:
        return name in self._parts

    def part(self, name: str) -> Part:
        if name not in self._parts:
            reason = self.manifest["skipped"].get(name, not_asked_for(name))
            raise UnsupportedError(f"This knowledge base has no {name} part: {reason}.")
        return self._parts[name]

    def verify(self) -> None:
        """Check the checksum of every array."""
        for part in self._parts.values():
            part.verify()

    def reading(self) -> "_Reading":
        """A context for reading. If the reader fails as on bad data, the arrays are verified."""
        return _Reading(self)

    def find_title(self, title: str) -> int:
        """The page of a title as people write it, through redirects; or ABSENT."""
        page = self.pages.find(title)
        if page == ABSENT and len(title) <= 3 * limits.TITLE_BYTES:
            return self.pages.find(self.dialect.full_title(title))
        return page

    @cached_property
    def dialect(self) -> Dialect:
        return Dialect(self.site.lang, self.site.namespaces or None, self.site.case_sensitive)

    @property
    def alphabet(self) -> I32:
        return self.part("pages").array("alphabet")

    @property
    def counted(self) -> Bools:
        """For each article, whether it takes part in counts and models: it is not held out."""
        return self.part("holdout").array("counted")

    @cached_property
    def pages(self) -> Pages:
        return Pages(self.part("pages"))

    @cached_property
    def links(self) -> Links:
        return Links(self.part("links"))

    @cached_property
    def categories(self) -> Categories:
        return Categories(self.part("categories"))

    @cached_property
    def languages(self) -> Languages:
        return Languages(self.part("languages"))

    @cached_property
    def names(self) -> Names:
        return Names(self.part("names"))

    @cached_property
    def phrases(self) -> Phrases:
        return Phrases(self.part("phrases"), self.names, self.alphabet)

    @cached_property
    def terms(self) -> Terms:
        return Terms(self.part("terms"), self.alphabet)


class _SlimPart(Part):
    """Some of its arrays were dropped when the build ended."""

    def array(self, name: str) -> Array:
        if name not in self._entries:
            raise UnsupportedError(
                f"This knowledge base has no pages' contents: {FOR_LINKING_ALONE}."
            )
        return super().array(name)


class _Reading:
    def __init__(self, store: Store) -> None:
        self._store = store

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, SIGNS_OF_DAMAGE):
            self._store.verify()


def _unpickled(token: str, folder: Path, site: Site) -> Store:
    """The generation that was pickled or, once that is cleared away, the one in its place."""
    if store := _pickled.get(token):
        return store
    try:
        store = Store.open(folder)
    except StoreError:
        if not (pointer := folder.parent.parent / POINTER).is_file():
            raise
        store = Store.open(folder.with_name(str(current_generation(pointer))))
        _log.info("%s was rebuilt since it was pickled; using the new build", pointer.parent)
    if not store.site.is_same_wiki(site):
        raise StoreError(
            f"{folder.parent.parent} held {site.label} when it was pickled, and now holds "
            f"{store.site.label}. Open it again."
        )
    _pickled[token] = store
    return store


def current_generation(pointer: Path) -> int:
    content = read_json(pointer)
    check_format(pointer, content.get("format"), FORMAT)
    if not isinstance(generation := content.get("generation"), int):
        raise damaged(pointer, "it names no generation")
    return generation


def _draft(folder: Path, manifest: dict[str, Any]) -> Store:
    return Store(folder, manifest, trusted=True)
