"""The type of a page."""

from collections.abc import Iterator
from dataclasses import dataclass

from wikisense._core.arrays import ABSENT
from wikisense.errors import InputError
from wikisense.results import Result
from wikisense.store.generation import Store
from wikisense.store.types import CERTAIN, PageTypes, labels_of, page_types

METHODS = ("classifier", "rules")


@dataclass(frozen=True, slots=True)
class TypedPage(Result):
    """`type` is None for a common concept. `confidence` is 0 where there is no evidence."""

    title: str
    type: str | None
    confidence: float


def entity_type(store: Store, title: str, method: str | None = None) -> str | None:
    """None for a common concept, and for a title that has no page."""
    typed = typed_page(store, title, method)
    return typed.type if typed else None


def typed_page(store: Store, title: str, method: str | None = None) -> TypedPage | None:
    types, page = types_by(store, method), store.find_title(title)
    return None if page == ABSENT else _typed(store, types, page)


def typed_pages(store: Store, method: str | None = None) -> Iterator[TypedPage]:
    """Every page that has a type."""
    types = types_by(store, method)
    return (_typed(store, types, int(page)) for page in types.codes.nonzero()[0])


def _typed(store: Store, types: PageTypes, page: int) -> TypedPage:
    label = [None, *labels_of(store)][types.codes[page]]
    confidence = round(int(types.confidences[page]) / CERTAIN, 2)
    return TypedPage(store.pages.titles.strings.text(page), label, confidence)


def types_by(store: Store, method: str | None) -> PageTypes:
    if method not in (None, *METHODS):
        raise InputError(f"There is no method {method!r}. Choose from {', '.join(METHODS)}.")
    return (
        store.part("types").columns("by_rules", PageTypes)
        if method == "rules"
        else page_types(store)
    )
