"""The counts of the wiki's words, found by a word's hash. The words themselves are not kept."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I64, U8, U16, Bools
from wikisense._core.jit.kernel import inner
from wikisense.ml.hashing import mixed, together

# The entry of a word that the wiki lacks. All its counts are 0.
UNKNOWN = 0
_HASH_BITS, _ENTRY_BITS = 36, 26
_GUESSES = 3


class WordCounts(NamedTuple):
    """A row for each word, or for each entry of a `WordTable`."""

    in_titles: U16  # a column for each code
    cases: U16  # uses in lower case, and with a capital in the middle of a sentence
    title_edges: U16  # uses as the first word of a longer title, and as the last
    before_links: U16  # uses just before a link; a column for each code of the link's page
    after_capitals: U8  # a grade for the share of its uses in lower case that follow a capital
    is_personal_title: Bools
    is_proper: Bools  # whether it is a name even where a writer uses no capitals


class WordTable(NamedTuple):
    """Words with the same counts share an entry, as most rare words do."""

    keys: I64  # in order; for each word, some bits of its hash and then its entry
    counts: WordCounts


def word_table(hashes: I64, counts: WordCounts) -> WordTable:
    """`counts` has a row for each hash."""
    rows = together(*np.column_stack(counts).T)
    _, samples, entries = np.unique(rows, return_index=True, return_inverse=True)
    shared = (np.insert(table[samples], UNKNOWN, 0, axis=0) for table in counts)
    return WordTable(sorted_keys(hashes, entries + 1), WordCounts._make(shared))


def sorted_keys(hashes: I64, entries: I64) -> I64:
    """A table for `entry_of`. The entries are positive."""
    return np.sort(_short_hash(hashes) << _ENTRY_BITS | entries)  # type: ignore[arg-type]


@inner
def _short_hash(word: int) -> int:
    return mixed(mixed(1, word), 1) >> 16 & (1 << _HASH_BITS) - 1


@inner
def entry_of(keys: I64, word: int) -> int:
    """An interpolation search. Hashes are spread evenly, so a few guesses come very close."""
    wanted, last = _short_hash(word), len(keys) - 1
    if last < 0:
        return UNKNOWN
    at = 0
    for _ in range(_GUESSES):
        at += (wanted - (keys[at] >> _ENTRY_BITS)) * len(keys) >> _HASH_BITS
        at = min(max(at, 0), last)
    while at > 0 and keys[at] >> _ENTRY_BITS > wanted:
        at -= 1
    while at < last and keys[at] >> _ENTRY_BITS < wanted:
        at += 1
    found = int(keys[at])
    return found & (1 << _ENTRY_BITS) - 1 if found >> _ENTRY_BITS == wanted else UNKNOWN
