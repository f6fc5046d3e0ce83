"""Strips the disambiguating qualifier from a title."""

from wikisense._core.arrays import I64, Out
from wikisense._core.jit.kernel import kernel
from wikisense._core.strings import Strings

_SPACE, _OPEN, _CLOSE, _COMMA = b" (),"


def without_qualifiers(titles: Strings) -> Strings:
    """`Mercury (planet)` gives `Mercury`, and `Ely, Nevada` gives `Ely`."""
    ends = titles.offsets[1:].copy()
    _cut(titles, ends)
    return Strings.from_spans(titles.data, titles.offsets[:-1], ends)


@kernel
def _cut(titles: Strings, ends: Out[I64]) -> None:
    for number in range(len(ends)):
        start = titles.offsets[number]
        title = titles.data[start : ends[number]]
        for at in range(len(title) - 2, 0, -1):
            if title[-1] == _CLOSE:
                if title[at] == _SPACE and title[at + 1] == _OPEN:
                    ends[number] = start + at
                    break
            elif title[at] == _COMMA and title[at + 1] == _SPACE:
                ends[number] = start + at
