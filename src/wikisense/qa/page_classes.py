"""What sort of thing a page is about, as stems that a question's words can be compared with."""

import functools
import re
from collections.abc import Set
from itertools import pairwise
from typing import NamedTuple

from wikisense._core.arrays import ABSENT
from wikisense.qa.english import english, stems_of
from wikisense.qa.knowledge import Knowledge
from wikisense.store.fine_types import definition_in, fine_types, lead_text
from wikisense.store.types import types_of

_OPENING_BYTES = 700
_REMEMBERED = 20_000
_LIFE = re.compile(r"[^()]{0,80}\((?:[^()]*\bborn\b|[^()]*\d{3,4}[^()]{0,30}[-–—][^()]*\d{3,4})")
_BORN_AND_IS = re.compile(r"[^()]{0,80}\([^()]*\bborn\b[^()]*\)[^.]{0,60}? is ")


class PageClass(NamedTuple):
    fine_type: str  # its best one, or ""
    heads: frozenset[str]  # the stems of all its fine types
    nouns: frozenset[str]  # those, and the stems of the words before them in its first sentence
    said: frozenset[str]  # the stems of all that its first sentence says of it
    label: str | None  # its entity type
    is_alive: bool = False
    is_dead: bool = False


UNKNOWN_CLASS = PageClass("", frozenset(), frozenset(), frozenset(), None)


class PageClasses:
    """`of(page)` gives a page's `PageClass`, and remembers it."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self.of = functools.lru_cache(_REMEMBERED)(self._read)
        self._superclasses = functools.lru_cache(_REMEMBERED)(self._read_superclasses)

    def is_of_subclass(self, page: PageClass, classes: Set[str]) -> bool:
        """Whether the wiki defines the page's fine type as one of these: a cow is an animal."""
        return bool(page.fine_type) and not classes.isdisjoint(self._superclasses(page.fine_type))

    def _read_superclasses(self, noun: str) -> frozenset[str]:
        page = self._knowledge.store.pages.find(noun.capitalize())
        return self.of(page).heads

    def _read(self, page: int) -> PageClass:
        if page == ABSENT:
            return UNKNOWN_CLASS
        store = self._knowledge.store
        opening = lead_text(store, page, _OPENING_BYTES) if page < store.pages.article_count else ""
        defined = definition_in(opening)
        nouns = fine_types(store, page, defined)
        tokens = self._knowledge.tokens_of([" ".join(nouns), defined.phrase, defined.predicate])
        found = stems_of(tokens.words)
        heads, phrase, said = (found[start:end] for start, end in pairwise(tokens.bounds.tolist()))
        (label,) = types_of(store, [page])
        if not store.has("types"):
            labels = filter(None, map(english().labels.get, heads))
            label = "PER" if _LIFE.match(opening) else next(labels, None)
        sets = frozenset(heads), frozenset(heads + phrase), frozenset(said)
        is_alive = bool(_BORN_AND_IS.match(opening))
        is_dead = label == "PER" and not is_alive and " was " in opening.partition(" is ")[0]
        return PageClass(next(iter(nouns), ""), *sets, label, is_alive, is_dead)
