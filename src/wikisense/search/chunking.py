"""Cuts users' documents into passages, at Markdown headings and then as the wiki's are cut."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I32, I64, U8, offsets_of
from wikisense._core.strings import Strings
from wikisense.store.passages import DEFAULT_CHARACTERS, WRAP, cut_spans, heading_paths

SECTION_SEPARATOR = " > "

_NEWLINE = ord("\n")
_LONGEST_HEADING = 300
# Code is matched so that nothing in it is taken for a heading. Front matter is in no passage.
_MARKUP = re.compile(
    rb"""(?P<front>\A(?:\xef\xbb\xbf)?---\r?\n[\w-]+:(?s:.{0,5000}?)\n---\r?$)
    | ^[ ]{0,3}(?P<fence>```|~~~)(?s:.*?)(?:\n[ ]{0,3}(?P=fence)|\Z)
    | ^(?:\xef\xbb\xbf)?[ ]{0,3}(?P<signs>\#{1,6})[ \t](?P<title>[^\n]{1,%(most)d})$
    | (?:\A|(?<=\n\n)|(?<=\n\r\n))(?P<above>[^\s#][^\n]{0,%(most)d})\n(?P<rule>={3,}|-{3,})[ \t\r]*$
    """
    % {b"most": _LONGEST_HEADING},
    re.M | re.X,
)
# What a line starts with when it is blank, or an item of a list, a row or a quotation.
_STARTS_BLOCK = np.isin(np.arange(256), list(b"\n\r-*+|>"))


class Chunks(NamedTuple):
    """Text `i` has the passages from `bounds[i]` to `bounds[i + 1]`: one at least, if empty."""

    bounds: I64
    starts: I32  # in bytes of the passage's own text
    ends: I32
    sections: Strings  # the headings above each passage, the outermost first


def chunks_of(texts: Strings, lang: str) -> Chunks:
    """`texts` must start at offset 0."""
    owners, starts, ends, paths = _sections(texts)
    data = _unwrapped(texts.data) if texts.lengths.max() > DEFAULT_CHARACTERS else texts.data
    sections, starts, ends = cut_spans(data, starts, ends, lang)
    owners = owners[sections]
    starts, ends = starts - texts.offsets[owners], ends - texts.offsets[owners]
    counts = np.bincount(owners, minlength=texts.size)
    if len(empty := np.flatnonzero(counts == 0)):
        places = np.searchsorted(owners, empty)
        starts, ends = np.insert(starts, places, 0), np.insert(ends, places, 0)
        sections = np.insert(sections, places, 0)
    bounds = offsets_of(np.maximum(counts, 1))
    return Chunks(bounds, starts.astype(np.int32), ends.astype(np.int32), paths.take(sections))


def _sections(texts: Strings) -> tuple[I64, I64, I64, Strings]:
    """Each section's text, start, end and path. Every text opens with one that has no path."""
    owners, starts, ends = np.arange(texts.size), texts.offsets[:-1], texts.offsets[1:]
    found = [
        (number, *heading)
        for number in _with_markup(texts).tolist()
        for heading in _headings(texts.raw(number))
    ]
    if not found:
        return owners, starts, ends, Strings(texts.data[:0], np.zeros(texts.size + 1, np.int64))
    rows = sorted([*((number, 0, 0, 0, "") for number in range(texts.size)), *found])
    *columns, titles = zip(*rows, strict=True)
    owners, before, after, levels = np.array(columns)
    stops = np.append((starts[owners] + before)[1:], ends[-1])
    paths = Strings.from_texts(map(SECTION_SEPARATOR.join, heading_paths(levels.tolist(), titles)))
    return owners, starts[owners] + after, stops, paths


def _with_markup(texts: Strings) -> I64:
    """The texts that may have a heading: one pass spares the others a regular expression."""
    data = texts.data
    lines = np.append(np.flatnonzero(data == _NEWLINE) + 1, texts.offsets[:-1])
    lines = lines[lines < len(data)]
    marked = lines[np.isin(data[lines], list(b"#=- \xef"))]
    return np.unique(np.searchsorted(texts.offsets, marked, "right") - 1)


def _headings(text: bytes) -> Iterator[tuple[int, int, int, str]]:
    """The start, end, level and title of each heading."""
    for match in _MARKUP.finditer(text):
        if match["front"]:
            yield 0, match.end(), 0, ""
        elif title := match["title"] or match["above"]:
            level = len(match["signs"]) if match["signs"] else 1 + match["rule"].startswith(b"-")
            plain = re.sub(r"\s#+$", "", title.decode().strip("\ufeff \t\r"))
            yield match.start(), match.end(), level, plain.strip()


def _unwrapped(data: U8) -> U8:
    """A copy in which a line break inside a paragraph ends no sentence."""
    breaks = np.flatnonzero(data[:-1] == _NEWLINE)
    copy = data.copy()
    copy[breaks[~_STARTS_BLOCK[data[breaks + 1]]]] = WRAP
    return copy
