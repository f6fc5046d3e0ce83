"""Counts the words of each article, stems each distinct word once, and inverts the counts."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64, Array
from wikisense._core.csr import Csr
from wikisense._core.postings import LARGEST_COUNT
from wikisense._core.strings import Strings
from wikisense.building import external_sort
from wikisense.building.checkpoints import Saved
from wikisense.building.external_sort import Run
from wikisense.building.workspace import Workspace
from wikisense.store.generation import Store
from wikisense.store.parts import PartWriter
from wikisense.store.terms import Terms, write_postings
from wikisense.text.growing import GrowingVocabulary
from wikisense.text.stems import stemmer_for, stemmer_version
from wikisense.text.terms import Vocabulary, Words, counted
from wikisense.text.tokens import Tokens
from wikisense.text.wiki_tokens import wiki_tokens
from wikisense.wikitext.rules import language_facts

_MOST_USES = np.iinfo(np.int32).max


class _WordCounts(NamedTuple):
    first_article: int
    words: Strings
    totals: I64  # for each word
    articles: Csr  # (word, count)
    lengths: I32  # of each article


class _CountingVocabulary(GrowingVocabulary):
    def __init__(self, stemmer: str | None) -> None:
        super().__init__(stemmer)
        self._word_counts = np.zeros(0, np.int64)

    def count(self, words: Strings, counts: I64) -> None:
        """Count these distinct words in."""
        numbers = self.add(words)
        if self.words.size > len(self._word_counts):
            room = (0, 2 * self.words.size - len(self._word_counts))
            self._word_counts = np.pad(self._word_counts, room)
        self._word_counts[numbers] += counts

    def write(self, part: PartWriter) -> None:
        part.facts.update(stemmer=self.stemmer, stemmer_version=stemmer_version(self.stemmer))
        part.write("words", self.words.table)
        part.write("terms", self.terms.table)
        part.append("word_terms", self.word_terms)
        part.append(
            "word_counts",
            np.minimum(self._word_counts[: self.words.size], _MOST_USES).astype(np.int32),
        )


def run(work: Workspace) -> None:
    lang = work.sources.site.lang
    growing = _CountingVocabulary(stemmer_for(lang, lemmas=work.settings.config.lemmas))
    with work.part() as part:
        shards = []
        for saved in work.map_saved("counting", _count_words, work.article_ranges(), work.store):
            counts = saved.load()
            part.append("article_lengths", counts.lengths)
            growing.count(counts.words, counts.totals)
            shards.append(saved)
        part.facts.update(compound_joints=language_facts(lang).get("compound_joints"))
        growing.write(part)
        work.summary.update(words=growing.words.size, terms=growing.terms.size)
        del growing
        vocabulary = Terms(part.finished(), work.store.alphabet).vocabulary
        runs = list(work.map_saved("sorting", _invert, shards, vocabulary))
        terms = range(work.summary["terms"])
        write_postings(part, external_sort.merged(work, "postings", runs, terms))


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
    return wiki_tokens(data, starts.ravel(), ends.ravel(), store.alphabet)


def _invert(saved: Saved[_WordCounts], vocabulary: Vocabulary) -> Run:
    counts = saved.load()
    rows, table = counts.articles, vocabulary.term_table(counts.words)
    entries = table[rows.ids].ravel(), rows.entry_rows() + counts.first_article, rows.values
    if table.shape[1] > 1:
        places = np.flatnonzero(entries[0] != ABSENT)
        words = places // table.shape[1]
        entries = entries[0][places], entries[1][words], entries[2][words]
    run = Run.of(*entries)
    capped: Array = np.minimum(run.rows.values, LARGEST_COUNT).astype(np.uint16)
    return run._replace(rows=run.rows._replace(values=capped))
