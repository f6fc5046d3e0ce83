"""What a knowledge base knows of names and words, looked up for many words at once."""

import json
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64, U8, Array, Out, offsets_of
from wikisense._core.jit.kernel import kernel
from wikisense._core.strings import Strings, StringTable
from wikisense.ner.rules import Rules
from wikisense.ner.tagger.quantities import Quantities
from wikisense.ner.words import NUMBER, SMALL, UNCASED, Words, words_of
from wikisense.store.generation import Store
from wikisense.store.types import TypedNames, WordCounts, gazetteers
from wikisense.text.phrases import PhraseNumbering, find_phrases

# Why a word that is no name may have a capital: as "Dr" does, or as "May" does.
PERSONAL_TITLE, PLAIN_WORD = 1, 2


class WordSpans(NamedTuple):
    """Spans of words, each with the code of its type."""

    firsts: Array
    ends: Array
    codes: Array

    def where(self, chosen: Array) -> "WordSpans":
        return WordSpans(self.firsts[chosen], self.ends[chosen], self.codes[chosen])

    @classmethod
    def joined(cls, *parts: "WordSpans") -> "WordSpans":
        return cls(
            *(np.concatenate(column).astype(np.int64) for column in zip(*parts, strict=True))
        )

    def longest_first(self) -> I64:
        return np.argsort(self.firsts - self.ends, stable=True)

    def laid(self, size: int) -> I32:
        """For each word, the name that covers it, or ABSENT. Where two overlap, the first wins."""
        owners = np.full(size, ABSENT, np.int32)
        _lay(self.firsts, self.ends, owners)
        return owners

    def apart(self, size: int) -> "WordSpans":
        """Those that `laid` keeps, in the order of the text."""
        owners = self.laid(size)
        return self.where(owners[(owners != ABSENT) & (np.diff(owners, prepend=ABSENT) != 0)])

    def tags(self, size: int) -> U8:
        """0 outside a name; twice its code, less 1, on its first word; twice its code after."""
        owners = self.laid(size)
        is_first = np.append(self.firsts, ABSENT)[owners] == np.arange(size)
        tags: U8 = np.maximum(2 * np.append(self.codes, 0)[owners] - is_first, 0).astype(np.uint8)
        return tags

    @classmethod
    def tagged(cls, tags: U8) -> "WordSpans":
        firsts = np.flatnonzero(tags & 1)
        stops = np.flatnonzero(np.append((tags & 1 > 0) | (tags == 0), True))
        return cls(
            firsts,
            stops[np.searchsorted(stops, firsts, "right")],
            (tags[firsts].astype(np.int64) + 1) // 2,
        )


class GazetteerMatches(NamedTuple):
    """The gazetteer's names in some texts, overlapping ones too, the longest first."""

    names: WordSpans
    phrases: Array
    purities: Array
    supports: Array

    def where(self, chosen: Array) -> "GazetteerMatches":
        return GazetteerMatches(self.names.where(chosen), *(column[chosen] for column in self[1:]))


class NameLexicon:
    def __init__(self, store: Store) -> None:
        part = store.part("types")
        self.store = store
        self.rules = Rules(**json.loads(part.array("rules").tobytes()))
        self._gazetteers = gazetteers(store)
        self._words = part.columns("words", StringTable)
        self._counts = part.columns("word_counts", WordCounts)

    @cached_property
    def quantities(self) -> Quantities:
        return Quantities(self.rules.quantities)

    def spot(self, words: Words) -> GazetteerMatches:
        """Names that start as names do, and that no comma or bracket parts."""
        breaks, may_start = offsets_of(~words.joined), words.shapes > SMALL
        may_end = may_start | (not self.rules.language["title_case"])
        letters = offsets_of(words.shapes >= UNCASED)
        found = []
        for number, (slots, typed) in enumerate(self._gazetteers):
            phrases, firsts, lengths, _ = find_phrases(slots, words.hashed)
            starts_well = may_start[firsts]
            phrases, firsts = phrases[starts_well], firsts[starts_well]
            ends = firsts + lengths[starts_well]
            fits = may_end[ends - 1] & (breaks[ends] == breaks[firsts + 1])
            fits &= (letters[ends] > letters[firsts]) & (typed.supports[phrases] > 0)
            known = TypedNames(*(column[phrases[fits]] for column in typed))
            found.append(
                (firsts[fits], ends[fits], *known, 2 * phrases[fits].astype(np.int64) + number)
            )
        firsts, ends, codes, purities, supports, phrases = map(
            np.concatenate, zip(*found, strict=True)
        )
        names = WordSpans.joined(WordSpans(firsts, ends, codes))
        return GazetteerMatches(names, phrases, purities, supports).where(names.longest_first())

    def word_counts(self, words: Words) -> WordCounts:
        """A row for each word: zeros for one that is unknown, a number, or in lower case."""
        chosen = np.flatnonzero(words.shapes > NUMBER)
        numbers = self._words.find_all(words.folded.take(chosen))
        counts = WordCounts(*(np.zeros((words.size, c.shape[1]), np.uint16) for c in self._counts))
        for own, stored in zip(counts, self._counts, strict=True):
            own[chosen[numbers != ABSENT]] = stored[numbers[numbers != ABSENT]]
        return counts

    def roles(self, words: Words) -> I32:
        """PERSONAL_TITLE or PLAIN_WORD for each capitalised word that the rules list; else 0."""
        slots, of_phrases = self._listed
        phrases, firsts, lengths, _ = find_phrases(slots, words.hashed)
        roles = np.zeros(words.size, np.int32)
        for place in range(lengths.max(initial=0)):
            roles[(firsts + place)[lengths > place]] |= of_phrases[phrases[lengths > place]]
        roles *= words.capitals
        return roles

    @cached_property
    def _listed(self) -> tuple[I64, I32]:
        language, quantities = self.rules.language, self.rules.quantities
        titles = language["personal_titles"]
        listed = [
            *titles,
            *language["capitalised_words"],
            *quantities["months"],
            *quantities["weekdays"],
        ]
        words = words_of(Strings.from_texts(listed), self.store.alphabet)
        table = PhraseNumbering(words.size)
        numbers, roles = table.add(words.hashed), np.full(len(listed) + 1, PLAIN_WORD, np.int32)
        roles[numbers[: len(titles)]] = PERSONAL_TITLE
        return table.slots, roles


@kernel
def _lay(firsts: I64, ends: I64, owners: Out[I32]) -> None:
    for name in range(len(firsts)):
        covered, is_free = owners[firsts[name] : ends[name]], True
        for owner in covered:
            is_free &= owner == ABSENT
        for word in range(len(covered) if is_free else 0):
            covered[word] = name
