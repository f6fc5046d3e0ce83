"""Builds the text that takes the place of a template or formula.

The first pass works inside one buffer. Its output ends at `s.end`, the unread source lies from
`s.at` to `s.stop`, and a result grows from `s.stop` to `s.made`.
"""

import numpy as np

from wikisense._core.arrays import U8
from wikisense._core.jit.kernel import inner
from wikisense.wikitext import codes as c
from wikisense.wikitext.reading import copy
from wikisense.wikitext.state import State


@inner
def put(s: State, work: U8, byte: int) -> None:
    if s.made < len(work):
        work[s.made] = byte
        s.made += 1


@inner
def put_span(s: State, work: U8, data: U8, start: int, end: int) -> None:
    s.made = copy(data, start, min(end, start + len(work) - s.made), work, s.made)


@inner
def emit(s: State, work: U8, byte: int) -> None:
    """Add to the output, in place of at least one byte that has been read."""
    work[s.end] = byte
    s.end += 1


@inner
def place_result(s: State, work: U8, start: int) -> None:
    """Replace the output from `start` on. A result that is empty or too long leaves a gap."""
    length = s.made - s.stop
    s.budget -= length
    s.end = start
    if length == 0 or start + length + 2 > s.at:
        emit(s, work, c.GAP)
        return
    if work[s.stop] == c.APOSTROPHE:
        emit(s, work, c.JOIN)
    translation = c.HOLD if s.depth > 0 else c.RELEASE
    source, target = np.uint64(s.stop), np.uint64(s.end)
    for step in range(length):
        work[target + np.uint64(step)] = translation[work[source + np.uint64(step)]]
    s.end += length
    if work[s.end - 1] == c.APOSTROPHE:
        emit(s, work, c.JOIN)
    elif work[s.end - 1] == c.SPACE:
        emit(s, work, c.GAP)
