"""Counts how the wiki uses each word: in titles, in text, and before links."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64, U16, Array, Bools, rows_of
from wikisense._core.strings import Numbering, Strings
from wikisense.ner.layout import sampled_shards, title_shards
from wikisense.ner.rules import Rules, stored_rules
from wikisense.ner.tagger.word_table import WordCounts, WordTable, word_table
from wikisense.ner.words import INITIAL, PLAIN, SMALL, ShapedWords, as_lines, words_in, words_of
from wikisense.store.generation import Store
from wikisense.store.types import CERTAIN, PageTypes, first_types, without_held_out
from wikisense.text.qualifiers import without_qualifiers
from wikisense.text.sentences import sentence_spans
from wikisense.wikitext.scanned import LinkKind

_SAMPLE_BYTES, _TEXT_BYTES = 256 << 20, 32 << 20
_RULE_TITLES = 2
_OPENING_BYTES, _LONGEST_WORD = 1500, 20
_FAIRLY_SURE = 0.6 * CERTAIN
# A word is a personal title if this many links follow it, and this share of them are to people.
_FEWEST_BEARERS, _BEARER_SHARE = 3, 0.7
_PROPER_SHARE, _PROPER_IN_WORKS = 0.85, 0.98
_LONGEST_INITIALS, _FEWEST_USES_OF_INITIALS = 3, 20
# A word that the wiki uses this often, but in no title or opening, is a common word.
_FEWEST_OTHER_USES = 10
# A verb such as "said" often follows a name, and a noun seldom does.
_USUAL_AFTER_CAPITAL, _AFTER_CAPITAL_GRADES = 0.05, (0.02, 0.06, 0.12, 0.25)


class CountedWords(NamedTuple):
    """Every word that was met, with a row of counts for each."""

    words: Strings
    hashes: I64
    counts: WordCounts

    @property
    def table(self) -> WordTable:
        return word_table(self.hashes, self.counts)


class _WordUses(NamedTuple):
    """Uses of words, each to be counted in one column of one of the tables of `WordCounts`."""

    table: str
    words: Strings
    hashes: I64
    columns: Array

    @classmethod
    def of(cls, table: str, words: ShapedWords, chosen: Array, columns: Array) -> "_WordUses":
        """`chosen` picks words, and `columns` has a value for each that it picks."""
        return cls(table, words.folded.take(chosen), words.hashes[chosen], columns)


def count_words(store: Store, run: Callable[..., Iterator[Any]]) -> CountedWords:
    """Read all titles and a sample of the text. `run(function, shards, *shared)` is a `map`."""
    rules = stored_rules(store)
    types = without_held_out(store, first_types(store))
    articles = sampled_shards(store, _SAMPLE_BYTES)
    uses = chain(
        run(_title_words, title_shards(store), store, types),
        [_rule_words(rules, store.alphabet)],
        run(_text_words, articles, store, types, opening_bytes(articles, _TEXT_BYTES)),
    )
    return _tallied(chain.from_iterable(uses), _frequent_words(store), rules)


def _title_words(pages: range, store: Store, types: PageTypes) -> list[_WordUses]:
    """The capitalised words of the titles whose type is fairly sure, by type and by position."""
    titles = without_qualifiers(store.pages.titles.strings.between(pages.start, pages.stop))
    words = words_of(titles, store.alphabet)
    owners = rows_of(words.bounds) + pages.start
    chosen = (words.shapes != SMALL) & (types.confidences[owners] > _FAIRLY_SURE)
    is_last = np.append(words.firsts[1:], True)[: words.size]
    at_edge = chosen & (words.firsts != is_last)
    return [
        _WordUses.of("in_titles", words, chosen, types.codes[owners[chosen]]),
        _WordUses.of("title_edges", words, at_edge, is_last[at_edge]),
    ]


def _frequent_words(store: Store) -> _WordUses:
    """One use in lower case for each word that is not rare in the whole text."""
    vocabulary = store.terms.vocabulary
    frequent = vocabulary.words.strings.take(vocabulary.word_counts >= _FEWEST_OTHER_USES)
    words = words_of(frequent, store.alphabet)
    chosen = np.flatnonzero(words.shapes == SMALL)
    return _WordUses.of("cases", words, chosen, np.zeros(len(chosen), np.int32))


def _rule_words(rules: Rules, alphabet: I32) -> list[_WordUses]:
    """Words that the rules know as marks of a type, as if a few titles had each."""
    marks = [
        (phrase, code)
        for code, lists in enumerate(rules.labels.values())
        for phrase in (*lists["title_starts"], *lists["title_endings"]) * _RULE_TITLES
    ]
    words = words_of(Strings.from_texts(phrase for phrase, _ in marks), alphabet)
    codes = np.array([code for _, code in marks], np.uint8)[rows_of(words.bounds)]
    return [_WordUses.of("in_titles", words, words.capitals, codes[words.capitals])]


def _text_words(
    articles: range, store: Store, types: PageTypes, most_bytes: int
) -> list[_WordUses]:
    """The case of the words at the start of each article, and the word before each link."""
    words = opening_words(store, articles, most_bytes)[1]
    chosen = (words.shapes == SMALL) | (words.capitals & (words.shapes != INITIAL) & ~words.firsts)
    follows = np.roll(words.capitals & ~words.firsts, 1) & (words.before == PLAIN) & ~words.firsts
    cases = _WordUses.of("cases", words, chosen, np.where(words.capitals, 1, 2 * follows)[chosen])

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
    lasts, codes = left.bounds[1:][touches] - 1, types.codes[links.pages[touches]]
    return [cases, _WordUses.of("before_links", left, lasts, codes)]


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


def _tallied(uses: Iterable[_WordUses], spare: _WordUses, rules: Rules) -> CountedWords:
    """The `spare` uses count only for words that have no others."""
    numbering, codes = Numbering(), len(rules.labels)
    # The third case is lower case just after a capitalised word.
    widths = {"in_titles": codes, "cases": 3, "title_edges": 2, "before_links": codes}
    cells: dict[str, list[Array]] = {table: [] for table in widths}
    hashes = []
    for each in chain(uses, [spare]):
        table, words, own_hashes, columns = each
        known, numbers = numbering.size, numbering.add(words)
        hashes.append(np.empty(numbering.size - known, np.int64))
        hashes[-1][numbers[numbers >= known] - known] = own_hashes[numbers >= known]
        own_cells = numbers * np.int32(widths[table]) + columns
        cells[table].append(own_cells[numbers >= known] if each is spare else own_cells)

    tables: dict[str, Array] = {
        table: np.bincount(np.concatenate(cells[table]), None, numbering.size * n).reshape(-1, n)
        for table, n in widths.items()
    }
    small, capital, follows = tables["cases"].T
    tables["cases"] = np.column_stack([small + follows, capital])
    shares = (follows + _USUAL_AFTER_CAPITAL) / (small + follows + 1)
    grades = (1 + np.digitize(shares, _AFTER_CAPITAL_GRADES)) * (small + follows >= 3)
    tables = {table: _scaled(rows) for table, rows in tables.items()}
    lengths = numbering.table.strings.lengths
    is_title = _are_personal_titles(tables, rules.code("PER"))
    counts = WordCounts(
        **tables,
        after_capitals=grades.astype(np.uint8),
        is_personal_title=is_title,
        is_proper=_are_proper(tables, lengths, rules.code("MISC")),
    )
    return CountedWords(numbering.table.strings, np.concatenate(hashes), counts)


def _scaled(counts: Array) -> U16:
    """The commonest words' counts are scaled down, so that they keep their shares."""
    common = np.flatnonzero(counts.max(axis=1, initial=0) > 0xFFFF)
    counts[common] = counts[common] * 0xFFFF // counts[common].max(axis=1, keepdims=True, initial=1)
    return counts.astype(np.uint16)


