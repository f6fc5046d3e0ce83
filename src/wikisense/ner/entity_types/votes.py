"""What the rules say of categories, titles and infoboxes (Richman and Schone 2008).

Votes are a matrix with a row for each page or category, and a column for each code.
"""

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I32, I64, Array, rows_of, split_evenly
from wikisense._core.csr import Csr
from wikisense._core.strings import Strings
from wikisense.ner.rules import Rules
from wikisense.ner.words import COMMA, SMALL, UNCASED, ShapedWords, hashes_of, words_of
from wikisense.text.phrases import HashedTexts, Matches, PhraseNumbering, find_phrases
from wikisense.text.tokens import tokenise

_ANCESTOR_LEVELS = 2
_VOTES_AT_ONCE = 1 << 22
_KIND_VOTES, _TITLE_VOTES = 3.0, 2.0
# The share of the votes that settles a type.
_CLEAR = 0.7


class KeyPhrases:
    """The phrases that the labels list under some keys."""

    def __init__(self, rules: Rules, keys: str, alphabet: I32) -> None:
        listed = [
            [phrase for key in keys.split() for phrase in lists[key]]
            for lists in rules.labels.values()
        ]
        phrases = [phrase for some in listed for phrase in some]
        tokens = tokenise(Strings.from_texts(phrases), alphabet)
        table = PhraseNumbering(len(tokens.hashes))
        numbers = table.add(HashedTexts.of(tokens))
        self._slots = table.slots
        # The spare last place takes phrases without words.
        self._codes = np.zeros(table.size + 1, np.int32)
        self._codes[numbers] = np.repeat(np.arange(len(listed)), list(map(len, listed)))
        self._has_capitals = np.zeros(table.size + 1, np.bool_)
        self._has_capitals[numbers[[not phrase.islower() for phrase in phrases]]] = True

    def codes(self, words: ShapedWords, place: str, stops: I64 | None = None) -> I32:
        """For each text, the code of the phrase at this place, or ABSENT.

        `place` is "start", "end" or "whole"; or "first" or "last" of those that start before
        the text's stop.
        """
        matches = find_phrases(self._slots, words.hashed)
        texts, ends = rows_of(matches.bounds), matches.firsts + matches.lengths
        at_start, at_end = matches.firsts == words.bounds[texts], ends == words.bounds[texts + 1]
        fits = {"start": at_start & ~at_end, "end": at_end & ~at_start, "whole": at_start & at_end}
        if place in fits:
            chosen = fits[place] & (self._has_its_case(words, matches) | (place != "end"))
        else:
            chosen = matches.firsts < (words.bounds[1:] if stops is None else stops)[texts]
        if stops is not None and place == "last":
            # Neither "United States" nor "Navy ships" names states or navies.
            chosen &= (ends >= stops[texts]) & (
                at_start | (words.shapes[ends - 1] <= UNCASED) | self._has_capitals[matches.phrases]
            )
        order = np.lexsort((matches.lengths, -matches.firsts if place == "first" else ends))
        order = order[chosen[order]]
        codes = np.full(len(words.bounds) - 1, ABSENT, np.int32)
        codes[texts[order]] = self._codes[matches.phrases[order]]
        return codes

    def _has_its_case(self, words: ShapedWords, matches: Matches) -> Array:
        """The Cold War is a name, and a civil war is not."""
        fits: Array = ~self._has_capitals[matches.phrases] | (words.shapes[matches.firsts] != SMALL)
        return fits


def head_ends(words: ShapedWords, rules: Rules, alphabet: I32) -> I64:
    """Where each category name's first linker is, as "in" in "Cities in Peru"; else its end."""
    is_linker = np.isin(words.hashes, hashes_of(rules.language["linkers"], alphabet))
    linkers = np.append(np.flatnonzero(is_linker & ~words.firsts), words.size)
    nearest: I64 = linkers[np.searchsorted(linkers, words.bounds[:-1])]
    return np.minimum(nearest, words.bounds[1:])


