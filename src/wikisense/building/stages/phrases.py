"""Finds every name in every article, to learn how often each is used and how often linked."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I32, I64, Bools, Out, offsets_of, split_evenly
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import kernel
from wikisense._core.strings import ABSENT, Strings
from wikisense.building import external_sort
from wikisense.building.workspace import Workspace
from wikisense.store.generation import Store
from wikisense.text.alphabet import CAPITAL
from wikisense.text.phrases import HashedTexts, PhraseNumbering, find_phrases, whole_phrases
from wikisense.text.terms import counted
from wikisense.text.wiki_tokens import wiki_tokens
from wikisense.wikitext.scanned import LinkKind


class _HashedNames(NamedTuple):
    texts: HashedTexts
    capitalised: Bools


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
        for saved in shards:
            work.check_running()
            names = saved.load()
            part.append_runs("of_names", _as_rows(table.add(names.texts), names.capitalised))
        part.append("slots", table.slots)
        external_sort.write_transposed(work, part, "names", "of_names", table.size)

        used, linked = np.zeros((2, 2 * table.size), np.int32)
        for uses in work.map_saved("counting", _uses, work.article_ranges(), store, table.slots):
            _tally(uses.load(), used, linked)
        # A link may end within a word, and is then no use of the phrase that a search would find.
        part.append("used_in", np.maximum(used, linked).reshape(-1, 2))
        part.append("linked_in", linked.reshape(-1, 2))
    work.summary.update(phrases=table.size)


def _as_rows(phrases: I32, capitalised: Bools) -> Csr:
    has_phrase = phrases != ABSENT
    return Csr(offsets_of(has_phrase), phrases[has_phrase], capitalised[has_phrase])


def _hash_names(names: range, store: Store) -> _HashedNames:
    return _hashed(store.names.table.strings.between(names.start, names.stop), store)


def _hashed(names: Strings, store: Store) -> _HashedNames:
    tokens = wiki_tokens(names.data, names.offsets[:-1], names.offsets[1:], store.alphabet)
    first_flags = np.append(tokens.flags, np.uint8(0))[tokens.bounds[:-1]]
    return _HashedNames(HashedTexts.of(tokens), first_flags & CAPITAL > 0)


def _uses(articles: range, store: Store, slots: I64) -> _Uses:
    bodies = store.pages.bodies(articles)
    is_counted = store.counted[articles.start : articles.stop]
    ends = bodies.starts + bodies.text_lengths * is_counted
    tokens = wiki_tokens(bodies.data, bodies.starts, ends, store.alphabet)
    matches = find_phrases(slots, HashedTexts.of(tokens))
    used = 2 * matches.phrases + (tokens.flags[matches.firsts] & CAPITAL > 0)

    links = store.links.spans.between(articles.start, articles.stop)
    links = links.where((links.kinds == LinkKind.CONTENT) & is_counted[links.sources()])
    anchors = _hashed(links.anchors(bodies), store)
    phrases = whole_phrases(slots, anchors.texts)
    linked = np.where(phrases == ABSENT, phrases, 2 * phrases + anchors.capitalised)
    return _Uses(counted(used, matches.bounds).ids, counted(linked, links.offsets).ids)


@kernel
def _tally(uses: _Uses, used: Out[I32], linked: Out[I32]) -> None:
    for key in uses.used:
        used[key] += 1
    for key in uses.linked:
        linked[key] += 1
