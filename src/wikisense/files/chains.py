"""Documents with coreference chains, in CoNLL-2012's columns or in CorefUD's CoNLL-U."""

import re
from pathlib import Path
from typing import NamedTuple

from wikisense.errors import InputError
from wikisense.files.lines import read_lines

_LAYOUT = (
    "Give CoNLL-2012, with the word fourth and chains such as (12) last, "
    "or CoNLL-U, with Entity= in the tenth column"
)
_NEW_DOCUMENT = re.compile(r"#\s*(?:begin document|newdoc(?:\s+id)?)\s*=?(.*)", re.IGNORECASE)
_WORD_ID = re.compile(r"\d{1,9}(?:([-.])(\d{1,9}))?")
_NUMBERED = re.compile(r"\|?(\()?(\d+)(\))?")
_NAMED = re.compile(r"(\()?([^()-]+)(?(1)[^()]*)(\))?")
_PART = re.compile(r"\[(\d+)/\d+\]")
_ESCAPES = {
    **dict(zip(("-LRB-", "-RRB-", "-LSB-", "-RSB-", "-LCB-", "-RCB-"), "()[]{}", strict=True)),
    "``": '"',
    "''": '"',
    "/.": ".",
    "/?": "?",
}
_CLINGS = re.compile(r"[-.,;:!?)\]}%]|n't|'(?:s|d|m|ll|re|ve)?", re.IGNORECASE)

Cluster = list[tuple[int, int]]


class ChainedText(NamedTuple):
    name: str
    text: str  # a sentence on each line
    clusters: list[Cluster]  # in code points; those of one mention too


def read_chains(path: Path) -> list[ChainedText]:
    documents: list[ChainedText] = []
    reader = _DocumentReader(path.name)
    for number, line in enumerate(read_lines(path), 1):
        line, where = line.strip(), f"{path}, line {number}"
        if header := _NEW_DOCUMENT.match(line):
            documents += reader.finished()
            reader = _DocumentReader(header[1].strip() or f"{path.name}, line {number}")
        elif not line:
            reader.end_sentence()
        elif not line.startswith("#"):
            _add_row(reader, [c.strip() for c in line.split("\t" if "\t" in line else None)], where)
    documents += reader.finished()
    if not any(document.clusters for document in documents):
        raise InputError(f"{path} has no coreference chains. {_LAYOUT}.")
    return documents


def _add_row(reader: "_DocumentReader", cells: list[str], where: str) -> None:
    word_id = _WORD_ID.fullmatch(cells[0])
    if word_id and len(cells) == 10 and (cells[-1] == "_" or cells[-1][:1].isalpha()):
        notes = dict(note.partition("=")[::2] for note in cells[-1].split("|"))
        is_spaced = notes.get("SpaceAfter") != "No"
        if word_id[1] == "-":
            reader.fuse(int(word_id[2]) - int(cells[0].partition("-")[0]) + 1, is_spaced)
        else:
            reader.add_word("" if word_id[1] else cells[1], is_spaced)
            reader.add_brackets(notes.get("Entity", ""), _NAMED, where)
    elif len(cells) >= 5 and cells[2].isdecimal():
        word = _ESCAPES.get(cells[3], cells[3])
        if _CLINGS.fullmatch(word):
            reader.cling()
        reader.add_word(word, word not in ("(", "[", "$", "-"))
        reader.add_brackets("" if cells[-1] in ("-", "_") else cells[-1], _NUMBERED, where)
    else:
        raise InputError(f"{where}: cannot read {' '.join(cells)[:60]!r}. {_LAYOUT}.")


class _DocumentReader:
    """A document as far as it has been read."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._pieces: list[str] = []
        self._gap, self._start, self._end = "", 0, 0
        self._fused, self._is_fusion_spaced = 0, True
        self._open: dict[str, list[tuple[int, str]]] = {}
        self._chains: dict[str, set[tuple[int, int]]] = {}

    def end_sentence(self) -> None:
        self._gap = "\n" if self._pieces else ""

    def cling(self) -> None:
        """The next word has no space before it, as a comma has none."""
        self._gap = self._gap.strip(" ")

    def fuse(self, words: int, is_spaced: bool) -> None:
        """The next words are written as one, as in "don't"."""
        self._fused, self._is_fusion_spaced = words, is_spaced

    def add_word(self, word: str, is_spaced: bool) -> None:
        """An empty word is one that the sentence leaves out."""
        self._start = self._end + len(self._gap)
        if word:
            self._pieces += self._gap, word
            if self._fused > 0:
                self._fused -= 1
                is_spaced = self._is_fusion_spaced and not self._fused
            self._end, self._gap = self._start + len(word), " " * is_spaced

    def add_brackets(self, brackets: str, pattern: re.Pattern[str], where: str) -> None:
        at = 0
        while at < len(brackets):
            found = pattern.match(brackets, at)
            if not found or not (found[1] or found[3]):
                raise InputError(f"{where}: cannot read the chains {brackets[:60]!r}. {_LAYOUT}.")
            chain, at = found[2], found.end()
            if found[1]:
                self._open.setdefault(chain, []).append((self._start, where))
            if found[3]:
                self._close(chain, where)

    def _close(self, chain: str, where: str) -> None:
        if not self._open.get(chain):
            raise InputError(f"{where}: a mention of chain {chain:.40} ends, but none has begun.")
        start, part = self._open[chain].pop()[0], _PART.search(chain)
        # A mention in several parts is known by its first, and one without words has no span.
        if start < self._end and (not part or part[1] == "1"):
            self._chains.setdefault(_PART.sub("", chain), set()).add((start, self._end))

    def finished(self) -> list[ChainedText]:
        for chain, begun in self._open.items():
            if begun:
                raise InputError(f"{begun[0][1]}: a mention of chain {chain:.40} never ends.")
        clusters = sorted(map(sorted, self._chains.values()))
        return [ChainedText(self._name, "".join(self._pieces), clusters)] if self._pieces else []
