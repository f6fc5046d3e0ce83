"""The prose of a page's source, in place: what may be linked, and what is linked already."""

import re
from typing import NamedTuple

# It parts words as a space would, but no name reaches across it.
_BLANK = "|"
# A file, a host or an e-mail address. "Node.js" may become a link, but not "Node" within it.
_DOTTED_NAME = re.compile(r"\b[\w-]{1,100}(?:[.@][\w-]{1,100}){0,9}[.@][a-z][a-z\d]{1,9}\b")
# Also a path from a root, and words that an underscore joins.
_PATH = re.compile(r"""(?<![^\s("'])[~.]{0,2}(?:/[\w.-]{1,100}){1,30}|[^\W_]_[^\W_]""")


class SourceLink(NamedTuple):
    start: int  # of its label; `start == end` for a link that is not part of the prose
    end: int
    target: str


class SourceProse:
    """Starts with the whole source as prose. A reader of some markup then takes parts away."""

    def __init__(self, source: str) -> None:
        self.links: list[SourceLink] = []
        self._source = source
        self._view = list(source)
        self._is_closed = bytearray(len(source))
        self._no_edges: set[int] = set()  # where a link may neither start nor end
        for name in (*_DOTTED_NAME.finditer(source), *_PATH.finditer(source)):
            self.keep_whole(*name.span())

    @property
    def view(self) -> str:
        """The source with its markup blanked out, and so with the same offsets."""
        return "".join(self._view)

    def hide(self, start: int, end: int) -> None:
        """Markup, or text that is no context for links, such as code."""
        self.close(start, end)
        self._view[start:end] = " " * (end - start)
        if end > start:
            self._view[start] = "\n" if "\n" in self._source[start:end] else _BLANK

    def close(self, start: int, end: int) -> None:
        """Text that is read as context, but in which no link may be added."""
        self._is_closed[start:end] = b"\1" * (end - start)

    def keep_whole(self, start: int, end: int) -> None:
        """Text that a link may hold, but not cut."""
        self._no_edges.update(range(start + 1, end))

    def add_link(self, whole: tuple[int, int], label: tuple[int, int], target: str) -> None:
        self.close(*whole)
        for start, end in ((whole[0], label[0]), (label[1], whole[1])):
            self._view[start:end] = " " * (end - start)
        self.links.append(SourceLink(*label, target))

    def is_open(self, start: int, end: int) -> bool:
        """Whether a link may be put around this stretch."""
        if start in self._no_edges or end in self._no_edges:
            return False
        return not any(self._is_closed[start:end]) and "\n" not in self._source[start:end]
