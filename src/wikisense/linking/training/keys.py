"""The keys by which the linker finds a name in other forms: plain phrases, and parts of titles."""

from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64, U8, Array, offsets_of, split_evenly
from wikisense._core.csr import Csr
from wikisense._core.strings import Strings
from wikisense.building.workspace import Workspace
from wikisense.linking.mentions.words import Tokenised, tokenised
from wikisense.linking.stored import PHRASE_ENTRY, SURNAME, Keys, are_people, narrowed
from wikisense.store.generation import Store
from wikisense.store.names import IS_REDIRECT, IS_SHORT_TITLE, IS_TITLE
from wikisense.store.parts import PartWriter
from wikisense.text.alphabet import CAPITAL
from wikisense.text.lang import is_english
from wikisense.text.phrases import HashedTexts, PhraseNumbering
from wikisense.text.qualifiers import without_qualifiers
from wikisense.text.tokens import tokenise

NAME_BYTES = 2 << 20
_TITLED = IS_TITLE | IS_REDIRECT | IS_SHORT_TITLE
# Which part of a title: "John", "Kennedy", "John Kennedy" or "JFK". Knowledge bases store these.
_BEGINNING, _END, _FIRST_AND_LAST, _INITIALS = 1, 2, 4, 8
_TITLE_WORDS, _PAGES_OF_PART, _IN_LINKS_FOR_INITIALS = 5, 32, 3


class _NameParts(NamedTuple):
    words: HashedTexts
    pages: I32
    kinds: U8
    used_in: I32  # at most: how many articles have the part's rarest word


class _Respelt(NamedTuple):
    words: HashedTexts
    places: I64  # among the names of its shard


def write_keys(work: Workspace, part: PartWriter) -> None:
    store, phrases = work.store, work.store.phrases
    spellings = phrases.names.ids[phrases.names.offsets[:-1]]
    of_shards = split_evenly(offsets_of(store.names.table.strings.lengths[spellings]), NAME_BYTES)
    shards = [spellings[r.start : r.stop] for r in of_shards]
    names = list(work.map_saved("keys", _plain_names, shards, store))
    respelt = list(work.map_saved("other spellings", _other_spellings, shards, store))
    ranges = split_evenly(store.pages.titles.offsets, NAME_BYTES)
    parts = list(work.map_saved("name parts", _name_parts, ranges, store))

    def every_phrase() -> Iterator[HashedTexts]:
        yield from (saved.load() for saved in names)
        yield from (saved.load().words for saved in respelt)
        yield from (saved.load().words for saved in parts)

    table = PhraseNumbering.fitting(every_phrase, load=0.8)
    keys = np.concatenate([table.add(saved.load()) for saved in names])
    other_keys = np.concatenate([table.add(saved.load().words) for saved in respelt])
    part_keys = np.concatenate([table.add(saved.load().words) for saved in parts])
    pages, kinds, part_uses = (
        np.concatenate([getattr(saved.load(), field) for saved in parts])
        for field in ("pages", "kinds", "used_in")
    )

    others = [r.start + saved.load().places for r, saved in zip(of_shards, respelt, strict=True)]
    every_key, keyed = np.append(keys, other_keys), np.concatenate([np.arange(len(keys)), *others])
    every_key, keyed = every_key[every_key != ABSENT], keyed[every_key != ABSENT]
    used_in = np.zeros(table.size, np.int32)
    is_new = part_keys > every_key.max(initial=ABSENT)
    np.maximum.at(used_in, part_keys[is_new], part_uses[is_new])
    part.write("keys", Keys(table.slots, keys, narrowed(used_in, np.uint8)))
    variants = Csr.summed(every_key, keyed, np.ones(len(keyed), np.uint8), table.size)
    rows = Csr.summed(part_keys, pages, kinds, table.size)
    rows = heaviest(rows, store.links.incoming.lengths[rows.ids], _PAGES_OF_PART)
    part.write("key_entries", key_entries(variants, rows))


def key_entries(variants: Csr, name_parts: Csr) -> Csr:
    """Each key's phrases, followed by its parts of titles."""
    order = np.argsort(np.append(variants.entry_rows(), name_parts.entry_rows()), stable=True)
    kinds = np.append(np.full(len(variants.ids), PHRASE_ENTRY, np.uint8), name_parts.values)
    ids = np.append(variants.ids, name_parts.ids)
    return Csr(variants.offsets + name_parts.offsets, ids[order], kinds[order])


def _plain_names(names: I32, store: Store) -> HashedTexts:
    doc = tokenised(store.names.table.strings.take(names), store.terms.vocabulary)
    return HashedTexts(doc.plain_words, doc.bounds)


def _other_spellings(names: I32, store: Store) -> _Respelt:
    """People write "Macys" for "Macy's", and "Barnes and Noble" for "Barnes & Noble"."""
    spelt = store.names.table.strings.take(names)
    signs = np.flatnonzero((spelt.data == ord("'")) | (spelt.data == ord("&")))
    places = np.unique(spelt.offsets.searchsorted(signs, "right") - 1)
    texts = spelt.take(places).texts()
    # Editors also link a possessive whole, and that is no name.
    flags = store.names.pages.take(names[places])
    is_title = np.bincount(flags.entry_rows(), flags.values & _TITLED, len(places)) > 0
    joiner = " and " if is_english(store.site.lang) else " & "
    others = (text.replace("'", "").replace(" & ", joiner) for text in compress(texts, is_title))
    doc = tokenised(Strings.from_texts(others), store.terms.vocabulary)
    return _Respelt(HashedTexts(doc.plain_words, doc.bounds), places[is_title])


