"""Finds where a text spells the name of an alias."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, Bools
from wikisense.linking.mentions.words import COMMA, DOT, LOWER, STOP, UNKNOWN, Tokenised, tokenised
from wikisense.store.generation import Store
from wikisense.text.doc import Docs
from wikisense.text.phrases import HashedTexts, PhraseNumbering, find_phrases

_BREAKS = DOT | COMMA | STOP
# A text need not have these at the end of a name, as in "Acme Inc." and "Yahoo!".
_OPTIONAL_SIGNS = b".!)"


class _Spelling(NamedTuple):
    alias: int
    name: str  # normalised
    breaks: list[int]  # the punctuation between its words
    tail: bytes  # signs after its last word, as in "GTK+"


class AliasMatch(NamedTuple):
    start: int  # in bytes
    end: int
    first: int  # in words
    stop: int
    aliases: list[int]  # all that have this name, by their places


class AliasMatcher:
    """Names and texts are normalised alike, so quote marks, dashes and wraps do not count."""

    def __init__(self, store: Store, names: Sequence[str]) -> None:
        docs = Docs(names, store)
        self.names = docs.texts
        doc = tokenised(docs.strings, docs.vocabulary, plain=False, tokens=docs.tokens)
        self._phrases = PhraseNumbering(len(doc.words))
        self._spellings: dict[int, list[_Spelling]] = defaultdict(list)
        phrases = self._phrases.add(HashedTexts(doc.words, doc.bounds))
        for alias in np.flatnonzero(phrases != ABSENT).tolist():
            first, stop = doc.bounds[alias : alias + 2]
            spelling = _Spelling(
                alias,
                doc.data[doc.starts[first] : doc.ends[stop - 1]].tobytes().decode(),
                (doc.gaps[first + 1 : stop] & _BREAKS).tolist(),
                doc.data[doc.ends[stop - 1] : doc.offsets[alias + 1]].tobytes(),
            )
            self._spellings[int(phrases[alias])].append(spelling)

    def matches(self, doc: Tokenised) -> Iterator[AliasMatch]:
        """Overlapping ones too."""
        found = find_phrases(self._phrases.slots, HashedTexts(doc.words, doc.bounds))
        for phrase, first, length in zip(*(column.tolist() for column in found[:3]), strict=True):
            stop = first + length
            if fitting := [s for s in self._spellings[phrase] if _fits(s, doc, first, stop)]:
                tails = [len(s.tail) * _has_tail(s, doc, stop) for s in fitting]
                longest = [s.alias for s, n in zip(fitting, tails, strict=True) if n == max(tails)]
                start, end = int(doc.starts[first]), int(doc.ends[stop - 1]) + max(tails)
                yield AliasMatch(start, end, first, stop, longest)


def is_part_of_address(match: AliasMatch, in_address: Bools) -> bool:
    """As "Acme" is in `www.Acme.com`. An alias may itself be a whole address."""
    around = in_address[max(match.first - 1, 0) : match.stop + 1]
    return bool(in_address[match.first] and around.sum() > match.stop - match.first)


def _fits(spelling: _Spelling, doc: Tokenised, first: int, stop: int) -> bool:
    """The name's capitals must be there, unless the text has no use for them: "IT" is not "it"."""
    breaks = (doc.gaps[first + 1 : stop] & _BREAKS).tolist()
    if any(found & ~own for found, own in zip(breaks, spelling.breaks, strict=True)):
        return False
    if spelling.tail.strip(_OPTIONAL_SIGNS) and not _has_tail(spelling, doc, stop):
        return False
    if doc.cases[first] == UNKNOWN or stop - first > 1:
        return True
    if spelling.name.isupper():
        return doc.spelt(first, stop)[0].isupper()
    return not spelling.name[0].isupper() or bool(doc.cases[first] != LOWER)


def _has_tail(spelling: _Spelling, doc: Tokenised, stop: int) -> bool:
    gap = doc.data[doc.ends[stop - 1] : doc.gap_ends(np.array(stop - 1))]
    return gap.tobytes().startswith(spelling.tail)
