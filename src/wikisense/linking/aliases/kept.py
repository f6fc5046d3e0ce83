"""The aliases that are kept with a knowledge base, in a file that a rebuild leaves alone."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from wikisense.errors import InputError, StoreError
from wikisense.linking.aliases.resolving import checked, resolved
from wikisense.linking.aliases.table import Alias, alias_of
from wikisense.store.directory import ALIASES
from wikisense.store.disk import damaged, read_json, write_json
from wikisense.store.generation import Store
from wikisense.store.manifests import check_format
from wikisense.text.normalisation import normal_form

_FORMAT = 1


def kept_aliases(store: Store) -> list[Alias]:
    """Each has `new` set. Where the file does not say, the wiki's titles decide."""
    path = _path(store)
    if not path.is_file():
        return []
    content = read_json(path)
    check_format(path, content.get("format"), _FORMAT)
    try:
        aliases = [alias_of(record, str(path)) for record in content["aliases"]]
    except (AttributeError, KeyError, TypeError) as error:
        raise damaged(path, "it does not list aliases") from error
    return resolved(store, aliases)


def keep_aliases(store: Store, aliases: Sequence[Alias]) -> int:
    """Keep these too. Returns how many were not kept already."""
    added = checked(store, aliases)
    with _changing(store) as kept:
        before = len(kept)
        kept[:] = dict.fromkeys([*kept, *added])
    return len(kept) - before


def forget_aliases(store: Store, names: Iterable[str]) -> int:
    """Remove the kept aliases with these names, in any case. Returns how many there were."""
    lang = store.site.lang
    unwanted = {normal_form(name, lang).casefold(): name for name in names}
    with _changing(store) as kept:
        keys = [normal_form(alias.name, lang).casefold() for alias in kept]
        if unknown := unwanted.keys() - keys:
            raise InputError(
                f"No alias called {unwanted[min(unknown)]!r} is kept; none was removed."
            )
        kept[:] = [alias for alias, key in zip(kept, keys, strict=True) if key not in unwanted]
    return len(keys) - len(kept)


@contextlib.contextmanager
def _changing(store: Store) -> Iterator[list[Alias]]:
    import filelock

    path = _path(store)
    try:
        with filelock.FileLock(path.with_suffix(".lock")):
            kept = list(dict.fromkeys(kept_aliases(store)))
            yield kept
            write_json(path, {"format": _FORMAT, "aliases": [alias.fields() for alias in kept]})
    except OSError as error:
        raise StoreError(f"Cannot write {path}: {error.strerror or error}.") from error


def _path(store: Store) -> Path:
    return store.folder.parent.parent / ALIASES