def category_codes(names: Strings, rules: Rules, alphabet: I32) -> I32:
    """The code that each category's name gives its members, or ABSENT."""
    words = words_of(names, alphabet)
    stops, side = head_ends(words, rules, alphabet), rules.language["head"]
    heads = KeyPhrases(rules, "categories category_endings", alphabet).codes(words, side, stops)
    by_ending = KeyPhrases(rules, "category_endings", alphabet)
    endings = np.maximum(by_ending.codes(words, "end"), by_ending.codes(words, "whole"))
    # "Lists of albums" has no albums.
    return np.where((endings != ABSENT) & (heads != 0), endings, heads)


def inherited_codes(codes: I32, parents: Csr, count: int) -> I32:
    """A category without a code takes the one that its parents, or theirs, agree on."""
    for _ in range(_ANCESTOR_LEVELS):
        inherited = np.full(len(codes), ABSENT, np.int32)
        inherited[: parents.size] = settled(tallied(parents, codes, count))
        codes = np.where(codes == ABSENT, inherited, codes)
    return codes


def title_votes(
    titles: Strings, short: Strings, words: ShapedWords, rules: Rules, alphabet: I32
) -> F32:
    """From a title's first and last words, and from its qualifier in brackets.

    `short` has the titles without their qualifiers, and `words` the words of those.
    """
    count = len(rules.labels)
    starts = KeyPhrases(rules, "title_starts", alphabet).codes(words, "start")
    endings = KeyPhrases(rules, "title_endings", alphabet).codes(words, "end")
    if rules.language["head"] == "last":
        # "Secretary of the Navy" is no navy.
        endings[head_ends(words, rules, alphabet) < words.bounds[1:]] = ABSENT
    rest = Strings.from_spans(titles.data, titles.offsets[:-1] + short.lengths, titles.offsets[1:])
    qualifiers = words_of(rest, alphabet)
    kinds = KeyPhrases(rules, "kinds", alphabet).codes(qualifiers, rules.language["head"])
    kinds[qualifiers.nth(qualifiers.before, 0) == COMMA] = ABSENT
    named = _TITLE_VOTES * (as_votes(starts, count) + as_votes(endings, count))
    return np.where(kinds[:, None] == ABSENT, named, _KIND_VOTES * as_votes(kinds, count))


def infobox_votes(
    names: ShapedWords, fields: ShapedWords, owners: I32, rules: Rules, alphabet: I32
) -> F32:
    """`names` has each article's first infobox, and `owners` the article of each field."""
    count = len(rules.labels)
    kinds = KeyPhrases(rules, "kinds", alphabet).codes(names, rules.language["head"])
    codes = KeyPhrases(rules, "fields", alphabet).codes(fields, "whole")
    by_fields = np.zeros((len(kinds), count), np.float32)
    np.add.at(by_fields, (owners[codes != ABSENT], codes[codes != ABSENT]), 1)
    return as_votes(kinds, count) + np.minimum(by_fields, 2)


def as_votes(codes: Array, count: int) -> F32:
    votes: F32 = (codes[:, None] == np.arange(count)).astype(np.float32)
    return votes


def tallied(rows: Csr, codes: Array, count: int, weights: Array | None = None) -> F32:
    """For each row, the votes of its ids, each of which has a code or ABSENT."""
    votes = np.empty((rows.size, count), np.float32)
    for some in split_evenly(rows.offsets, _VOTES_AT_ONCE):
        batch = rows.between(some.start, some.stop)
        span = slice(rows.offsets[some.start], rows.offsets[some.stop])
        cells = batch.entry_rows().astype(np.int64) * (count + 1) + codes[batch.ids] + 1
        sums = np.bincount(
            cells, None if weights is None else weights[span], len(some) * (count + 1)
        )
        votes[some.start : some.stop] = sums.reshape(-1, count + 1)[:, 1:]
    return votes


def settled(votes: F32, least: float = 0.9) -> I32:
    """The code that has enough votes and a clear majority, or ABSENT."""
    most = votes.max(axis=1)
    is_clear = (most >= least) & (most >= _CLEAR * votes.sum(axis=1))
    return np.where(is_clear, votes.argmax(axis=1), ABSENT).astype(np.int32)
