"""What a worker answers from: the wiki, and whatever else was named at start-up."""

from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from wikisense.errors import InputError, UnsupportedError
from wikisense.server.options import ServerOptions
from wikisense.wiki import Wiki

if TYPE_CHECKING:
    from wikisense.relatedness.cross_lingual import Bridge
    from wikisense.search.index import Index

_Given = TypeVar("_Given")


class Served:
    """It pickles as paths, so a worker that starts later opens the same builds."""

    def __init__(self, wiki: Wiki, other: Wiki | None, options: ServerOptions) -> None:
        self.wiki, self._other, self.options = wiki, other, options

    @property
    def other(self) -> Wiki:
        if self._other is None:
            raise _not_started_with("--other")
        return self._other

    @cached_property
    def bridge(self) -> "Bridge":
        return self.wiki.bridge(self.other)

    @cached_property
    def indexes(self) -> dict[str, "Index"]:
        return {name: self.wiki.open_index(path) for name, path in self.options.indexes.items()}

    def index(self, name: str) -> "Index":
        if not self.indexes:
            raise _not_started_with("--index")
        if name not in self.indexes:
            raise InputError(
                f"There is no index {name!r:.80}. Choose from: {', '.join(self.indexes)}."
            )
        return self.indexes[name]


def if_wanted(wanted: bool | None, given: _Given | None, flag: str) -> _Given | None:
    """What a start-up option gave, unless the request turns it off."""
    if wanted and not given:
        raise _not_started_with(flag)
    return None if wanted is False else given


def _not_started_with(flag: str) -> UnsupportedError:
    return UnsupportedError(f"This needs a server that was started with {flag}.")
