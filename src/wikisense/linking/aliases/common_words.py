"""Tells a name from the common word that it is spelt like, where a capital does not tell:
"Target cut its prices" from "Target practice begins at noon"."""

import math

import numpy as np

from wikisense._core.arrays import ABSENT
from wikisense.linking.aliases.matching import AliasMatch
from wikisense.linking.mentions.spotting import Dictionary
from wikisense.linking.mentions.words import (
    APOSTROPHE,
    COMMA,
    DOT,
    HYPHEN,
    LINE,
    OTHER,
    STOP,
    UPPER,
    Tokenised,
)
from wikisense.linking.stored import LinkerTables
from wikisense.store.generation import Store
from wikisense.text.lang import en, is_english

# A word is no common word if this share of its uses in the wiki have a capital.
_NAME_SHARE = 0.9
# Log odds that the word is the name: for a word that has a capital half of the time; what is added
# or taken away for each sign in the context; and what is added where grammar cannot be read.
_PRIOR, _SIGN, _NO_GRAMMAR = 0.3, 2.0, 0.8
# The sign that a noun after it gives, where the wiki has no such compound.
_BEFORE_PLURAL, _BEFORE_NOUN = 0.5, -0.25
# A word in "-s" is a verb if the wiki has this many of its forms in "-ed" and "-ing" for each use.
_VERB_FORMS = 0.6
_DETERMINERS = en.ARTICLES | en.DEMONSTRATIVES | en.POSSESSIVE_DETERMINERS
_SINGULAR_AUXILIARIES = (en.AUXILIARIES | en.FORMS_OF_BE) - {"are", "were", "be", "being"}


class CommonWords:
    """The weights are set by hand: a user's own entities have no examples to learn from."""

    def __init__(self, store: Store, tables: LinkerTables) -> None:
        self._dictionary, self._vocabulary = Dictionary(store, tables), store.terms.vocabulary
        self._is_english = is_english(store.site.lang)

    def name_probability(
        self, doc: Tokenised, match: AliasMatch, name: str, support: float
    ) -> float:
        """`name` is as the user spells it. `support` counts the other signs that it is meant."""
        first, stop = match.first, match.stop
        words = name.split()
        is_capitalised = name != name.lower() and (len(words) == 1 or words[-1][0].isupper())
        if not is_capitalised or has_telling_capital(doc, match):
            return 1.0
        places = np.arange(first, stop)
        spots = self._dictionary.of_words(doc, places, places + 1)
        share = float(self._dictionary.capital_shares(spots).max())
        if share >= _NAME_SHARE:
            return 1.0
        # Several words seldom come together by chance, so only their own phrase speaks against it.
        prior = _PRIOR + (math.log(share / (1 - share)) / 2 if stop - first == 1 else _SIGN / 2)
        if self._is_english:
            signs = self._sign_after(doc, match) - _follows_determiner(doc, first)
            odds = prior + _SIGN * (support + signs)
        else:
            odds = prior + _SIGN * support + _NO_GRAMMAR
        return 1 / (1 + math.exp(-odds))

    def _sign_after(self, doc: Tokenised, match: AliasMatch) -> float:
        """From 1 if what follows suits a name, to -1 if it suits a verb or a compound."""
        gap = int(doc.gaps[match.stop])
        if gap & (LINE | STOP | DOT):
            return int(gap & doc.gaps[match.first] & LINE > 0)  # It has a line to itself.
        word = doc.spelt(match.stop, match.stop + 1)[0].lower()
        if gap == APOSTROPHE:
            return 1
        if gap == HYPHEN:
            return -1
        listed = match.stop + (word in en.COORDINATORS)
        if gap in (0, COMMA) and listed < len(doc.cases) and _is_telling(doc, listed):
            return int(doc.spelt(listed, listed + 1) != ("I",))
        if gap or not word.isalpha():
            return 0
        if word in _SINGULAR_AUXILIARIES or self._is_finite_verb(word):
            return 1
        if word in en.FUNCTION_WORDS:
            return -(word in _DETERMINERS)
        # A firm has "shares", "stores" and "a spokesman". A common word makes a compound.
        pair = self._dictionary.of_words(doc, np.array([match.first]), np.array([match.stop + 1]))
        if (
            pair.keys[0] != ABSENT
            and self._dictionary.link_counts(pair).capital_shares[0] < _NAME_SHARE
        ):
            return -1
        return _BEFORE_PLURAL if en.is_plural(word) else _BEFORE_NOUN

    def _is_finite_verb(self, word: str) -> bool:
        """Whether the word can follow a singular subject, as "rose", "opened" and "opens" can."""
        if word in en.IRREGULAR_PASTS or (word.endswith("ed") and not word.endswith("eed")):
            return True
        if (base := en.singular(word)) == word:
            return False
        stems = {base.removesuffix("e"), base + base[-1], base[:-1] + "i"}
        forms = sum(self._vocabulary.uses(stem + end) for stem in stems for end in ("ed", "ing"))
        return forms > _VERB_FORMS * self._vocabulary.uses(word)


def has_telling_capital(doc: Tokenised, match: AliasMatch) -> bool:
    """Whether it has a capital that neither a sentence's start nor a headline explains."""
    return any(_is_telling(doc, word) for word in range(match.first, match.stop))


def _is_telling(doc: Tokenised, word: int) -> bool:
    if doc.cases[word] == UPPER and not doc.gaps[word] & (DOT | STOP | LINE | OTHER):
        return True
    # "IT" or "eBay", among words that are not all in capitals.
    inner = doc.spelt(word, word + 1)[0][1:]
    if inner == inner.lower():
        return False
    text = int(doc.texts_of(np.array(word)))
    first, stop = max(doc.bounds[text], word - 1), min(doc.bounds[text + 1], word + 2)
    return stop - first == 1 or not "".join(doc.spelt(first, stop)).isupper()


def _follows_determiner(doc: Tokenised, first: int) -> bool:
    return not doc.gaps[first] and doc.spelt(first - 1, first)[0].lower() in _DETERMINERS
