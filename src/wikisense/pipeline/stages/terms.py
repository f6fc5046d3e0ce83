"""Counts the words of each article, stems each distinct word once, and inverts the counts."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wikisense.arrays import I32, I64, Array
from wikisense.pipeline import grouping
from wikisense.pipeline.checkpoints import Saved
from wikisense.pipeline.grouping import Run
from wikisense.pipeline.workspace import Workspace
from wikisense.rows import Rows
from wikisense.store.generation import Store
from wikisense.store.parts import PartWriter
from wikisense.strings import Numbering, Strings
from wikisense.text.stems import stemmer_for, stemmer_version, stems
from wikisense.text.terms import Words, counted
from wikisense.text.tokens import Tokens, tokenise_spans

_LARGEST_COUNT = np.iinfo(np.uint16).max


class _WordCounts(NamedTuple):
    first_article: int
    words: Strings
    totals: I64  # for each word
    articles: Rows  # (word, count)
    lengths: I32  # of each article


class _GrowingVocabulary:
    def __init__(self, stemmer: str | None) -> None:
        self.stemmer = stemmer
        self.words, self.terms = Numbering(), Numbering()
        self._word_terms, self._word_counts = np.zeros(0, np.int32), np.zeros(0, np.int64)

    def add(self, words: Strings, counts: I64) -> I32:
        """The term of each of these distinct words."""
        known = self.words.size
        numbers = self.words.add(words)
        if self.words.size > len(self._word_terms):
            room = (0, 2 * self.words.size - len(self._word_terms))
            self._word_terms = np.pad(self._word_terms, room)
            self._word_counts = np.pad(self._word_counts, room)
        new = self.words.table.strings.between(known, self.words.size)
        self._word_terms[known : self.words.size] = self.terms.add(stems(new, self.stemmer))
        self._word_counts[numbers] += counts
        return self._word_terms[numbers]

    def write(self, part: PartWriter) -> None:
        part.facts.update(stemmer=self.stemmer, stemmer_version=stemmer_version())
        part.write("words", self.words.table)
        part.write("terms", self.terms.table)
        part.append("word_terms", self._word_terms[: self.words.size])
        part.append("word_counts", self._word_counts[: self.words.size])


def run(work: Workspace) -> None:
    vocabulary = _GrowingVocabulary(stemmer_for(work.sources.site.lang))
    with work.part() as part:
        runs = list(work.map_saved("sorting", _invert, _with_terms(work, vocabulary, part)))
        vocabulary.write(part)
        grouping.write_merged(work, part, "postings", runs, range(vocabulary.terms.size))
    work.summary.update(words=vocabulary.words.size, terms=vocabulary.terms.size)


def _with_terms(
    work: Workspace, vocabulary: _GrowingVocabulary, part: PartWriter
) -> Iterator[tuple[Saved[_WordCounts], I32]]:
    for saved in work.map_saved("counting", _count_words, work.article_ranges(), work.store):
        counts = saved.load()
        part.append("article_lengths", counts.lengths)
        yield saved, vocabulary.add(counts.words, counts.totals)


def _count_words(articles: range, store: Store) -> _WordCounts:
    words = Words.of(_titles_and_texts(articles, store))
    numbers, distinct = words.numbered()
    bounds = words.bounds[::2].copy()
    rows = counted(numbers, bounds)
    totals = np.bincount(rows.ids, rows.values, distinct.size).astype(np.int64)
    lengths = np.diff(bounds).astype(np.int32)
    return _WordCounts(articles.start, distinct, totals, rows, lengths)


def _titles_and_texts(articles: range, store: Store) -> Tokens:
    titles = Strings.joined([store.pages.titles.strings.between(articles.start, articles.stop)])
    bodies = store.pages.bodies(articles)
    starts = np.column_stack([titles.offsets[:-1], len(titles.data) + bodies.starts])
    lengths = np.column_stack([titles.lengths, bodies.text_lengths])
    ends = starts + lengths * store.counted[articles.start : articles.stop, None]
    data = np.concatenate([titles.data, bodies.data])
    return tokenise_spans(data, starts.ravel(), ends.ravel(), store.alphabet)


def _invert(shard: tuple[Saved[_WordCounts], I32]) -> Run:
    counts, terms = shard[0].load(), shard[1]
    rows = counts.articles
    run = Run.of(terms[rows.ids], rows.entry_rows() + counts.first_article, rows.values)
    capped: Array = np.minimum(run.rows.values, _LARGEST_COUNT).astype(np.uint16)
    return run._replace(rows=run.rows._replace(values=capped))
