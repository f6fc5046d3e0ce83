"""Cuts analysed texts into what the tagger reads at once: runs of sentences, of bounded size."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I64, U8, Bools
from wikisense.ner.words import ShapedWords, shaped
from wikisense.text.doc import Docs

PIECE_BYTES, _CUT_WITHIN = 1 << 18, 1000
_CUT_BEFORE = [re.compile(pattern) for pattern in (rb" [a-z]+ [a-z]", rb"\s", rb"[^\x80-\xbf]")]


class Piece(NamedTuple):
    words: ShapedWords  # by sentence
    text_bounds: I64  # in those words; the first and the last may lie outside the piece
    in_address: Bools


def pieces_of(docs: Docs) -> Iterator[Piece]:
    (data, offsets), tokens, spans = docs.strings, docs.tokens, docs.token_spans
    starts, ends, _ = docs.sentences
    if any("\t" in text for text in docs.texts):
        starts, ends = _cut_at(np.flatnonzero(data == ord("\t")), starts, ends)
    cuts = []
    if len(data) > PIECE_BYTES:
        starts, ends = _shortened(data, starts, ends)
        # A long text is cut by its own offsets, so that its batch does not matter.
        within = starts - offsets[offsets.searchsorted(starts, "right") - 1]
        cuts = (np.flatnonzero(np.diff(within // PIECE_BYTES) > 0) + 1).tolist()
    bounds = spans.starts.searchsorted(np.concatenate((starts, offsets[-1:])))
    for start, stop in pairwise((0, *cuts, len(starts))):
        first, end = int(bounds[start]), int(bounds[stop])
        words = shaped(
            data,
            starts[start:stop],
            ends[start:stop],
            tokens.words.between(first, end),
            tokens.hashes[first:end],
            bounds[start : stop + 1] - first,
            spans.starts[first:end],
            spans.ends[first:end],
        )
        yield Piece(words, tokens.bounds - first, docs.in_address[first:end])


def _cut_at(places: I64, starts: I64, ends: I64) -> tuple[I64, I64]:
    """Cut sentences at these bytes, so that each cell of a pasted table is read by itself."""
    is_inside = np.searchsorted(starts, places, "right") > np.searchsorted(ends, places, "right")
    places = places[is_inside]
    return np.sort(np.append(starts, places + 1)), np.sort(np.append(ends, places))


def _shortened(data: U8, starts: I64, ends: I64) -> tuple[I64, I64]:
    """Cut endless sentences, where possible before a word in lower case, to bound the memory."""
    cuts = []
    for long in np.flatnonzero(ends - starts > 2 * PIECE_BYTES):
        for at in range(starts[long] + PIECE_BYTES, ends[long] - _CUT_WITHIN, PIECE_BYTES):
            window = data[at : at + _CUT_WITHIN].tobytes()
            found = (pattern.search(window) for pattern in _CUT_BEFORE)
            cuts.append(at + next(match.start() for match in found if match))
    return (
        (np.sort(np.append(starts, cuts)), np.sort(np.append(ends, cuts)))
        if cuts
        else (starts, ends)
    )
