"""Each page's entity type, and what the wiki's names and words say of types. Needs no Numba."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I64, U8, U16, Array, Bools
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
    slots: I64
    names: TypedNames


class WordCounts(NamedTuple):
    """A row for each word of the part's table `words`."""

    in_titles: U16  # a column for each code
    cases: U16  # uses in lower case, and with a capital in the middle of a sentence
    title_edges: U16  # uses as the first word of a longer title, and as the last
    before_links: U16  # uses just before a link; a column for each code of the link's page


def labels_of(store: Store) -> list[str]:
    return list(store.part("types").facts["labels"])


def page_types(store: Store) -> PageTypes:
    """With what the lists add, if they were read."""
    return store.part("list_types" if store.has("list_types") else "types").columns(
        "pages", PageTypes
    )


def is_held_out(store: Store, pages: Array) -> Bools:
    held: Bools = (pages < store.pages.article_count) & ~store.counted.take(pages, mode="clip")
    return held


def gazetteers(store: Store) -> list[Gazetteer]:
    """The wiki's own names, then any titles known only through language links."""
    part = store.part("types")
    own = Gazetteer(store.phrases.slots, part.columns("names", TypedNames))
    if not part.facts["foreign_titles"]:
        return [own]
    return [own, Gazetteer(part.array("foreign_slots"), part.columns("foreign", TypedNames))]


def types_of(store: Store, pages: Sequence[int] | Array) -> list[str | None]:
    """None for a common concept, for a number that is no page's, and if there are no types."""
    if not store.has("types"):
        return [None] * len(pages)
    codes, numbers = page_types(store).codes, np.asarray(pages, np.int64)
    found = codes.take(numbers, mode="clip") * ((numbers >= 0) & (numbers < len(codes)))
    labels = [None, *labels_of(store)]
    return [labels[code] for code in found.tolist()]
