"""Each page's entity type, and the usual type of each of the wiki's names. Needs no Numba."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I64, U8, Array, Bools
from wikisense.store.generation import Store

# The code of a common concept. Any other code is a label's place in `labels_of`, from 1.
COMMON = 0
# Shares are stored as bytes.
CERTAIN = 255


class PageTypes(NamedTuple):
    """A value for each page."""

    codes: U8
    confidences: U8  # 0 where there is no evidence


class TypedNames(NamedTuple):
    """A value for each phrase of a phrase table, as it is used with a capital."""

    codes: U8
    purities: U8  # the share of its uses that have this code
    supports: U8  # how many links and titles attest it, up to 255


class Gazetteer(NamedTuple):
    """A phrase table's slots, then the columns of its `TypedNames`."""

    slots: I64
    codes: U8
    purities: U8
    supports: U8


def labels_of(store: Store) -> list[str]:
    return list(store.part("types").facts["labels"])


def first_types(store: Store) -> PageTypes:
    """Without what the lists add, which a build may not have yet when it trains a model."""
    return store.part("types").columns("pages", PageTypes)


def page_types(store: Store) -> PageTypes:
    """With what the lists add, if they were read."""
    return store.part("list_types" if store.has("list_types") else "types").columns(
        "pages", PageTypes
    )


def is_held_out(store: Store, pages: Array) -> Bools:
    held: Bools = (pages < store.pages.article_count) & ~store.counted.take(pages, mode="clip")
    return held


def without_held_out(store: Store, types: PageTypes) -> PageTypes:
    """Their types come from their own content, which the tagger must not know."""
    counts = ~is_held_out(store, np.arange(store.pages.count))
    return PageTypes(types.codes * counts, types.confidences * counts)


def gazetteers(store: Store) -> tuple[Gazetteer, Gazetteer]:
    """The wiki's own names, and the titles known only through language links, which may be none."""
    part = store.part("types")
    own = Gazetteer(store.phrases.slots, *part.columns("names", TypedNames))
    if not part.facts["foreign_titles"]:
        return own, Gazetteer(own.slots[:0], own.codes[:0], own.purities[:0], own.supports[:0])
    return own, Gazetteer(part.array("foreign_slots"), *part.columns("foreign", TypedNames))


def types_of(store: Store, pages: Sequence[int] | Array) -> list[str | None]:
    """None for a common concept, for a number that is no page's, and if there are no types."""
    if not store.has("types"):
        return [None] * len(pages)
    codes, labels = page_types(store).codes, [None, *labels_of(store)]
    return [labels[codes.item(page)] if 0 <= page < len(codes) else None for page in pages]
