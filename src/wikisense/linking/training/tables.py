"""The tables that the linker reads: its keys, and what each page's text and links say."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, I32, I64, Array, offsets_of, split_evenly
from wikisense._core.csr import Csr
from wikisense.building import external_sort
from wikisense.building.external_sort import Run
from wikisense.building.workspace import Workspace
from wikisense.linking.features.collocations import packed
from wikisense.linking.features.titles import are_worth_storing
from wikisense.linking.mentions.words import tokenised
from wikisense.linking.stored import (
    VECTOR_SCALE,
    IdLists,
    LinkerTables,
    LinkerTerms,
    UsageTables,
    are_people,
    narrowed,
)
from wikisense.linking.training import usage
from wikisense.linking.training.articles import LinkedTexts, sampled_collocations, sampling_rates
from wikisense.linking.training.keys import NAME_BYTES, heaviest, write_keys
from wikisense.linking.training.redirects import likely_redirects
from wikisense.store.generation import Store
from wikisense.store.parts import PartWriter
from wikisense.store.taxonomy import Taxonomy
from wikisense.text.terms import counted

# A stop word is in more than this share of the articles, where there are enough to tell.
_STOP_SHARE, _STOP_ARTICLES = 0.35, 20
# Bounds on the tables of a large wiki: terms in all vectors, and links whose collocations count.
_VECTOR_ENTRIES, _VECTOR_SIZES = 400_000_000, (48, 80)
_SAMPLED_LINKS, _SAMPLINGS = 24_000_000, (24.0, 12.0, 6.0, 3.0, 1.5, 1.0, 0.7, 0.5)
_MOST_TIES, _FIRST_PARAGRAPH_BYTES = 64, 2000
_LINKS_AT_ONCE = 1 << 20
_ANCESTOR_LEVELS, _MOST_TOPICS, _FEWEST_MEMBERS = 2, 10, 3


class _Described(NamedTuple):
    vectors: Csr
    ties: Csr
    topics: Csr
    collocations: Run


def write_tables(work: Workspace, part: PartWriter) -> LinkerTables:
    store = work.store
    write_keys(work, part)
    terms = _term_weights(store)
    part.write("terms", terms)
    ranges = split_evenly(store.pages.titles.offsets, NAME_BYTES)
    name_words = np.zeros(len(terms.idfs), np.int64)
    for title_terms, of_people in work.map("titles", _title_terms, ranges, store):
        part.append_runs("title_terms", title_terms)
        name_words += np.bincount(of_people, minlength=len(name_words))
    in_links = store.links.incoming.lengths
    fitting = (
        s for s in _SAMPLINGS if (in_links * sampling_rates(in_links, s)).sum() <= _SAMPLED_LINKS
    )
    sampling = part.facts["collocation_sampling"] = next(fitting, _SAMPLINGS[-1])

    shards = work.article_ranges()
    runs = []
    for number, described in enumerate(
        work.map("contexts", _describe, shards, store, terms, sampling)
    ):
        for name in ("vectors", "ties", "topics"):
            part.append_runs(name, getattr(described, name))
        runs.append(work.checkpoint(f"collocations-{number}", Run).save(described.collocations))
    count = are_people(store, np.arange(store.pages.count)).sum(keepdims=True).astype(np.int32)
    people = narrowed(name_words, np.uint16), count
    redirects, regions = likely_redirects(work), usage.regions(store)
    part.write("usage", UsageTables(redirects, regions, *people, *usage.word_classes(store)))
    for rows in external_sort.merged(work, "collocations", runs, range(store.pages.count)):
        part.append_runs("collocations", packed(rows))
    return LinkerTables.read(part.written, sampling)


def _title_terms(pages: range, store: Store) -> tuple[IdLists, I32]:
    """Those of each title that is worth its room; and those of every person's title, in a row."""
    titles = store.pages.titles.strings.between(pages.start, pages.stop)
    doc = tokenised(titles, store.terms.vocabulary, plain=False)
    terms, numbers = counted(doc.terms, doc.bounds), np.arange(pages.start, pages.stop)
    in_links = np.diff(store.links.incoming.offsets[pages.start : pages.stop + 1])
    is_kept = are_worth_storing(store, numbers, titles, in_links)
    kept = IdLists(offsets_of(terms.lengths * is_kept), terms.ids[is_kept.repeat(terms.lengths)])
    return kept, terms.ids[are_people(store, numbers).repeat(terms.lengths)]


def _term_weights(store: Store) -> LinkerTerms:
    terms, articles = store.terms, int(store.counted.sum())
    counts = np.bincount(terms.vocabulary.word_terms, terms.word_counts, terms.postings.size)
    spread = np.maximum(terms.postings.frequencies, 1)
    is_stop_word = spread > max(_STOP_SHARE * articles, _STOP_ARTICLES)
    idfs = np.where(is_stop_word, 0, np.log((articles + 1) / spread))
    return LinkerTerms(
        ((counts + 1) / (counts.sum() + 1)).astype(np.float32), idfs.astype(np.float32)
    )


