"""What a knowledge base knows of names and words, looked up for many words at once."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from wikisense import limits
from wikisense._core.arrays import ABSENT, I32, I64, U8, U16, Array, Bools, Out
from wikisense._core.jit.kernel import inner, kernel
from wikisense.ner.rules import stored_rules
from wikisense.ner.spans import WordSpans
from wikisense.ner.tagger.quantities import Quantities
from wikisense.ner.tagger.roles import (
    ABBREVIATION,
    GREETING,
    LEGAL_FORM,
    NO_NAME,
    OPENS_SENTENCE,
    PERSONAL_TITLE,
    PRONOUN,
    ListedPhrases,
    listed_phrases,
)
from wikisense.ner.tagger.truecasing import USUAL, casing_of, usual_shape
from wikisense.ner.tagger.word_table import WordCounts, WordTable, entry_of
from wikisense.ner.words import (
    CAPITALISED,
    DASH,
    DOT,
    HYPHEN,
    INITIAL,
    LAST_MARK,
    PLAIN,
    SMALL,
    STOP,
    UNCASED,
    ShapedWords,
)
from wikisense.store.generation import Store
from wikisense.store.types import CERTAIN, COMMON, Gazetteer, gazetteers
from wikisense.text.phrases import extend_phrase

# The columns of a match. Its phrase is doubled, and has 1 added if it is a foreign title.
FIRST, END, CODE, PURITY, SUPPORT, PHRASE, _MATCH_COLUMNS = range(7)
_FUNCTION_WORD_USES, _WELL_ATTESTED = 5000, 10
_FAIRLY_PURE = 0.6 * CERTAIN
_LONGEST_ABBREVIATION = 4
# A common word has at least so many uses in lower case for each one with a capital.
_SMALL_USES_OF_WORD = 0.05


class GazetteerMatches(NamedTuple):
    """The gazetteer's names in some texts, overlapping ones too, the longest first."""

    names: WordSpans
    purities: Array
    supports: Array
    phrases: Array

    @classmethod
    def of(cls, matches: I64) -> "GazetteerMatches":
        columns = matches.T.copy()
        names = WordSpans(*columns[:PURITY])
        return cls(names, *columns[PURITY:]).where(names.longest_first())

    def where(self, chosen: Array) -> "GazetteerMatches":
        return GazetteerMatches(self.names.where(chosen), *(column[chosen] for column in self[1:]))


class LookedUp(NamedTuple):
    """Sentences, with all that the lexicon says of their words."""

    words: ShapedWords
    shapes: U8  # with their case restored, where the sentence's own tells nothing
    entries: I32  # each word's row in the word table's counts
    roles: I32
    casings: U8  # of each sentence, as it was written
    matches: I64  # a row for each of the gazetteer's names, overlapping ones too, in order
    own_codes: U8  # in training, the code of the name that each word is part of; else 0


class NameLexicon:
    """The gazetteer, the counts of words and the rules of a knowledge base.

    Args:
        store: The knowledge base.
        words: The counts of words, if the knowledge base has no tagger that holds them.
    """

    def __init__(self, store: Store, words: WordTable | None = None) -> None:
        self.store, self.rules = store, stored_rules(store)
        if words is None:
            part = store.part("tagger")
            words = WordTable(part.array("word_keys"), part.columns("word_counts", WordCounts))
        self.words = words
        self._gazetteers = gazetteers(store)
        self._settings = self.rules.code("MISC"), self.rules.language["title_case"]

    @cached_property
    def quantities(self) -> Quantities:
        return Quantities(self.rules.quantities)

    @cached_property
    def _listed(self) -> ListedPhrases:
        return listed_phrases(self.store, self.rules, self.words)

    def look_up(self, words: ShapedWords, *, as_written: bool = False) -> LookedUp:
        """Everything that the tagger's features need. Each text of `words` is a sentence.

        With `as_written`, as for the wiki's own prose, case is not restored, and a sentence's
        first word is read like any other.
        """
        size, (keys, counts) = len(words.hashes), self.words
        known = (
            *self._gazetteers,
            keys,
            counts.cases,
            counts.is_personal_title,
            counts.is_proper,
            *self._listed,
        )
        gaps = words.before, words.after, words.joints, words.stopped
        text = words.bounds, words.hashes, words.folded.offsets, *gaps
        casings, room = np.zeros(len(words.bounds) - 1, np.uint8), size + 4 * limits.NAME_WORDS
        while True:
            found = words.shapes.copy(), np.empty(size, np.int32), np.zeros(size, np.int32), casings
            matches = np.empty((room, _MATCH_COLUMNS), np.int64)
            arguments = (*known, *self._settings, as_written, *text, *found, matches)
            count = _look_up(*arguments)
            if count != ABSENT:
                return LookedUp(words, *found, matches[:count], np.zeros(size, np.uint8))
            room *= 4


