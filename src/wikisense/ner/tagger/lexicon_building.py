"""What the pages' types say of the wiki's names and words."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I32, U8, U16, Array, Bools, rows_of
from wikisense._core.csr import Csr
from wikisense._core.strings import Numbering, Strings, StringTable
from wikisense.ner.entity_types.votes import tallied
from wikisense.ner.rules import Rules
from wikisense.ner.words import INITIAL, PLAIN, SMALL, ShapedWords, as_lines, words_in, words_of
from wikisense.store.generation import Store
from wikisense.store.names import COUNT_SHIFT, IS_REDIRECT, IS_SHORT_TITLE, IS_TITLE
from wikisense.store.pages import DISAMBIGUATION
from wikisense.store.types import (
    CERTAIN,
    COMMON,
    Gazetteer,
    PageTypes,
    TypedNames,
    WordCounts,
    is_held_out,
)
from wikisense.text.phrases import PhraseNumbering
from wikisense.text.qualifiers import without_qualifiers
from wikisense.text.sentences import sentence_spans
from wikisense.text.tokens import tokenise
from wikisense.wikitext.scanned import LinkKind

_TITLE_WORTH, _PIPED = 2, 0.05
_RULE_TITLES = 2
_OPENING_BYTES, _LONGEST_WORD = 1500, 20
_FAIRLY_SURE = 0.6 * CERTAIN


def typed_names(phrases: range, store: Store, types: PageTypes, rules: Rules) -> TypedNames:
    """Each capitalised use of a phrase votes for its page's type, as far as that is sure."""
    spellings = store.phrases.names.between(phrases.start, phrases.stop)
    is_capital = spellings.values > 0
    names, askers = spellings.ids[is_capital], spellings.entry_rows()[is_capital]
    entries = store.names.pages.take(names)
    flags = entries.values * ~is_held_out(store, entries.ids)
    is_title = flags & (IS_TITLE | IS_REDIRECT | IS_SHORT_TITLE) > 0
    is_article = (entries.ids < store.pages.article_count) & (flags & IS_TITLE > 0)
    worth = np.maximum((entries.values >> COUNT_SHIFT) + _TITLE_WORTH * is_article, is_title * 0.5)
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
    # A table that links "France" to its football team says little about the word.
    weights = worth * np.where(is_title | is_person | is_derived | (is_akin & ~is_part), 1, _PIPED)
    # Nor does a page whose type is a guess.
    weights *= np.maximum(sureness, 0.3) ** 4
    # A disambiguation page whose entries have no one type says as little.
    is_mixed = store.pages.articles.flags.take(entries.ids, mode="clip") & DISAMBIGUATION > 0
    is_mixed &= (entries.ids < store.pages.article_count) & (codes == COMMON)
    weights[is_mixed & ~is_demonym[owners]] *= _PIPED**2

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


def foreign_gazetteer(titles: Strings, codes: U8, count: int, alphabet: I32) -> Gazetteer:
    words = words_of(without_qualifiers(titles), alphabet)
    table = PhraseNumbering(words.size)
    phrases = table.add(words.hashed)
    votes = np.zeros((table.size + 1, count), np.float32)
    np.add.at(votes, (phrases, codes), _TITLE_WORTH)
    uses = votes[:-1].sum(axis=1)
    return Gazetteer(table.slots, _summed_up(votes[:-1], uses, uses))


def _summed_up(votes: F32, weights: Array, uses: Array) -> TypedNames:
    purities = CERTAIN * votes.max(axis=1) / np.maximum(weights, 1e-3)
    supports = np.minimum(np.ceil(uses), CERTAIN)
    return TypedNames(*(c.astype(np.uint8) for c in (votes.argmax(axis=1), purities, supports)))


class WordUses(NamedTuple):
    """Uses of words, each to be counted in one column of one of the tables of `WordCounts`."""

    table: str
    words: Strings
    columns: Array


