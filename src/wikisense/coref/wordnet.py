"""WordNet's nouns, read in place from the files of its database."""

import functools
import mmap
from pathlib import Path
from typing import NamedTuple

from wikisense.errors import InputError
from wikisense.store.mappings import mapped

# The lexicographer file noun.person. The others are too wide: noun.location has "north".
_PEOPLE = 18
_SENSES, _LEVELS, _CACHED_NOUNS = 3, 5, 1 << 15


class NounSenses(NamedTuple):
    """A noun's commonest senses."""

    is_person: bool = False
    senses: frozenset[int] = frozenset()
    hypernyms: frozenset[int] = (
        frozenset()
    )  # their nearer hypernyms, and what they are instances of


class WordNet:
    def __init__(self, folder: Path) -> None:
        self._folder = folder / "dict" if (folder / "dict/index.noun").is_file() else folder
        self._index, self._data = self._mapped("index.noun"), self._mapped("data.noun")
        self.entry = functools.lru_cache(_CACHED_NOUNS)(self._entry)
        if not self.entry("entity").senses:
            raise InputError(f"{self._folder / 'index.noun'} is not WordNet's: it lacks 'entity'.")

    def _mapped(self, name: str) -> mmap.mmap:
        try:
            return mapped(self._folder / name)
        except (OSError, ValueError) as error:
            raise InputError(
                f"Cannot read {self._folder / name}: {getattr(error, 'strerror', error)}. "
                "Name the folder that has WordNet's index.noun and data.noun."
            ) from error

    def _entry(self, lemma: str) -> NounSenses:
        """The words of a lemma are joined by underscores."""
        try:
            fields = self._index_line(lemma.encode()).split()
            senses = [int(offset) for offset in fields[-int(fields[2]) :]] if fields else []
            if not senses:
                return NounSenses()
            level, hypernyms = set(senses[:_SENSES]), set[int]()
            for _ in range(_LEVELS):
                level = {parent for sense in level for parent in self._parents(sense)}
                hypernyms |= level
            is_person = int(self._synset(senses[0])[1]) == _PEOPLE
        except (IndexError, ValueError) as error:
            raise InputError(
                f"WordNet's files in {self._folder} are damaged at {lemma!r}, or their line "
                "endings were changed. Unpack them again."
            ) from error
        return NounSenses(is_person, frozenset(senses[:_SENSES]), frozenset(hypernyms))

    def _index_line(self, lemma: bytes) -> bytes:
        """By bisection: the lines are sorted."""
        low, high = 0, len(self._index)
        while low < high:
            start = self._index.rfind(b"\n", 0, (low + high) // 2) + 1
            line = _line_at(self._index, start)
            key = line.partition(b" ")[0]
            if key == lemma:
                return line if lemma else b""
            low, high = (start + len(line) + 1, high) if key < lemma else (low, start)
        return b""

    def _synset(self, offset: int) -> list[bytes]:
        fields = _line_at(self._data, offset).partition(b"|")[0].split()
        if int(fields[0]) != offset:
            raise ValueError(offset)
        return fields

    def _parents(self, offset: int) -> list[int]:
        fields = self._synset(offset)
        pointers = range(5 + 2 * int(fields[3], 16), len(fields), 4)
        return [int(fields[at + 1]) for at in pointers if fields[at] in (b"@", b"@i")]


def _line_at(data: mmap.mmap, start: int) -> bytes:
    end = data.find(b"\n", start)
    return data[start : len(data) if end < 0 else end]


def open_wordnet(folder: Path) -> WordNet:
    return _opened(folder.absolute())


_opened = functools.lru_cache(4)(WordNet)
