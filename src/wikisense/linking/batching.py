"""Users' texts in batches of bounded size, and the way back from bytes to their code points."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I64, Array
from wikisense._core.strings import Strings

# A longer text is linked section by section. A short name is known only within its section.
_SECTION_CHARACTERS = 100_000


class TextSection(NamedTuple):
    owner: int  # which of the texts it is part of
    start: int
    text: str


class TextBatch:
    """Places count code points over all the sections, end to end."""

    def __init__(self, sections: list[TextSection]) -> None:
        self.sections = sections
        self.texts = Strings.from_texts(section.text for section in sections)
        self._bytes = np.flatnonzero(np.append(self.texts.data & 0xC0 != 0x80, True))
        self._shifts = np.array([s.start for s in sections]) - self._places(self.texts.offsets[:-1])

    def bytes_of(self, sections: Array, offsets: Array) -> I64:
        """Where offsets into these sections' whole texts lie in the batch's bytes."""
        positions: I64 = self._bytes[offsets - self._shifts[sections]]
        return positions

    def offsets_of(self, sections: Array, positions: Array) -> I64:
        """Where bytes of these sections lie in their whole texts."""
        offsets: I64 = self._places(positions) + self._shifts[sections]
        return offsets

    def _places(self, positions: Array) -> I64:
        return np.searchsorted(self._bytes, positions)


def sections_of(text: str, owner: int = 0) -> Iterator[TextSection]:
    """Cut at a line's end, else at a sentence's, else at a space. An empty text has one section."""
    start = 0
    while len(text) - start > _SECTION_CHARACTERS:
        limit = start + _SECTION_CHARACTERS
        cuts = (
            text.rfind(mark, limit - _SECTION_CHARACTERS // 2, limit)
            for mark in ("\n\n", "\n", ". ", "。", " ")
        )
        end = next((cut + 1 for cut in cuts if cut >= 0), limit)
        yield TextSection(owner, start, text[start:end])
        start = end
    yield TextSection(owner, start, text[start:])


def batches_of(texts: Iterable[str]) -> Iterator[TextBatch]:
    waiting: list[TextSection] = []
    size = 0
    for owner, text in enumerate(texts):
        for section in sections_of(text, owner):
            waiting.append(section)
            size += len(section.text) + 1
            if size >= _SECTION_CHARACTERS:
                yield TextBatch(waiting)
                waiting, size = [], 0
    if waiting:
        yield TextBatch(waiting)


def batches_around(
    given: Iterable[tuple[str, I64]],
) -> Iterator[tuple[TextBatch, I64, I64, list[tuple[int, int]]]]:
    """With the bytes where its spans start and end, and the numbers of each one's text and own."""
    sections: list[TextSection] = []
    rows: list[I64] = []
    size = 0

    def gathered() -> tuple[TextBatch, I64, I64, list[tuple[int, int]]]:
        batch, (numbers, places, starts, ends) = TextBatch(sections), np.hstack(rows)
        owners = [sections[number].owner for number in numbers.tolist()]
        edges = batch.bytes_of(numbers, starts), batch.bytes_of(numbers, ends)
        return batch, *edges, list(zip(owners, places.tolist(), strict=True))

    for owner, (text, spans) in enumerate(given):
        for section, places in _sections_around(text, spans, owner):
            rows.append(np.array([np.full(len(places), len(sections)), places, *spans[places].T]))
            sections.append(section)
            size += len(section.text) + 1
            if size >= _SECTION_CHARACTERS:
                yield gathered()
                sections, rows, size = [], [], 0
    if sections:
        yield gathered()


def _sections_around(text: str, spans: I64, owner: int) -> Iterator[tuple[TextSection, I64]]:
    """Each section in which spans start, grown to hold them whole, and those spans' numbers."""
    order = np.argsort(spans[:, 0], stable=True)
    starts = spans[order, 0]
    for _, start, part in sections_of(text):
        first, stop = np.searchsorted(starts, [start, start + len(part)])
        if stop > first:
            end = max(start + len(part), int(spans[order[first:stop], 1].max()))
            yield TextSection(owner, start, text[start:end]), order[first:stop]
