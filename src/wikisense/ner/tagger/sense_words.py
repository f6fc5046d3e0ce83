"""The words that tell the senses of a name apart, as "island" and "software" do those of "Java".

They come from each sense's title and opening. Only senses of different types matter here.
"""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F64, I32, I64, rows_of
from wikisense._core.jit.kernel import inner
from wikisense._core.strings import Strings
from wikisense.ml.hashing import mixed, together
from wikisense.ner.tagger.word_table import entry_of, sorted_keys
from wikisense.store.generation import Store
from wikisense.store.names import COUNT_SHIFT
from wikisense.store.pages import DISAMBIGUATION
from wikisense.store.types import CERTAIN, COMMON, PageTypes, first_types
from wikisense.text.phrases import HashedTexts, whole_phrases
from wikisense.text.tokens import tokenise
from wikisense.text.wiki_tokens import wiki_tokens

_OPENING_BYTES, _MOST_SENSES = 1500, 20_000
_SURE = 0.6 * CERTAIN
# The least share of a name's links that a sense needs, and the most articles that have a word.
_LEAST_SHARE, _COMMONEST = 0.1, 0.2
_OWN_SHARE, _WINDOW = 0.6, 15


class _Senses(NamedTuple):
    names: I64  # hashes of single words
    articles: I32


def sense_keys(store: Store, hashes: I64) -> I64:
    """A table for `count_sense_words`, of the ambiguous names among the words with these hashes."""
    types = first_types(store)
    senses = _rival_senses(store, types, hashes)
    titles, text_bytes = store.pages.titles.strings, store.pages.text_bytes
    texts = Strings.from_bytes(
        [
            b"%s %s" % (titles.raw(article), text_bytes(article, 0, _OPENING_BYTES).tobytes())
            for article in senses.articles.tolist()
        ]
    )
    tokens = wiki_tokens(texts.data, texts.offsets[:-1], texts.offsets[1:], store.alphabet)
    terms, owners = store.terms.vocabulary.terms_of(tokens.words), rows_of(tokens.bounds)
    is_telling = (terms != ABSENT) & (tokens.hashes != senses.names[owners])
    frequencies = store.terms.document_frequencies(terms[is_telling])
    is_telling[is_telling] = frequencies <= _COMMONEST * store.pages.article_count
    pairs = _pair(senses.names[owners], tokens.hashes)[is_telling]  # type: ignore[arg-type,index]
    codes = types.codes[senses.articles][owners[is_telling]]
    _, firsts, counts = np.unique(together(pairs, codes), return_index=True, return_counts=True)
    pairs, codes = pairs[firsts], codes[firsts]
    # A word belongs to the type that has most of its uses.
    numbers = np.unique(pairs, return_inverse=True)[1]
    is_own, names = (
        counts >= _OWN_SHARE * np.bincount(numbers, counts)[numbers],
        np.unique(senses.names),
    )
    keys, entries = np.append(pairs[is_own], names), np.append(codes[is_own], np.ones_like(names))
    return sorted_keys(keys, entries)


def _rival_senses(store: Store, types: PageTypes, hashes: I64) -> _Senses:
    """The articles of those names that have articles of several types; the best-known first."""
    phrases = whole_phrases(store.phrases.slots, HashedTexts(hashes, np.arange(len(hashes) + 1)))
    hashes, spellings = (
        hashes[phrases != ABSENT],
        store.phrases.names.take(phrases[phrases != ABSENT]),
    )
    is_capital = spellings.values > 0
    entries = store.names.pages.take(spellings.ids[is_capital])
    owners, pages = spellings.entry_rows()[is_capital][entries.entry_rows()], entries.ids
    links = (entries.values >> COUNT_SHIFT) + 1
    totals = np.bincount(owners, links, len(hashes))
    is_sense = (pages < store.pages.article_count) & (links >= _LEAST_SHARE * totals[owners])
    is_sense &= (types.codes[pages] != COMMON) & (types.confidences[pages] > _SURE)
    is_sense &= store.counted.take(pages, mode="clip")
    is_sense &= store.pages.articles.flags.take(pages, mode="clip") & DISAMBIGUATION == 0
    owners, pages = owners[is_sense], pages[is_sense]
    # "French" may link to France, but does not name it.
    titles = tokenise(store.pages.titles.strings.take(pages), store.alphabet)
    holders = rows_of(titles.bounds)
    is_named = np.bincount(holders, titles.hashes == hashes[owners[holders]], len(pages)) > 0
    owners, pages = owners[is_named], pages[is_named]
    kinds = np.unique(owners.astype(np.int64) << 8 | types.codes[pages]) >> 8
    rivals = np.flatnonzero(np.bincount(kinds, None, len(hashes))[owners] > 1)
    rivals = rivals[np.argsort(-totals[owners[rivals]], stable=True)[:_MOST_SENSES]]
    return _Senses(hashes[owners[rivals]], pages[rivals])


@inner
def _pair(name: int, word: int) -> int:
    return mixed(name + 1, word)


@inner
def count_sense_words(
    keys: I64, hashes: I64, name: int, start: int, stop: int, counts: F64
) -> None:
    """Add up by type the telling words around the word `name`, between `start` and `stop`."""
    if not entry_of(keys, hashes[name]):
        return
    for word in range(max(name - _WINDOW, start), min(name + _WINDOW + 1, stop)):
        code = entry_of(keys, _pair(hashes[name], hashes[word]))
        if code:
            counts[code - 1] += 1
