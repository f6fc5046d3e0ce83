"""The base of `Wiki`: the open store, and the calls that only read it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self

from wikisense._core.arrays import ABSENT
from wikisense._core.validation import (
    one_text,
)
from wikisense.errors import InputError
from wikisense.store.generation import Store
from wikisense.store.info import Info, info_of
from wikisense.store.page import Page, read_page

if TYPE_CHECKING:
    pass


class StoreCalls:
    def __init__(self, store: Store, aliases: Iterable[Any] = ()) -> None:
        self.store = store
        self._aliases = tuple(aliases)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.store, self._aliases)

    def __deepcopy__(self, memo: object) -> Self:
        """It never changes, so scikit-learn's clones can share what it has loaded."""
        return self

    def __repr__(self) -> str:
        info = self.info()
        return f"<Wiki {info.name} with {info.articles:,} articles at {info.path}>"

    def info(self) -> Info:
        """What it holds, and how its build went."""
        return info_of(self.store)

    def verify(self) -> None:
        """Read every array, and raise an error if any is damaged."""
        self.store.verify()

    def page(self, title: str) -> Page | None:
        """The page with this title, following redirects; None if there is none."""
        with self.store.reading():
            number = self.store.find_title(one_text(title, "title"))
            return None if number == ABSENT else read_page(self.store, number)


def store_of(other: object) -> Store:
    """The store of a second `Wiki` that a caller passed."""
    if not isinstance(other, StoreCalls):
        raise InputError(f"Expected a Wiki from wikisense.open, not {type(other).__name__}.")
    return other.store