def _describe(articles: range, store: Store, terms: LinkerTerms, sampling: float) -> _Described:
    linked = LinkedTexts.of(store, articles)
    is_counted = store.counted[articles.start : articles.stop]
    doc = tokenised(linked.texts, store.terms.vocabulary, plain=False)
    _, pages, collocations = sampled_collocations(store, terms, sampling, linked, doc)
    ones = np.ones(len(collocations.ids), np.uint16)
    size = int(np.clip(_VECTOR_ENTRIES // store.pages.article_count, *_VECTOR_SIZES))
    return _Described(
        _vectors(counted(doc.terms, doc.bounds), terms.idfs, is_counted, size),
        _ties(store, articles, linked),
        _topics(store, articles),
        Run.of(np.repeat(pages, collocations.lengths), collocations.ids, ones),
    )


def _vectors(counts: Csr, idfs: F32, is_counted: Array, size: int) -> Csr:
    """The heaviest terms of tf-idf vectors of length 1."""
    rows = counts.entry_rows()
    weights = counts.values * idfs[counts.ids] * is_counted[rows]
    weights /= np.sqrt(np.bincount(rows, weights**2) + 1e-12)[rows]
    vectors = counts._replace(values=narrowed(VECTOR_SCALE * weights, np.uint8))
    return heaviest(vectors, weights, size, least=0.5 / VECTOR_SCALE)


def _ties(store: Store, articles: range, linked: LinkedTexts) -> Csr:
    """Cucerzan's contexts: the pages that the first paragraph links, and those that link back."""
    texts, data = linked.link_texts(), linked.texts.data
    bases = linked.texts.offsets[texts]
    breaks = np.append(np.flatnonzero(data == ord("\n")), len(data))
    ends = np.minimum(breaks[np.searchsorted(breaks, bases)], bases + _FIRST_PARAGRAPH_BYTES)
    early = (linked.links.starts < ends) & store.counted[linked.articles[texts]]
    codes = texts[early] << 32 | linked.links.pages[early]
    codes = np.unique(np.concatenate([codes, *_mutual_links(store, articles)]))
    ties = Csr.summed(codes >> 32, codes & 0xFFFFFFFF, np.ones(len(codes), np.uint8), len(articles))
    offsets = store.links.incoming.offsets
    return heaviest(ties, offsets[ties.ids + 1] - offsets[ties.ids], _MOST_TIES)


def _mutual_links(store: Store, articles: range) -> Iterator[I64]:
    """A few hubs can have a tenth of the wiki's links, so not all are read at once."""
    graphs = store.links.outgoing, store.links.incoming
    outgoing, incoming = (graph.between(articles.start, articles.stop) for graph in graphs)
    for some in split_evenly(incoming.offsets, _LINKS_AT_ONCE):
        out, back = (_codes(rows.between(some.start, some.stop)) for rows in (outgoing, incoming))
        yield np.intersect1d(out, back, assume_unique=True) + (some.start << 32)


def _codes(rows: Csr) -> I64:
    return rows.entry_rows().astype(np.int64) << 32 | rows.ids


def _topics(store: Store, articles: range) -> Csr:
    """Of each article's categories and their ancestors, the largest, which have most examples."""
    graph = store.categories
    codes = np.unique(np.concatenate(list(_ancestors(store, articles))))
    owners, categories = codes >> 32, codes & 0xFFFFFFFF
    members, children = graph.members.offsets, graph.children.offsets
    sizes = members[categories + 1] - members[categories]
    sizes += children[categories + 1] - children[categories]
    kept = (sizes >= _FEWEST_MEMBERS) & store.counted[owners + articles.start]
    ones = np.ones(kept.sum(), np.uint8)
    topics = Csr.summed(owners[kept], categories[kept], ones, len(articles))
    return heaviest(topics, sizes[kept], _MOST_TOPICS)


def _ancestors(store: Store, articles: range) -> Iterator[I64]:
    """Level by level, in the cleaned graph if the wiki has one."""
    parents, is_topic = store.categories.parents, ~store.categories.hidden
    if store.has("taxonomy"):
        taxonomy = Taxonomy.of(store.part("taxonomy"))
        parents, is_topic = taxonomy.parents, taxonomy.depths > 0
    codes = _codes(store.categories.of_articles.between(articles.start, articles.stop))
    for _ in range(_ANCESTOR_LEVELS + 1):
        codes = codes[is_topic[codes & 0xFFFFFFFF]]
        yield codes
        above = parents.take(codes & 0xFFFFFFFF)
        codes = np.unique(np.repeat(codes >> 32, above.lengths) << 32 | above.ids)
