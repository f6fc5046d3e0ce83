"""The pages that can be transcluded: their texts in one mapped file, found by full title."""

import mmap
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wikisense._core.arrays import I32, I64, U8, Out
from wikisense._core.jit.kernel import inner, kernel
from wikisense._core.strings import ABSENT, Numbering, Strings, StringTable, find_span, hash_span
from wikisense.wikitext.expansion.names import INFOBOX_FUNCTION

# A redirect's text is this byte and its target.
REDIRECT = 1

_TEXTS = "texts"
_RESIDENT_BYTES = 64 << 20
_CALLERS = "callers"
_INDEX = "index.npz"
_ONLY_INCLUDED = re.compile(rb"<onlyinclude>(.*?)(?:</onlyinclude>|\Z)", re.S)
_INCLUSION = re.compile(
    rb"<(?:(?P<kept>!--.*?(?:-->|\Z)|(nowiki|pre)>.*?(?:</\2>|\Z))"
    rb"|(?P<infobox>infobox[\s>].*?(?:</infobox>|\Z))"
    rb"|noinclude\s*>.*?(?:</noinclude\s*>|\Z)|/?(?:includeonly|noinclude)\s*/?>)",
    re.S | re.I,
)


class LibraryArrays(NamedTuple):
    """What the kernel reads. Keys such as #SITENAME have the values of variables."""

    titles: StringTable
    spans: I64  # for each title, where its text starts and ends
    texts: U8
    notices: StringTable
    notice_pages: I32  # for each notice, the hash of the title of the page that keeps it
    all_titles: I32  # the sorted hashes of the titles of the dump; empty if it has no templates


@inner
def library_text(library: LibraryArrays, key: U8, start: int, end: int) -> tuple[int, int]:
    """The span of a key's text; an empty one if there is no such key."""
    number = find_span(library.titles, key, start, end)
    if number == ABSENT:
        return 0, 0
    return int(library.spans[number, 0]), int(library.spans[number, 1])


def title_hashes(titles: Strings) -> I32:
    """The hashes by which the expander knows titles."""
    hashes = np.empty(titles.size, np.int32)
    _hash_all(titles, hashes)
    return hashes


@kernel
def _hash_all(titles: Strings, hashes: Out[I32]) -> None:
    for number in range(len(hashes)):
        hashes[number] = hash_span(titles.data, titles.offsets[number], titles.offsets[number + 1])


def included_part(text: bytes) -> bytes:
    """What a page gives where it is transcluded. Fandom's <infobox> becomes a call."""
    if b"</onlyinclude>" in text and b"<onlyinclude>" in text:
        text = b"".join(_ONLY_INCLUDED.findall(text))
    infobox = b"{{%s:}}" % INFOBOX_FUNCTION.encode()
    return _INCLUSION.sub(lambda m: m[0] if m["kept"] else infobox if m["infobox"] else b"", text)


@dataclass(frozen=True)
class TemplateLibrary:
    """A folder that `LibraryWriter` filled. Only its path travels to the workers of a cluster."""

    folder: Path

    @cached_property
    def _mapping(self) -> mmap.mmap:
        with (self.folder / _TEXTS).open("rb") as file:
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)

    def release_memory(self) -> None:
        """Hand a large file's pages back. They stay in the system's cache, but no longer count."""
        if len(self._mapping) > _RESIDENT_BYTES and hasattr(mmap, "MADV_DONTNEED"):
            self._mapping.madvise(mmap.MADV_DONTNEED)

    @cached_property
    def arrays(self) -> LibraryArrays:
        texts = np.frombuffer(self._mapping, np.uint8)
        with np.load(self.folder / _INDEX) as index:
            saved = [index[name] for name in index.files]
        return LibraryArrays(
            StringTable(*saved[:3]), saved[3], texts, StringTable(*saved[4:7]), *saved[7:]
        )

    @cached_property
    def callers(self) -> StringTable | None:
        """If the dump has no templates, the few pages that transclude others; else None."""
        if not (path := self.folder / _CALLERS).exists():
            return None
        titles = Numbering()
        titles.add(Strings.from_bytes(path.read_bytes().split(b"\n")))
        return titles.table

    def __getstate__(self) -> dict[str, Any]:
        return {"folder": self.folder}


def empty_arrays() -> LibraryArrays:
    nothing, hashes = StringTable.of([]), np.zeros(0, np.int32)
    spans, texts = np.zeros((0, 2), np.int64), np.zeros(0, np.uint8)
    return LibraryArrays(nothing, spans, texts, nothing, hashes, hashes)


class LibraryWriter:
    """Appends texts to a file, and holds only their titles and places in memory."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.titles = Numbering()
        self._size = 0
        # A row for each page: its title's number, its timestamp, and the span of its text.
        self._rows: list[I64] = []
        (folder / _TEXTS).write_bytes(b"")

    def add(self, titles: Strings, texts: Strings, timestamps: I64) -> None:
        offsets = texts.offsets + self._size
        with (self._folder / _TEXTS).open("ab") as file:
            self._size += file.write(texts.data.data)
        self._rows.append(np.c_[self.titles.add(titles), timestamps, offsets[:-1], offsets[1:]])

    def limit_to(self, callers: set[str]) -> None:
        """Say that only the pages of these titles need the library."""
        (self._folder / _CALLERS).write_bytes("\n".join(sorted(callers)).encode())

    def save(self, notices: dict[bytes, bytes], all_titles: I32) -> TemplateLibrary:
        """Of two pages with one title the newer counts. `notices` gives each one's page."""
        rows = np.concatenate(self._rows)[::-1]
        rows = rows[np.lexsort((rows[:, 1], rows[:, 0]))]
        spans = rows[np.append(rows[1:, 0] != rows[:-1, 0], True), 2:]
        paragraphs = Numbering()
        paragraphs.add(Strings.from_bytes(list(notices)))
        pages = title_hashes(Strings.from_bytes(list(notices.values())))
        arrays = *self.titles.table, spans, *paragraphs.table, pages, all_titles
        np.savez(self._folder / _INDEX, *arrays)
        return TemplateLibrary(self._folder)