def _name_parts(pages: range, store: Store) -> _NameParts:
    titles = without_qualifiers(store.pages.titles.strings.between(pages.start, pages.stop))
    doc = tokenised(titles, store.terms.vocabulary)
    lengths, span = np.diff(doc.bounds), slice(pages.start, pages.stop + 1)
    is_named = np.diff(store.names.of_pages.offsets[span]) > 0
    chosen = np.flatnonzero((lengths > 1) & (lengths <= _TITLE_WORDS) & is_named)
    is_capital = _are_capitals(doc, store)
    chosen = chosen[is_capital[doc.bounds[chosen + 1] - 1]]
    in_links = np.diff(store.links.incoming.offsets[span])[chosen]
    is_person = are_people(store, chosen + pages.start)
    parts = []
    for kind, words, usable in _word_choices(doc, chosen, is_capital):
        is_surname = is_person & (kind == _END and words.shape[1] == 1)
        own_kinds = kind + SURNAME * is_surname
        # Few texts shorten an obscure name to two of its words, unless it is a person's.
        usable &= (in_links > 1) | (words.shape[1] == 1) | (is_person & (kind == _FIRST_AND_LAST))
        parts.append(_parts(store, doc, words[usable], chosen[usable], own_kinds[usable]))
    is_known = in_links >= _IN_LINKS_FOR_INITIALS
    parts.append(_initials(store, doc, chosen[is_known], is_capital))
    hashes, numbers, kinds, used_in = zip(*parts, strict=True)
    bounds = offsets_of(np.concatenate([np.diff(texts.bounds) for texts in hashes]))
    hashed = HashedTexts(np.concatenate([texts.words for texts in hashes]), bounds)
    numbered = (np.concatenate(numbers) + pages.start).astype(np.int32)
    return _NameParts(hashed, numbered, np.concatenate(kinds), np.concatenate(used_in))


def _are_capitals(doc: Tokenised, store: Store) -> Array:
    """A title looks like a headline, so `doc.cases` does not tell."""
    spelt = Strings.from_spans(doc.data, doc.starts, doc.ends)
    tokens = tokenise(spelt, store.alphabet)
    capitals: Array = tokens.flags[tokens.bounds[:-1]] & CAPITAL > 0
    return capitals


def _word_choices(
    doc: Tokenised, titles: I64, is_capital: Array
) -> Iterator[tuple[int, I64, Array]]:
    """For each kind of part, its words in each title, and the titles that have such a part."""
    firsts, lasts = doc.bounds[titles], doc.bounds[titles + 1] - 1
    is_word = is_capital & (doc.ends - doc.starts > 2)
    for kind, columns in (
        (_BEGINNING, [firsts]),
        (_END, [lasts]),
        (_BEGINNING, [firsts, firsts + 1]),
        (_END, [lasts - 1, lasts]),
        (_FIRST_AND_LAST, [firsts, lasts]),
    ):
        words = np.stack(columns, 1)
        yield kind, words, is_word[words].all(1) & (lasts - firsts >= len(columns))


def _parts(store: Store, doc: Tokenised, words: I64, titles: I64, kind: Array | int) -> _NameParts:
    used_in = store.terms.document_frequencies(doc.terms[words]).min(1)
    hashed = HashedTexts(doc.plain_words[words].ravel(), np.arange(len(words) + 1) * words.shape[1])
    kinds = np.full(len(words), kind, np.uint8)
    return _NameParts(hashed, titles.astype(np.int32), kinds, used_in.astype(np.int32))


def _initials(store: Store, doc: Tokenised, titles: I64, is_capital: Array) -> _NameParts:
    """Of three capitals or more; two stand for too much."""
    starts = doc.starts[is_capital]
    leads = doc.data[starts]
    letters = Strings.from_spans(
        doc.data, starts, starts + 1 + (leads >= 0xC0) + (leads >= 0xE0) + (leads >= 0xF0)
    )
    bounds = offsets_of(is_capital)[doc.bounds]
    titles = titles[np.diff(bounds)[titles] >= 3]
    initials = tokenised(
        Strings(letters.data, letters.offsets[bounds]).take(titles), store.terms.vocabulary
    )
    return _parts(store, initials, initials.bounds[:-1, None], titles, _INITIALS)


def heaviest(rows: Csr, weights: Array, most: int, least: float = 0) -> Csr:
    """Each row cut to its heaviest entries, of those that weigh `least` or more."""
    owners = rows.entry_rows()
    # Positive floats sort as their bits do.
    order = np.argsort(
        owners.astype(np.int64) << 32 | ~weights.astype(np.float32).view(np.uint32), stable=True
    )
    kept = np.sort(order[np.arange(len(order)) - rows.offsets[owners] < most])
    kept = kept[weights[kept] >= least]
    return Csr(np.searchsorted(kept, rows.offsets), rows.ids[kept], rows.values[kept])
