"""Builds the gazetteer: the usual type of each of the wiki's names."""

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I32, I64, U8, Array, Bools, rows_of
from wikisense._core.csr import Csr
from wikisense._core.strings import Strings
from wikisense.ner.entity_types.votes import tallied
from wikisense.ner.rules import Rules
from wikisense.ner.words import words_of
from wikisense.store.generation import Store
from wikisense.store.names import COUNT_SHIFT, IS_REDIRECT, IS_SHORT_TITLE, IS_TITLE
from wikisense.store.pages import DISAMBIGUATION
from wikisense.store.types import (
    CERTAIN,
    COMMON,
    PageTypes,
    TypedNames,
    is_held_out,
)
from wikisense.text.phrases import PhraseNumbering
from wikisense.text.qualifiers import without_qualifiers
from wikisense.text.tokens import tokenise

# In links: what an article's own title counts as, and any other title.
_TITLE_WORTH, _OTHER_TITLE_WORTH = 2, 0.5
# The weight of a use that says little about the name.
_WEAK = 0.05
# A use's weight falls steeply with the doubt about its page's type, down to a floor.
_STEEPNESS, _LEAST_SURENESS = 4, 0.3


def typed_names(phrases: range, store: Store, types: PageTypes, rules: Rules) -> TypedNames:
    """Each capitalised use of a phrase votes for its page's type, as far as that is sure."""
    spellings = store.phrases.names.between(phrases.start, phrases.stop)
    is_capital = spellings.values > 0
    names, askers = spellings.ids[is_capital], spellings.entry_rows()[is_capital]
    entries = store.names.pages.take(names)
    flags = entries.values * ~is_held_out(store, entries.ids)
    is_title = flags & (IS_TITLE | IS_REDIRECT | IS_SHORT_TITLE) > 0
    is_article = (entries.ids < store.pages.article_count) & (flags & IS_TITLE > 0)
    worth = np.maximum(
        (entries.values >> COUNT_SHIFT) + _TITLE_WORTH * is_article, is_title * _OTHER_TITLE_WORTH
    )

    # A word such as "French" is MISC, whatever it links to.
    codes = types.codes[entries.ids].astype(np.int32)
    owners = entries.entry_rows()
    spelt = store.names.table.strings.take(names)
    is_part, is_akin = _likeness(spelt, owners, entries.ids, store)
    is_person = codes == rules.code("PER")
    is_demonym = demonyms(spelt, rules, store.alphabet)
    is_derived = is_demonym[owners] & ~(is_part | is_person)
    # "South Korean" is derived from a place, but "Ford Sedan" is not from a firm.
    is_derived &= (np.diff(tokenise(spelt, store.alphabet).bounds) == 1)[owners] | (
        codes == rules.code("LOC")
    )
    is_derived &= is_akin | ~is_title
    codes[is_derived] = rules.code("MISC")
    sureness = np.where(is_derived, 1, types.confidences[entries.ids] / CERTAIN)

    # "Apple" is short for a firm's name, since no other named thing has that title. But a table
    # that links "France" to its football team says little about the word.
    is_rival = (flags & (IS_TITLE | IS_REDIRECT) > 0) & (codes != COMMON) & (sureness > 0.6)
    is_short = is_part & (np.bincount(owners, is_rival, len(names)) == 0)[owners]
    is_plain = is_title | is_person | is_derived | is_short | (is_akin & ~is_part)
    weights = worth * np.where(is_plain, 1, _WEAK)
    weights *= np.maximum(sureness, _LEAST_SURENESS) ** _STEEPNESS
    # A disambiguation page whose entries have no one type says next to nothing.
    is_mixed = store.pages.articles.flags.take(entries.ids, mode="clip") & DISAMBIGUATION > 0
    is_mixed &= (entries.ids < store.pages.article_count) & (codes == COMMON)
    weights[is_mixed & ~is_demonym[owners]] *= _WEAK**2

    offsets = np.searchsorted(askers[owners], np.arange(len(phrases) + 1))
    uses = Csr(offsets, np.arange(len(codes), dtype=np.int32), worth)
    votes = tallied(uses, codes, len(rules.labels), weights * sureness)
    totals = [np.bincount(askers[owners], each, len(phrases)) for each in (weights, worth)]
    return _summed_up(votes, *totals)


def _likeness(names: Strings, owners: I32, pages: I32, store: Store) -> tuple[Bools, Bools]:
    """Whether a name's last word is in its page's title, and whether the two start alike."""
    titles = store.pages.titles.strings.take(pages)
    own, theirs = tokenise(names, store.alphabet), tokenise(titles, store.alphabet)
    lasts = np.append(own.hashes, 0)[own.bounds[1:] - 1][owners]
    holders = rows_of(theirs.bounds)
    is_part = np.bincount(holders, theirs.hashes == lasts[holders], len(pages)) > 0
    return is_part, names.data[names.offsets[owners]] == titles.data[titles.offsets[:-1]]


def demonyms(names: Strings, rules: Rules, alphabet: I32) -> Bools:
    """Whether each name has one or two words, and ends as "French" or "East Romans" does."""
    found = np.zeros(names.size, np.bool_)
    if rules.code("MISC") == ABSENT:
        return found
    for ending in map(str.encode, rules.language["demonym_endings"]):
        chosen = np.flatnonzero(names.lengths > len(ending) + 1)
        for place, byte in enumerate(ending, -len(ending)):
            chosen = chosen[names.data[names.offsets[chosen + 1] + place] == byte]
        found[chosen] = True
    found[found] = np.diff(words_of(names.take(found), alphabet).bounds) <= 2
    return found


def foreign_gazetteer(
    titles: Strings, codes: U8, count: int, alphabet: I32
) -> tuple[I64, TypedNames]:
    """The slots of a phrase table of these titles, and each phrase's type."""
    words = words_of(without_qualifiers(titles), alphabet)
    table = PhraseNumbering(words.size)
    phrases = table.add(words.hashed)
    votes = np.zeros((table.size + 1, count), np.float32)
    np.add.at(votes, (phrases, codes), _TITLE_WORTH)
    uses = votes[:-1].sum(axis=1)
    return table.slots, _summed_up(votes[:-1], uses, uses)


def _summed_up(votes: F32, weights: Array, uses: Array) -> TypedNames:
    purities = CERTAIN * votes.max(axis=1) / np.maximum(weights, 1e-3)
    supports = np.minimum(np.ceil(uses), CERTAIN)
    return TypedNames(*(c.astype(np.uint8) for c in (votes.argmax(axis=1), purities, supports)))