@kernel
def _look_up(
    own: Gazetteer,
    foreign: Gazetteer,
    keys: I64,
    cases: U16,
    is_personal_title: Bools,
    is_proper: Bools,
    listed_slots: I64,
    listed_roles: I32,
    misc: int,
    title_case: bool,
    as_written: bool,
    bounds: I64,
    hashes: I64,
    offsets: I64,
    before: I32,
    after: I32,
    joints: U8,
    stopped: Bools,
    shapes: Out[U8],
    entries: Out[I32],
    roles: Out[I32],
    casings: Out[U8],
    matches: Out[I64],
) -> int:
    """Returns the number of matches, or ABSENT if they do not fit."""
    for word in range(len(hashes)):
        entries[word] = entry_of(keys, hashes[word])
    kept = 0
    for sentence in range(len(casings)):
        start, stop = bounds[sentence], bounds[sentence + 1]
        if start == stop:
            continue
        casing = USUAL if as_written else casing_of(start, stop, shapes, offsets, entries, cases)
        casings[sentence], count = casing, kept
        for first in range(start, stop):
            if count + 2 * limits.NAME_WORDS > len(matches):
                return ABSENT
            if (shapes[first] > SMALL) | (casing != USUAL):
                count = _spot(own, foreign, hashes, before, joints, first, stop, matches, count)
        if casing != USUAL:
            _restore_case(
                start,
                stop,
                casing,
                offsets,
                entries,
                cases,
                is_proper,
                misc,
                matches[kept:count],
                shapes,
            )
        _look_up_lists(start, stop, listed_slots, listed_roles, hashes, roles)
        for word in range(start, stop):
            is_short = stopped[word] and _is_abbreviation(
                word, stop, shapes, offsets, before, after, roles
            )
            role = roles[word] & ~ABBREVIATION | PERSONAL_TITLE * is_personal_title[entries[word]]
            # A function word with a capital after a dateline's dash opens the sentence proper.
            is_dashed = before[word] & LAST_MARK == DASH
            role |= NO_NAME * (is_dashed and _is_function_word(cases, entries[word]))
            if shapes[word] < CAPITALISED:
                # A firm's name ends at its legal form: "Acme Inc of Lima".
                is_after_form = word > start and roles[word - 1] & LEGAL_FORM > 0
                role = NO_NAME * ((role & PRONOUN > 0) | is_after_form & (before[word] != HYPHEN))
            roles[word] = role | ABBREVIATION * is_short
        roles[start] |= OPENS_SENTENCE
        least = 0  # links that a name needs to start the sentence
        if not as_written:
            least = _read_opening(
                start, stop, entries[start], cases, joints, matches[kept:count], shapes, roles
            )
        kept = _keep_names(matches, kept, count, start, least, shapes, before, title_case)
    return kept


@inner
def _spot(
    own: Gazetteer,
    foreign: Gazetteer,
    hashes: I64,
    before: I32,
    joints: U8,
    first: int,
    stop: int,
    matches: I64,
    count: int,
) -> int:
    """Add the names that start at `first`, and that no comma or bracket parts. Returns `count`."""
    for is_foreign in range(1 + (len(foreign.slots) > 0)):
        names, code = foreign if is_foreign else own, 0
        for word in range(first, min(stop, first + limits.NAME_WORDS)):
            if (word > first) & (joints[word] == 0) & (before[word] != DASH):
                break
            code, phrase, goes_on = extend_phrase(names.slots, code, hashes[word])
            if phrase != ABSENT:
                match = matches[count]
                match[FIRST], match[END], match[CODE] = first, word + 1, names.codes[phrase]
                match[PURITY], match[SUPPORT] = names.purities[phrase], names.supports[phrase]
                match[PHRASE] = 2 * phrase + is_foreign
                count += 1
            if not goes_on:
                break
    return count


@inner
def _restore_case(
    start: int,
    stop: int,
    casing: int,
    offsets: I64,
    entries: I32,
    cases: U16,
    is_proper: Bools,
    misc: int,
    matches: I64,
    shapes: U8,
) -> None:
    """A word gets a capital if it usually has one, or is in a known long name that is no work's."""
    match = named_until = 0
    for word in range(start, stop):
        while match < len(matches) and matches[match, FIRST] == word:
            code, end = matches[match, CODE], matches[match, END]
            is_sure = (matches[match, PURITY] > _FAIRLY_PURE) & (matches[match, SUPPORT] >= 2)
            if is_sure & (code != COMMON) & (code != misc) & (end > word + 1):
                named_until = max(named_until, end)
            match += 1
        entry, length = entries[word], offsets[word + 1] - offsets[word]
        small, capital, in_name = cases[entry, 0], cases[entry, 1], word < named_until
        shapes[word] = usual_shape(
            shapes[word], length, casing, small, capital, is_proper[entry], in_name
        )


