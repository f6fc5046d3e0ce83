"""Finds names, dates, times, money and percentages in text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, I64, Bools, rows_of
from wikisense.ner.tagger.decoding import Decoder
from wikisense.ner.tagger.features import Templates, chains_of
from wikisense.ner.tagger.label_consistency import Labeller
from wikisense.ner.tagger.lexicon import END, FIRST, LookedUp, NameLexicon
from wikisense.ner.tagger.pieces import PIECE_BYTES, pieces_of
from wikisense.ner.tagger.quantities import merged
from wikisense.ner.tagger.roles import NO_NAME, byte_spans
from wikisense.ner.tagger.truecasing import LOWER_CASE
from wikisense.ner.words import SMALL
from wikisense.results import Result
from wikisense.store.generation import Store
from wikisense.text.doc import Docs

# A name or a quantity: its start and end in bytes, its code, its probability, and its label.
_Found = tuple[int, int, int, float, str]
_QUANTITY = 0


@dataclass(frozen=True, slots=True)
class Entity(Result):
    """A name or a quantity that `tag` found in a text.

    Attributes:
        start: Where it starts, in code points of the caller's string.
        end: Where it ends.
        text: The characters between the two.
        label: PER, ORG, LOC, MISC, DATE, TIME, MONEY or PERCENT, or a label of the build's own.
    """

    start: int
    end: int
    text: str
    label: str


class FoundNames(NamedTuple):
    """The names of many texts, in order: text `i` has those from `bounds[i]` to `bounds[i + 1]`."""

    bounds: I64
    starts: I64  # in bytes of `Docs.strings.data`
    ends: I64
    codes: I64  # places in `Tagger.labels`, from 1
    probabilities: F32  # that this very span is a name of this type
    quantity_starts: I64  # of the dates, times and amounts, in bytes too
    quantity_ends: I64


class Tagger:
    """The CRF of a knowledge base, with the patterns for quantities."""

    def __init__(self, store: Store) -> None:
        part = store.part("tagger")
        self.labels: list[str] = part.facts["labels"]
        self._templates = Templates.parse(part.facts["templates"])
        self._everywhere: bool = part.facts["names_without_capitals"]
        weights, transitions = part.array("crf.weights"), part.array("crf.transitions")
        self._decoder = Decoder(weights, part.facts["unit"], transitions, self.labels)
        self._labeller = Labeller(self.labels, transitions, part.array("sense_keys"))
        self._lexicon = NameLexicon(store)
        self._store = store

    def tag(self, text: str) -> list[Entity]:
        """The entities of a text, in order. They do not overlap."""
        return self.tag_docs(Docs([text], self._store))[0]

    def tag_many(self, texts: Iterable[str]) -> list[list[Entity]]:
        return [own for batch in _batches(texts) for own in self.tag_docs(Docs(batch, self._store))]

    def tag_docs(self, docs: Docs) -> list[list[Entity]]:
        """The same, for texts that are analysed already."""
        tagged: list[list[Entity]] = [[] for _ in docs.texts]
        if found := self._find(docs, with_probabilities=False):
            byte_starts, byte_ends, _, _, labels = zip(*found, strict=True)
            starts, ends = np.array(byte_starts), np.array(byte_ends)
            texts = docs.strings.offsets.searchsorted(starts, "right") - 1
            starts, ends = docs.to_source(texts, starts, ends)
            rows = zip(texts.tolist(), starts.tolist(), ends.tolist(), labels, strict=True)
            for text, start, end, label in rows:
                tagged[text].append(Entity(start, end, docs[text].source[start:end], label))
        return tagged

    def find_names(self, docs: Docs) -> FoundNames:
        """What `tag_docs` finds, as arrays, with the names' probabilities."""
        found = self._find(docs, with_probabilities=True)
        names = [name for name in found if name[2] != _QUANTITY]
        starts, ends, codes = (np.array([name[n] for name in names], np.int64) for n in range(3))
        quantities = [each for each in found if each[2] == _QUANTITY]
        return FoundNames(
            starts.searchsorted(docs.strings.offsets),
            starts,
            ends,
            codes,
            np.array([name[3] for name in names], np.float32),
            np.array([quantity[0] for quantity in quantities], np.int64),
            np.array([quantity[1] for quantity in quantities], np.int64),
        )

    def _find(self, docs: Docs, with_probabilities: bool) -> list[_Found]:
        lexicon, decoder = self._lexicon, self._decoder
        names: list[_Found] = []
        for words, bounds, in_address in pieces_of(docs):
            text = lexicon.look_up(words)
            text.roles[in_address] |= NO_NAME
            if LOWER_CASE in text.casings.tobytes() and not self._everywhere:
                text.roles[_left_in_lower_case(text)] |= NO_NAME
            chains = chains_of(text, lexicon.words.counts, self._templates, self._everywhere)
            decoded = decoder.decode(text, chains, with_probabilities=with_probabilities)
            found = self._labeller.names(text, chains.words, decoded, bounds)
            starts, ends = byte_spans(found.firsts, found.ends, words, text.roles)
            codes, shares = found.codes.tolist(), found.probabilities.tolist()
            labels = [self.labels[code - 1] for code in codes]
            names += zip(starts.tolist(), ends.tolist(), codes, shares, labels, strict=True)
        return merged(names, self._quantities(docs))

    def _quantities(self, docs: Docs) -> Iterator[_Found]:
        for text, at in zip(docs.texts, docs.strings.offsets.tolist(), strict=False):
            done = 0
            for start, end, label in self._lexicon.quantities.find(text):
                first = at + _size(text[done:start])
                at, done = first + _size(text[start:end]), end
                yield first, at, _QUANTITY, 1.0, label


def _left_in_lower_case(text: LookedUp) -> Bools:
    """In sentences without capitals, the words that got none and are in no known name."""
    size, matches = text.words.size, text.matches
    opened, closed = (np.bincount(matches[:, edge], None, size + 1) for edge in (FIRST, END))
    is_left: Bools = (text.shapes == SMALL) & ((opened - closed).cumsum()[:-1] == 0)
    is_left &= (text.casings == LOWER_CASE)[rows_of(text.words.bounds)]
    return is_left


def _size(text: str) -> int:
    """In bytes of `Docs.strings`."""
    return len(text.encode(errors="replace"))


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for text in texts:
        batch.append(text)
        if (size := size + len(text) + 1) >= PIECE_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