def title_words(pages: range, store: Store, types: PageTypes) -> list[WordUses]:
    """The capitalised words of the titles whose type is fairly sure, by type and by position."""
    titles = without_qualifiers(store.pages.titles.strings.between(pages.start, pages.stop))
    words = words_of(titles, store.alphabet)
    owners = rows_of(words.bounds) + pages.start
    chosen = (words.shapes != SMALL) & (types.confidences[owners] > _FAIRLY_SURE)
    is_last = np.append(words.firsts[1:], True)[: words.size]
    at_edge = chosen & (words.firsts != is_last)
    return [
        WordUses("in_titles", words.folded.take(chosen), types.codes[owners[chosen]]),
        WordUses("title_edges", words.folded.take(at_edge), is_last[at_edge]),
    ]


def rule_words(rules: Rules, alphabet: I32) -> list[WordUses]:
    """Words that the rules know as marks of a type, as if a few titles had each."""
    marks = [
        (phrase, code)
        for code, lists in enumerate(rules.labels.values())
        for phrase in (*lists["title_starts"], *lists["title_endings"]) * _RULE_TITLES
    ]
    words = words_of(Strings.from_texts(phrase for phrase, _ in marks), alphabet)
    codes = np.array([code for _, code in marks], np.uint8)[rows_of(words.bounds)]
    return [WordUses("in_titles", words.folded.take(words.capitals), codes[words.capitals])]


def text_words(articles: range, store: Store, types: PageTypes, most_bytes: int) -> list[WordUses]:
    """The case of the words at the start of each article, and the word before each link."""
    words = opening_words(store, articles, most_bytes)[1]
    chosen = (words.shapes == SMALL) | (words.capitals & (words.shapes != INITIAL) & ~words.firsts)
    cases = WordUses("cases", words.folded.take(chosen), words.capitals[chosen])

    links, bodies = (
        store.links.spans.between(articles.start, articles.stop),
        store.pages.bodies(articles),
    )
    is_used = (links.kinds == LinkKind.CONTENT) & store.counted[articles.start + links.sources()]
    links = links.where(is_used & (types.confidences[links.pages] > _FAIRLY_SURE))
    ends = bodies.starts[links.sources()] + links.starts
    left = words_in(
        bodies.data, ends - np.minimum(links.starts, _LONGEST_WORD), ends, store.alphabet
    )
    touches = (np.diff(left.bounds) > 0) & (left.nth(left.after, -1) == PLAIN)
    before = left.folded.take(left.bounds[1:][touches] - 1)
    return [cases, WordUses("before_links", before, types.codes[links.pages[touches]])]


def opening_words(
    store: Store, articles: range, most_bytes: int
) -> tuple[Strings, ShapedWords, Array]:
    """The start of each article that counts, its words by sentence, and those sentences' spans."""
    bodies = store.pages.bodies(articles)
    lengths = np.minimum(bodies.text_lengths, most_bytes)
    ends = bodies.starts + lengths * store.counted[articles.start : articles.stop]
    for _ in range(3):  # Back to the start of a character.
        ends -= (bodies.data.take(ends, mode="clip") & 0xC0 == 0x80) & (ends > bodies.starts)
    texts = as_lines(Strings.from_spans(bodies.data, bodies.starts, ends))
    spans = sentence_spans(texts.data, store.site.lang)
    return texts, words_in(texts.data, *spans, store.alphabet), np.array(spans)


def opening_bytes(shards: list[range], total: int) -> int:
    """How much of each article to read, for about this much text in all."""
    return max(_OPENING_BYTES, total // sum(map(len, shards)))


def count_words(batches: Iterable[list[WordUses]], codes: int) -> tuple[StringTable, WordCounts]:
    """The table of all the words, and their counts."""
    numbering = Numbering()
    widths = {"in_titles": codes, "cases": 2, "title_edges": 2, "before_links": codes}
    cells: dict[str, list[Array]] = {table: [] for table in widths}
    for table, words, columns in chain.from_iterable(batches):
        cells[table].append(numbering.add(words) * np.int32(widths[table]) + columns)

    def matrix(table: str) -> U16:
        counts = np.bincount(np.concatenate(cells[table]), None, numbering.size * widths[table])
        rows = counts.reshape(-1, widths[table])
        # The commonest words' counts are scaled down, so that they keep their shares.
        scaled: U16 = (rows * 0xFFFF // np.maximum(rows.max(axis=1), 0xFFFF)[:, None]).astype(
            np.uint16
        )
        return scaled

    return numbering.table, WordCounts(**{table: matrix(table) for table in widths})
