"""What pages are called: titles, redirects and anchors, with how often each is used."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F64, I32, I64, Array, Bools, offsets_of
from wikisense._core.csr import Csr
from wikisense._core.strings import ABSENT, Strings, StringTable
from wikisense.store.parts import Part
from wikisense.text.alphabet import CAPITAL
from wikisense.text.phrases import HashedTexts, whole_phrases
from wikisense.text.wiki_tokens import wiki_tokens

# The value of a (name, page) entry: these bits, and above them the count of links.
IS_TITLE = 1
IS_REDIRECT = 2
IS_SHORT_TITLE = 4  # the title without its qualifier: "Mercury" for "Mercury (planet)"
IS_LISTED = 8  # a disambiguation page of this name lists the page
COUNT_SHIFT = 4


class Names:
    """Names are kept exactly as written."""

    def __init__(self, part: Part) -> None:
        self._part = part

    @cached_property
    def table(self) -> StringTable:
        return self._part.columns("table", StringTable)

    @cached_property
    def pages(self) -> Csr:
        """For each name, the pages that it stands for."""
        return self._part.columns("pages", Csr)

    @cached_property
    def of_pages(self) -> Csr:
        """For each page, its names."""
        return self._part.columns("of_pages", Csr)

    def aliases(self, page: int, most: int) -> list[str]:
        """A page's redirects and repeated anchors, the most used first."""
        names, values = self.of_pages.row(page)
        attested = (values & IS_REDIRECT > 0) | (values >> COUNT_SHIFT > 1)
        is_alias = attested & (values & IS_TITLE == 0)
        names, values = names[is_alias], values[is_alias]
        return [self.table.strings.text(n) for n in names[np.argsort(-values, stable=True)[:most]]]


class HashedNames(NamedTuple):
    texts: HashedTexts
    capitalised: Bools

    @classmethod
    def of(cls, names: Strings, alphabet: I32) -> "HashedNames":
        offsets = names.offsets.astype(np.int64, copy=False)
        tokens = wiki_tokens(names.data, offsets[:-1], offsets[1:], alphabet)
        first_flags = np.append(tokens.flags, np.uint8(0))[tokens.bounds[:-1]]
        return cls(HashedTexts.of(tokens), first_flags & CAPITAL > 0)


class Phrases:
    """Names that differ only in case and punctuation are one phrase.

    Counts are of articles, and have two columns: as a phrase that starts with no capital, and
    with one. So "Who" is far more often a link than "who".
    """

    def __init__(self, part: Part, names: Names, alphabet: I32) -> None:
        self._part, self._names, self._alphabet = part, names, alphabet

    @property
    def slots(self) -> I64:
        """The table that `wikisense.text.phrases` searches."""
        return self._part.array("slots")

    def of_names(self, names: Array) -> Csr:
        """For each name, (phrase, capitalised); nothing where it has no words, or too many."""
        hashed = HashedNames.of(self._names.table.strings.take(names), self._alphabet)
        phrases = whole_phrases(self.slots, hashed.texts)
        has_phrase = phrases != ABSENT
        return Csr(offsets_of(has_phrase), phrases[has_phrase], hashed.capitalised[has_phrase])

    @cached_property
    def names(self) -> Csr:
        """For each phrase, (name, capitalised)."""
        return self._part.columns("names", Csr)

    @property
    def used_in(self) -> I32:
        """How many articles have the phrase in their running text."""
        return self._part.array("used_in")

    @property
    def linked_in(self) -> I32:
        """How many of those make it a link."""
        return self._part.array("linked_in")

    def link_probabilities(self, names: Array) -> F64:
        """The share of the articles that use each name which link it."""
        rows = self.of_names(names)
        cells = rows.ids, rows.values.astype(np.intp)
        shares = np.zeros(len(names))
        shares[rows.lengths > 0] = self.linked_in[cells] / np.maximum(self.used_in[cells], 1)
        return shares
