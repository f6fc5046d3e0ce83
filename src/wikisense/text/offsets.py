"""Rewrites a text and keeps track of where each part of the result came from."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from typing import NamedTuple

# Where the replaced characters start and end, and what stands in their place.
Edit = tuple[int, int, str]


class _Step(NamedTuple):
    """One round of edits: the start and end of each, before the round and after it."""

    old_starts: list[int]
    old_ends: list[int]
    new_starts: list[int]
    new_ends: list[int]

    def undone(self, start: int, end: int) -> tuple[int, int]:
        """A span that takes in part of a replacement takes in all that was replaced."""
        if (edit := bisect_right(self.new_starts, start) - 1) >= 0:
            beyond = start - self.new_ends[edit]
            start = self.old_starts[edit] if beyond < 0 else self.old_ends[edit] + beyond
        if (edit := bisect_left(self.new_starts, end) - 1) >= 0:
            end = self.old_ends[edit] + max(end - self.new_ends[edit], 0)
        return start, max(start, end)

    def done(self, start: int, end: int) -> tuple[int, int]:
        inverse = _Step(self.new_starts, self.new_ends, self.old_starts, self.old_ends)
        return inverse.undone(start, end)


class Rewritten:
    """`text` is `source` after some edits. All offsets count code points."""

    __slots__ = ("_steps", "source", "text")

    def __init__(self, source: str) -> None:
        self.source = self.text = source
        self._steps: tuple[_Step, ...] = ()

    @property
    def keeps_offsets(self) -> bool:
        """Whether every character of `text` is where it was in `source`."""
        return not self._steps

    def to_source(self, start: int, end: int) -> tuple[int, int]:
        """Where a span of `text` lies in `source`."""
        for step in reversed(self._steps):
            start, end = step.undone(start, end)
        return start, end

    def from_source(self, start: int, end: int) -> tuple[int, int]:
        """Where a span of `source` lies in `text`. It is empty if all of it was dropped."""
        for step in self._steps:
            start, end = step.done(start, end)
        return start, end

    def as_written(self, start: int, end: int) -> str:
        """A span of `text` in the characters of `source`."""
        start, end = self.to_source(start, end)
        return self.source[start:end]

    def substitute(self, pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str]) -> None:
        """As `re.sub` does."""
        self.edit((*found.span(), replace(found)) for found in pattern.finditer(self.text))

    def edit(self, edits: Iterable[Edit]) -> None:
        """Apply edits that are in order and do not overlap."""
        text, pieces, done, shift = self.text, [], 0, 0
        moves: list[tuple[int, int, int, int]] = []
        for start, end, replacement in edits:
            pieces += [text[done:start], replacement]
            done, growth = end, len(replacement) - (end - start)
            if growth:
                moves.append((start, end, start + shift, end + shift + growth))
                shift += growth
        if pieces:
            self.text = "".join([*pieces, text[done:]])
        if moves:
            self._steps += (_Step(*map(list, zip(*moves, strict=True))),)
