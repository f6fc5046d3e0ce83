"""Inverts texts' terms into postings, and finds phrases by them."""

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64, U16, Out, as_stored, offsets_of
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import checked, kernel
from wikisense._core.postings import LARGEST_COUNT, Postings
from wikisense.search.words import TermRuns


def inverted(sequences: TermRuns, variants: TermRuns, terms: int) -> Postings:
    """Rows of (text, count): row `t` for term `t` as written, and row `terms + t` as a variant."""
    sizes = np.zeros((2, terms), np.int64)
    for texts, own in zip((sequences, variants), sizes, strict=True):
        _count_texts(*texts, np.full(terms, ABSENT, np.int32), own)
    offsets = offsets_of(sizes.ravel())
    rows = Csr(offsets, np.empty(offsets[-1], np.int32), np.empty(offsets[-1], np.uint16))
    for texts, places in zip((sequences, variants), (offsets[:-1] - 1).reshape(2, -1), strict=True):
        _fill(*texts, np.full(terms, ABSENT, np.int32), places, rows.ids, rows.values)
    packed = Postings.of(rows)
    return packed._replace(offsets=as_stored(packed.offsets))


def phrase_counts(phrase: I32, sequences: TermRuns, postings: Postings) -> I32:
    """Three rows: the texts that have these terms side by side, how often, and where first."""
    texts = postings.row(phrase[postings.frequencies[phrase].argmin()])[0]
    found = np.zeros((3, len(texts)), np.int32)
    _count_phrase(phrase, *sequences, texts, found)
    having: I32 = found[:, found[1] > 0]
    return having


@kernel
def _count_texts(terms: I32, bounds: I64, last: Out[I32], frequencies: Out[I64]) -> None:
    for text in range(len(bounds) - 1):
        for at in range(bounds[text], bounds[text + 1]):
            term = np.uint32(terms[np.uint64(at)])
            frequencies[term] += last[term] != text
            last[term] = text


@kernel
def _fill(
    terms: I32, bounds: I64, last: Out[I32], places: Out[I64], texts: Out[I32], counts: Out[U16]
) -> None:
    """`places` has each term's latest entry."""
    seen = np.zeros(len(last), np.int32)
    for text in range(len(bounds) - 1):
        for at in range(bounds[text], bounds[text + 1]):
            term = np.uint32(terms[np.uint64(at)])
            is_new = last[term] != text
            seen[term] = seen[term] * (not is_new) + 1
            places[term] += is_new
            place, last[term] = np.uint64(places[term]), text
            texts[place], counts[place] = text, min(seen[term], LARGEST_COUNT)


@kernel
@checked
def _count_phrase(phrase: I32, terms: I32, bounds: I64, texts: I32, found: Out[I32]) -> None:
    for place, text in enumerate(texts):
        own = terms[bounds[text] : bounds[text + 1]]
        for start in range(len(own) - len(phrase) + 1):
            length = 0
            while length < len(phrase) and own[start + length] == phrase[length]:
                length += 1
            if length == len(phrase):
                if not found[1, place]:
                    found[0, place], found[2, place] = text, start
                found[1, place] += 1
