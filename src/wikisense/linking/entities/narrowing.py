"""What `types=` and `within=` keep."""

import functools
from collections.abc import Iterable
from typing import Any

import numpy as np

from wikisense._core.validation import many, one_text
from wikisense.errors import InputError, UnsupportedError
from wikisense.files.conll import LABEL_SYNONYMS
from wikisense.graph.categories import Subtree
from wikisense.linking.results import Mention
from wikisense.store.generation import Store

_SUBTREES_KEPT = 4


class Wanted:
    """One call's choice of types and category. No `labels` stands for all."""

    def __init__(self, store: Store, labels: set[str], subtree: Subtree | None) -> None:
        self._store, self._labels, self._subtree = store, labels, subtree
        self._is_inside: dict[str, bool] = {}

    def has(self, mention: Mention, kind: str | None) -> bool:
        if self._labels and kind not in self._labels:
            return False
        if self._subtree is None:
            return True
        # A user's own entity may have a page's title, but it has no page id.
        if mention.title is None or mention.page_id is None:
            return False
        if mention.title not in self._is_inside:
            pages = np.array([self._store.find_title(mention.title)])
            self._is_inside[mention.title] = bool(self._subtree.contains(pages)[0])
        return self._is_inside[mention.title]


class Narrowing:
    """Checks `types` and `within` against one knowledge base, whose types are `labels`."""

    def __init__(self, store: Store, labels: Iterable[str]) -> None:
        self._store, self.labels = store, list(dict.fromkeys(labels))
        self._subtree = functools.lru_cache(_SUBTREES_KEPT)(functools.partial(Subtree, store))

    def wanted(self, types: Any, within: Any) -> Wanted:
        """`types` may also be one string with commas."""
        labels = set()
        if types is not None:
            asked = types.split(",") if isinstance(types, str) else many(types, "types")
            labels = {self._label(one_text(name, "type")) for name in asked}
        subtree = None if within is None else self._subtree(one_text(within, "category"))
        return Wanted(self._store, labels, subtree)

    def _label(self, name: str) -> str:
        if not self.labels:
            raise UnsupportedError("This knowledge base has no entity types to choose among.")
        known, wanted = {label.upper(): label for label in self.labels}, name.strip().upper()
        if label := known.get(wanted) or known.get(LABEL_SYNONYMS.get(wanted, "")):
            return label
        raise InputError(f"There is no type {name!r:.80}. Choose from: {', '.join(self.labels)}.")