@inner
def _look_up_lists(start: int, stop: int, slots: I64, listed: I32, hashes: I64, roles: I32) -> None:
    for first in range(start, stop):
        code = 0
        for last in range(first, stop):
            code, phrase, goes_on = extend_phrase(slots, code, hashes[last])
            for word in range(first, first if phrase == ABSENT else last + 1):
                roles[word] |= listed[phrase]
            if not goes_on:
                break


@inner
def _is_abbreviation(
    word: int, stop: int, shapes: U8, offsets: I64, before: I32, after: I32, roles: I32
) -> bool:
    """Whether the full stop after a word is its own."""
    if roles[word] & ABBREVIATION:
        return True
    if shapes[word] == INITIAL:
        return bool((before[word] == DOT) | (before[word] == STOP))
    # Within a sentence, a stop can only be an abbreviation's, unless it joins as in "Acme.com".
    is_short = offsets[word + 1] - offsets[word] <= _LONGEST_ABBREVIATION
    return bool(is_short & (word + 1 < stop) & (after[word] != DOT))


@inner
def _is_function_word(cases: U16, entry: int) -> bool:
    """Whether a word is very common, and nearly always in lower case."""
    return bool((cases[entry, 0] > _FUNCTION_WORD_USES) & (cases[entry, 0] > 6 * cases[entry, 1]))


@inner
def _read_opening(
    start: int, stop: int, entry: int, cases: U16, joints: U8, matches: I64, shapes: U8, roles: I32
) -> int:
    """Take the capital from a first word that is surely no name.

    Returns how many links a name needs to start the sentence.
    """
    is_plain = _opens_plainly(start, stop, shapes, joints, roles, matches)
    is_word = cases[entry, 0] > _SMALL_USES_OF_WORD * cases[entry, 1]
    if start + 1 < stop and (shapes[start + 1] == SMALL) & is_word:
        for match in range(len(matches)):
            # A common word that starts a concept's name, as in "Apple pie".
            is_concept = (matches[match, FIRST] == start) & (matches[match, CODE] == COMMON)
            is_plain |= is_concept & (matches[match, END] > start + 1)
    if is_plain:
        shapes[start], roles[start] = SMALL, roles[start] & GREETING | OPENS_SENTENCE | NO_NAME
    # "The Senate" may be a little-known title, but mostly its "The" only opens the sentence.
    return _WELL_ATTESTED * _is_function_word(cases, entry)


@inner
def _opens_plainly(start: int, stop: int, shapes: U8, joints: U8, roles: I32, matches: I64) -> bool:
    """Whether a pronoun or greeting starts no name: "Dear John,", but not "Hello Kitty is"."""
    # "US" and "IT" are no pronouns.
    is_pronoun = (roles[start] & PRONOUN > 0) & (shapes[start] == CAPITALISED)
    if not is_pronoun | (roles[start] & GREETING > 0):
        return False
    if roles[start] & PRONOUN:
        return start + 1 == stop or (joints[start + 1] == 0) | (shapes[start + 1] < CAPITALISED)
    for match in range(len(matches)):
        end = matches[match, END]
        is_long = (matches[match, FIRST] == start) & (start + 1 < end) & (end < stop)
        if is_long and (joints[end] > 0) & (shapes[end - 1] > SMALL):
            return False
    return True


@inner
def _keep_names(
    matches: I64,
    kept: int,
    count: int,
    start: int,
    least: int,
    shapes: U8,
    before: I32,
    title_case: bool,
) -> int:
    """Of a sentence's matches, from `kept` to `count`, keep those that are written as names."""
    for match in range(kept, count):
        first, last, is_name = matches[match, FIRST], matches[match, END] - 1, False
        for word in range(first, last + 1):
            is_name |= shapes[word] >= UNCASED
        is_name &= (shapes[first] > SMALL) & (matches[match, SUPPORT] > 0)
        is_name &= (first > start) | (matches[match, SUPPORT] >= least)
        # A word in lower case may end one after a hyphen or a dot: "Amazon.com".
        is_name &= (shapes[last] > SMALL) | (PLAIN < before[last] <= DOT) | (not title_case)
        for column in range(_MATCH_COLUMNS):
            matches[kept, column] = matches[match, column]
        kept += is_name
    return kept
