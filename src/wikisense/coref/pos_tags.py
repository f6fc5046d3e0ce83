"""A part-of-speech tagger that gives each word, name or mark one letter. grammar.py lists them.

A text's tags form a string, so that regular expressions can find its phrases.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from wikisense import limits
from wikisense._core.arrays import I32, I64, U8, Array, Bools
from wikisense.coref.grammar import are_among, grammar
from wikisense.coref.pos_lexicon import PosLexicon
from wikisense.ner.words import ACRONYM, APOSTROPHE, COMMA, DOT, HYPHEN, STOP, ShapedWords, words_in
from wikisense.text.sentences import in_characters, sentence_spans

_LONGEST_NAME = 12
_MARKS = np.zeros(256, np.uint8)
_MARKS[list(b',;:-/()[]"')] = list(b',;;;;()()"')
# Where a gap holds its three marks.
_SHIFTS = np.array([16, 8, 0])
# Context decides between noun, verb and adjective. Each rule swaps one letter for another.
_RULES = [
    (re.compile(pattern), tag)
    for pattern, tag in (
        # "thanked her"
        (r"O(?![NnvzJM#Y\"]|[EGRA][NnvzJM])", "P"),
        # "this is"
        (r"T(?![NnvzJM#Y]|[EG][Nnz])", "Q"),
        # "the group first met"
        (r"(?<=[DTOS][Nn])J(?=[VE])", "R"),
        # "the rising sun", "in frozen food"
        (r"(?<=[DTAOS])[EGVR](?=[NnvzJM])|(?<=[JIFB#])E(?=[NnzJ])", "J"),
        # "the opening", "the poor"
        (r"(?<=[DOSJ])[GV]|(?<=[DOS])J(?![NnvzJM#YEG,&\"])", "N"),
        # "a run"
        (r"(?<=[DTAOSJ#IFB])[nvz]", "N"),
        # "they work", "who often works", "to work"
        (r"(?<=[PHW])[nvz]|(?<=[PHWM]R)[nvz]|(?<=t)v|(?<=t)n(?=[DAOPM])", "V"),
        # "hosts the", ", Lee hosts", "Lee hopes to", "The study shows that"
        (
            r"[nvz](?=[DAOP])|(?<=[.,;C&R]M)z(?![VXHEF])|(?<=[M)])z(?=[MCt])"
            r"|(?<=[.,C]DN)z(?=C)|v(?![VXHEF])",
            "V",
        ),
        (r"[nvz]", "N"),
        # Participles and infinitives have no subject before them.
        (r"(?<![XH])(?<![XH]R)E(?=B)|(?<=t)[VXH]", "G"),
    )
]

LabelledSpan = tuple[int, int, str]


class PosTags(NamedTuple):
    """Tag `i` stands for the words from `firsts[i]` to `ends[i]`; a mark stands for none."""

    letters: str
    firsts: Sequence[int]
    ends: Sequence[int]
    words: list[str]  # folded
    word_starts: I64  # in code points
    word_ends: I64
    labels: dict[int, str]  # the tagger's, by the last word of a name

    def words_of(self, first: int, last: int) -> list[str]:
        """Of an endless name or compound, only the last words."""
        end = self.ends[last]
        return self.words[max(self.firsts[first], end - limits.NAME_WORDS) : end]

    def word(self, tag: int) -> str:
        """The last word of a tag; empty for a mark."""
        is_mark = self.firsts[tag] == self.ends[tag]
        return "" if is_mark else self.words[self.ends[tag] - 1]


def pos_tags_of(
    text: str, tagged: Sequence[LabelledSpan], lexicon: PosLexicon, alphabet: I32
) -> PosTags:
    data = np.frombuffer(text.encode(errors="replace"), np.uint8)
    words = words_in(data, *sentence_spans(data, "en"), alphabet)
    starts, ends = in_characters(data, np.array([words.starts, words.ends]))
    folded = words.folded.texts()
    reader = _WordTagger(words, folded, lexicon)
    labels = reader.add_tagged(tagged, starts, ends)
    letters, joined = reader.letters_and_joints()
    firsts, last = (~joined).nonzero()[0], [words.size]
    bounds = np.concatenate((firsts[1:], last))[: len(firsts)]
    cells = _with_marks(words, firsts, letters[bounds - 1], reader.owns(data)[firsts])
    rows, columns = np.nonzero(cells)
    written = cells[rows, columns].tobytes().decode() + "."
    for pattern, tag in _RULES:
        written = pattern.sub(tag, written)
    is_word = columns == cells.shape[1] - 1
    return PosTags(
        written,
        np.concatenate((firsts[rows], last)).data,
        np.concatenate((np.where(is_word, bounds[rows], firsts[rows]), last)).data,
        folded,
        starts,
        ends,
        labels,
    )


def _with_marks(words: ShapedWords, firsts: I64, letters: U8, owns: Bools) -> U8:
    """For each unit: what ends the sentence before it, the marks before it, and its own letter."""
    opens, gaps = words.firsts[firsts], words.before[firsts]
    closing = np.where(opens & (firsts > 0), words.after[firsts - 1], 0)
    cells = np.empty((len(firsts), 9), np.uint8)
    cells[:, :3] = _MARKS[closing[:, None] >> _SHIFTS & 0xFF]
    cells[:, 3], cells[:, 4], cells[:, 8] = opens * ord("."), owns * ord("S"), letters
    cells[:, 5:8] = _MARKS[gaps[:, None] >> _SHIFTS & 0xFF]
    return cells


def _before(values: Array) -> Array:
    """For each word, the value of the one before it. `np.roll` costs ten times as much."""
    return np.concatenate((values[-1:], values[:-1]))


def _after(values: Array) -> Array:
    return np.concatenate((values[1:], values[:1]))


class _WordTagger:
    """Gives each word a letter, and joins the words of a name or a compound."""

    def __init__(self, words: ShapedWords, folded: list[str], lexicon: PosLexicon) -> None:
        self._words, self._lexicon = words, lexicon
        self._distinct = list(dict.fromkeys(folded))
        numbers = dict(zip(self._distinct, range(words.size), strict=False))
        self._numbers = np.fromiter(map(numbers.__getitem__, folded), np.int64, words.size)
        tags = lexicon.tags(self._distinct).encode()
        self._letters = np.frombuffer(tags, np.uint8)[self._numbers]
        self._is_clitic = self._among("clitics") & (words.before == APOSTROPHE) & ~words.firsts
        self._is_clitic &= ~words.capitals
        self._is_name = self._capitalised_names()
        self._is_tagged_on = np.zeros(words.size, np.bool_)

    def add_tagged(self, tagged: Sequence[LabelledSpan], starts: I64, ends: I64) -> dict[int, str]:
        """The tagger knows where a name runs over small words, as in "Bank of England"."""
        spans = np.array([span[:2] for span in tagged], np.int64).reshape(-1, 2)
        firsts = np.searchsorted(starts, spans[:, 0]).tolist()
        bounds = np.searchsorted(ends, spans[:, 1], "right").tolist()
        labels = {}
        for first, end, (_, _, label) in zip(firsts, bounds, tagged, strict=True):
            if not self._words.joined[first + 1 : end].all():
                continue
            is_quoted = first < end and self._words.before[first] & 0xFF == ord('"')
            is_title = is_quoted and label == "MISC" and self._words.capitals[first]
            if 0 < end - first <= _LONGEST_NAME and (is_title or self._is_name[first:end].any()):
                labels[end - 1] = label
                first += self._distinct[self._numbers[first]] == "the"
                self._is_name[first:end] = self._is_tagged_on[first + 1 : end] = True
            elif end - first == 1 and label == "PER" and self._letters[first] in b"NnvzJ":
                labels[first], self._is_name[first] = label, True
        return labels

    def letters_and_joints(self) -> tuple[U8, Bools]:
        """Each word's tag, and whether the word continues the name or compound before it."""
        words, letters, is_name = self._words, self._letters, self._is_name
        is_particle = self._among("particles") & words.joined & _after(words.joined)
        for _ in range(2):
            is_name |= is_particle & _after(is_name)
        is_syllable = (words.before == HYPHEN) & are_among(letters, b"Nnz")
        is_name |= is_syllable & _before(is_name)
        follows_name = _before(is_name) & words.joined
        is_month = self._among("months") & words.capitals & ~follows_name
        is_month &= ~(_after(is_name & words.joined))
        is_name &= ~is_month
        joined = (is_name & _before(is_name) & words.joined) | self._is_tagged_on
        joined &= self._is_tagged_on | (words.before != APOSTROPHE) | self._follows_letter()
        is_hyphened = (words.before == HYPHEN) & ~are_among(letters, b"PO")
        is_number = letters == ord("#")
        joined |= is_hyphened | (words.before == DOT) & (is_number | self._follows_letter())
        # "2,000"
        is_close = words.starts == _before(words.ends) + 1
        joined |= is_number & _before(is_number) & is_close & (words.before == COMMA)
        joined &= ~words.firsts
        is_alone = ~joined & ~_after(joined)
        letters[is_name] = ord("M")
        letters[is_month] = ord("Y")
        letters[is_name & is_alone & self._are_nationalities()] = ord("J")
        letters[is_hyphened & ~is_name & are_among(letters, b"VEGRIvB")] = ord("J")
        if self._is_clitic.any():
            self._read_clitics()
        return letters, joined

    def owns(self, data: U8) -> Bools:
        """Whether a bare apostrophe stands before each word, as in "the Beatles' songs"."""
        words = self._words
        ends_in_s = _before(data[words.ends - 1] == ord("s"))
        is_spaced = data[words.starts - 1] == ord(" ")
        owns: Bools = (words.before == APOSTROPHE) & ends_in_s & is_spaced & ~words.firsts
        return owns

    def _read_clitics(self) -> None:
        is_s = np.array([word == "s" for word in self._distinct], np.bool_)[self._numbers]
        follows_pronoun = are_among(_before(self._letters), b"PQCWR")
        meanings = np.where(is_s, np.where(follows_pronoun, ord("X"), ord("S")), ord("H"))
        self._letters[self._is_clitic] = meanings[self._is_clitic]

    def _follows_letter(self) -> Bools:
        follows: Bools = _before(self._words.folded.lengths) == 1
        return follows

    def _among(self, name: str) -> Bools:
        listed = grammar().words[name]
        return np.fromiter(map(listed.__contains__, self._distinct), np.bool_)[self._numbers]

    def _judged(self, where: Bools, test: Callable[[str], bool]) -> Bools:
        """Which of the words at those places pass the test. It runs once for each distinct word."""
        passes = np.zeros(len(self._distinct), np.bool_)
        for number in set(self._numbers[where].tolist()):
            passes[number] = test(self._distinct[number])
        return passes[self._numbers] & where

    def _are_nationalities(self) -> Bools:
        return self._judged(self._is_name, self._lexicon.is_nationality)

    def _capitalised_names(self) -> Bools:
        words = self._words
        # A capital says little at the start of a sentence, a quotation or a clause.
        opens = words.firsts | are_among(words.before & 0xFF, b'":')
        is_closed = are_among(self._letters, b"DTAIBFt&CWXHRQPO")
        is_closed = self._judged(is_closed & words.capitals, grammar().closed_class.__contains__)
        next_is_name = _after(words.capitals & words.joined & ~is_closed)
        within: Array = words.capitals & ~opens & ~are_among(self._letters, b"DPO")
        within &= ~is_closed | ((words.before != STOP) & (next_is_name | _before(within)))
        seen = np.bincount(self._numbers[within], minlength=len(self._distinct)) > 0
        is_open = words.capitals & opens & ~is_closed
        is_likely = seen[self._numbers] | (next_is_name & are_among(self._letters, b"Nnz"))
        is_small = np.bincount(self._numbers[~words.capitals], minlength=len(seen)) > 0
        is_likely |= self._judged(is_open & ~is_small[self._numbers], self._lexicon.is_name)
        is_name: Bools = within | (is_open & is_likely)
        is_acronym = words.shapes == ACRONYM
        is_shouted = _before(is_acronym) | _after(is_acronym)
        is_name |= is_acronym & ~(is_closed & (opens | is_shouted))
        return is_name
