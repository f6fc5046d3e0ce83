"""Finds every name in every article, to learn how often each is used and how often linked."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I32, I64, Out, split_evenly
from wikisense._core.jit.kernel import kernel
from wikisense._core.strings import ABSENT
from wikisense.building import external_sort
from wikisense.building.checkpoints import Saved
from wikisense.building.external_sort import Entries
from wikisense.building.workspace import Workspace
from wikisense.store.generation import Store
from wikisense.store.names import HashedNames
from wikisense.text.alphabet import CAPITAL
from wikisense.text.phrases import HashedTexts, PhraseNumbering, find_phrases, whole_phrases
from wikisense.text.terms import counted
from wikisense.text.wiki_tokens import wiki_tokens
from wikisense.wikitext.scanned import LinkKind


class _Uses(NamedTuple):
    """A key for each article and phrase: twice the phrase's number, plus one if capitalised."""

    used: I32
    linked: I32


def run(work: Workspace) -> None:
    store = work.store
    ranges = split_evenly(store.names.table.offsets, 2 << 20)
    shards = list(work.map_saved("hashing", _hash_names, ranges, store))
    table = PhraseNumbering.fitting(lambda: (saved.load().texts for saved in shards))
    with work.part() as part:
        entries = external_sort.batched(_entries(table, ranges, shards))
        runs = list(work.map_saved("sorting", external_sort.run_of, entries))
        part.append("slots", table.slots)
        external_sort.write_merged(work, part, "names", runs, range(table.size))

        used, linked = np.zeros((2, 2 * table.size), np.int32)
        for uses in work.map_saved("counting", _uses, work.article_ranges(), store, table.slots):
            _tally(uses.load(), used, linked)
        # A link may end within a word, and is then no use of the phrase that a search would find.
        part.append("used_in", np.maximum(used, linked).reshape(-1, 2))
        part.append("linked_in", linked.reshape(-1, 2))
    work.summary.update(phrases=table.size)


def _entries(
    table: PhraseNumbering, ranges: list[range], shards: list[Saved[HashedNames]]
) -> Iterator[Entries]:
    """Numbers the phrases, and gives (phrase, name, capitalised) for the names that have one."""
    for numbers, saved in zip(ranges, shards, strict=True):
        names = saved.load()
        phrases = table.add(names.texts)
        places = np.flatnonzero(phrases != ABSENT)
        yield phrases[places], places + numbers.start, names.capitalised[places]


def _hash_names(names: range, store: Store) -> HashedNames:
    return HashedNames.of(
        store.names.table.strings.between(names.start, names.stop), store.alphabet
    )


def _uses(articles: range, store: Store, slots: I64) -> _Uses:
    bodies = store.pages.bodies(articles)
    is_counted = store.counted[articles.start : articles.stop]
    ends = bodies.starts + bodies.text_lengths * is_counted
    tokens = wiki_tokens(bodies.data, bodies.starts, ends, store.alphabet)
    matches = find_phrases(slots, HashedTexts.of(tokens))
    used = 2 * matches.phrases + (tokens.flags[matches.firsts] & CAPITAL > 0)

    links = store.links.spans.between(articles.start, articles.stop)
    links = links.where((links.kinds == LinkKind.CONTENT) & is_counted[links.sources()])
    anchors = HashedNames.of(links.anchors(bodies), store.alphabet)
    phrases = whole_phrases(slots, anchors.texts)
    linked = np.where(phrases == ABSENT, phrases, 2 * phrases + anchors.capitalised)
    return _Uses(counted(used, matches.bounds).ids, counted(linked, links.offsets).ids)


@kernel
def _tally(uses: _Uses, used: Out[I32], linked: Out[I32]) -> None:
    for key in uses.used:
        used[key] += 1
    for key in uses.linked:
        linked[key] += 1