def _are_proper(tables: dict[str, U16], lengths: I64, misc: int) -> Bools:
    """Whether each word nearly always has a capital, and not just in the titles of works."""
    small, capital = tables["cases"].T.astype(np.float32)
    least = np.where(tables["in_titles"].argmax(axis=1) == misc, _PROPER_IN_WORKS, _PROPER_SHARE)
    are: Bools = capital >= least * (small + capital + 0.01)
    # A few letters may abbreviate anything.
    are &= (lengths > _LONGEST_INITIALS) | (capital >= _FEWEST_USES_OF_INITIALS)
    return are


def _are_personal_titles(tables: dict[str, U16], person: int) -> Bools:
    """Whether the wiki puts each word before people's names, as it does "Judge" and "coach"."""
    links, cases = tables["before_links"], tables["cases"]
    bearers = links[:, person] * (person != ABSENT)
    # A name may stand before a link too, but it is never in lower case, and is in many titles.
    is_word = (cases[:, 0] > 0.1 * cases[:, 1]) | (tables["in_titles"].sum(axis=1) < 2.0 * bearers)
    are: Bools = (bearers >= _FEWEST_BEARERS) & (bearers >= _BEARER_SHARE * links.sum(axis=1))
    are &= is_word & cases.any(axis=1)
    return are
