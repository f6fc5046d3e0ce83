"""Users' texts in batches of bounded size, and the way between their offsets and the batch's."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I64, Array, Bools
from wikisense.linking.mentions.spotting import Spots
from wikisense.linking.mentions.words import Tokenised, tokenised
from wikisense.store.generation import Store
from wikisense.text.doc import Doc, Docs

# A longer text is linked section by section. A short name is known only within its section.
_SECTION_CHARACTERS = 100_000


class TextSection(NamedTuple):
    owner: int  # which of the texts it is part of
    start: int
    text: str  # as the caller wrote it


class TextBatch:
    """The linker reads the normalised texts of `docs`, in bytes. Callers count code points."""

    def __init__(self, sections: list[TextSection], store: Store, *, unwrap: bool = True) -> None:
        self.sections = sections
        self.docs = Docs([section.text for section in sections], store, unwrap=unwrap)
        self._starts = [section.start for section in sections]

    def tokenised(self) -> Tokenised:
        return tokenised(self.docs.strings, self.docs.vocabulary, tokens=self.docs.tokens)

    def bytes_of(self, sections: Array, starts: Array, ends: Array) -> tuple[I64, I64]:
        """Where spans of these sections' whole texts lie in the batch's bytes."""
        bases = np.array(self._starts, np.int64)[sections]
        return self.docs.from_source(sections, starts - bases, ends - bases)

    def offsets_of(self, sections: Array, starts: Array, ends: Array) -> tuple[I64, I64]:
        """Where spans of the batch's bytes lie in their sections' whole texts."""
        starts, ends = self.docs.to_source(sections, starts, ends)
        if not any(self._starts):
            return starts, ends
        bases = np.array(self._starts, np.int64)[sections]
        return starts + bases, ends + bases

    def in_addresses(self, spots: Spots) -> Bools:
        """Which spots lie in a web or mail address, as "paris" does in `www.paris.fr`."""
        are_inside: Bools = (
            self.docs.in_address[spots.firsts] | self.docs.in_address[spots.stops - 1]
        )
        return are_inside


def sections_of(text: str, store: Store, owner: int = 0) -> Iterator[TextSection]:
    """Cut at a line's end, else at a sentence's, else at a space. An empty text has one section."""
    start = 0
    if len(text) > _SECTION_CHARACTERS:
        # The cuts are chosen in the normalised text, so that they do not depend on its form.
        doc, at = Doc(text, store), 0
        while len(doc.text) - at > _SECTION_CHARACTERS:
            limit = at + _SECTION_CHARACTERS
            cuts = (
                doc.text.rfind(mark, limit - _SECTION_CHARACTERS // 2, limit)
                for mark in ("\n\n", "\n", ". ", "。", " ")
            )
            at = next((cut + 1 for cut in cuts if cut >= 0), limit)
            end = doc.to_source(at, at + 1)[0]
            yield TextSection(owner, start, text[start:end])
            start = end
    yield TextSection(owner, start, text[start:])


def batches_of(texts: Iterable[str], store: Store) -> Iterator[TextBatch]:
    waiting: list[TextSection] = []
    size = 0
    for owner, text in enumerate(texts):
        for section in sections_of(text, store, owner):
            waiting.append(section)
            size += len(section.text) + 1
            if size >= _SECTION_CHARACTERS:
                yield TextBatch(waiting, store)
                waiting, size = [], 0
    if waiting:
        yield TextBatch(waiting, store)


def batches_around(
    given: Iterable[tuple[str, I64]], store: Store
) -> Iterator[tuple[TextBatch, I64, I64, list[tuple[int, int]]]]:
    """Each batch, the bytes where its spans start and end, and each span's text and place."""
    sections: list[TextSection] = []
    rows: list[I64] = []
    size = 0

    def gathered() -> tuple[TextBatch, I64, I64, list[tuple[int, int]]]:
        batch, (numbers, places, starts, ends) = TextBatch(sections, store), np.hstack(rows)
        owners = [sections[number].owner for number in numbers.tolist()]
        edges = batch.bytes_of(numbers, starts, ends)
        return batch, *edges, list(zip(owners, places.tolist(), strict=True))

    for owner, (text, spans) in enumerate(given):
        for section, places in _sections_around(text, spans, owner, store):
            rows.append(np.array([np.full(len(places), len(sections)), places, *spans[places].T]))
            sections.append(section)
            size += len(section.text) + 1
            if size >= _SECTION_CHARACTERS:
                yield gathered()
                sections, rows, size = [], [], 0
    if sections:
        yield gathered()


def _sections_around(
    text: str, spans: I64, owner: int, store: Store
) -> Iterator[tuple[TextSection, I64]]:
    """Each section in which spans start, grown to hold them whole, and those spans' numbers."""
    order = np.argsort(spans[:, 0], stable=True)
    starts = spans[order, 0]
    for _, start, part in sections_of(text, store):
        first, stop = np.searchsorted(starts, [start, start + len(part)])
        if stop > first:
            end = max(start + len(part), int(spans[order[first:stop], 1].max()))
            yield TextSection(owner, start, text[start:end]), order[first:stop]
