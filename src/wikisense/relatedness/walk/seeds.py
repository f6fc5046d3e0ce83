"""Where a walk starts: at the pages that a text names, or at its ESA concepts."""

from collections.abc import Sequence

import numpy as np

from wikisense._core.arrays import F64, I32, rows_of
from wikisense._core.csr import Csr
from wikisense._core.strings import Numbering, Strings
from wikisense.relatedness.esa.measure import Esa
from wikisense.relatedness.graph.senses import as_names, named_pages, outermost
from wikisense.relatedness.graph.sparse import unit_vectors, where
from wikisense.store.generation import Store
from wikisense.store.senses import senses_of
from wikisense.text.alphabet import CAPITAL
from wikisense.text.doc import Docs
from wikisense.text.phrases import HashedTexts, find_phrases

_PAPER_CONCEPTS = 625
# A sense with a smaller share of its name is noise, and so is a name that is linked more seldom.
_LEAST_SHARE = 0.01
_LEAST_LINK_PROBABILITY = 0.01
_MOST_SEEDS = 3000
_NAMES_WEIGHT = 0.1  # chosen on the development sets


def concept_seeds(esa: Esa, texts: Sequence[str], *, is_paper: bool) -> Csr:
    vectors = esa.vectors(texts)
    vectors = vectors._replace(ids=esa.index.concepts[vectors.ids])
    return unit_vectors(vectors, _PAPER_CONCEPTS) if is_paper else vectors


def name_seeds(store: Store, texts: Sequence[str], *, is_paper: bool) -> Csr:
    """The senses of the whole text if it is a name, and else those of the names in it."""
    whole = named_pages(store, as_names(store, texts))
    others = np.flatnonzero(whole.lengths == 0)
    owners, names, probabilities = _names_in(
        store, Docs([texts[n] for n in others.tolist()], store)
    )
    # A name may have hundreds of rare senses, and a long text repeats its names.
    distinct = Numbering()
    numbers = distinct.add(names)
    inside = senses_of(store, distinct.table.strings)
    inside = where(inside, inside.values >= _LEAST_SHARE).take(numbers)
    spots = inside.entry_rows()
    if is_paper:
        weights = np.append(np.ones(len(whole.ids)), 1 / inside.lengths[spots])
    else:
        weights = np.append(whole.values, inside.values * probabilities[spots])
    rows = np.append(whole.entry_rows(), others[owners[spots]])
    seeds = Csr.summed(rows, np.append(whole.ids, inside.ids), weights, len(texts))
    return unit_vectors(seeds, _MOST_SEEDS)


def mixed_seeds(concepts: Csr, names: Csr) -> Csr:
    """The walk starts at either kind of seed with a fixed chance."""
    entries = []
    for seeds, weight in ((concepts, 1.0), (names, _NAMES_WEIGHT)):
        rows = seeds.entry_rows()
        entries.append(
            (rows, seeds.ids, weight * seeds.values / np.bincount(rows, seeds.values)[rows])
        )
    rows, ids, weights = map(np.concatenate, zip(*entries, strict=True))
    return Csr.summed(rows, ids, weights, concepts.size)


def _names_in(store: Store, docs: Docs) -> tuple[I32, Strings, F64]:
    """The text, spelling and link probability of each name that no longer one covers."""
    tokens, (starts, ends, _) = docs.tokens, docs.token_spans
    matches = find_phrases(store.phrases.slots, HashedTexts.of(tokens))
    cells = matches.phrases, (tokens.flags[matches.firsts] & CAPITAL > 0).astype(np.intp)
    probabilities = (store.phrases.linked_in[cells] + 0.1) / (store.phrases.used_in[cells] + 1)
    chosen = outermost(matches, probabilities >= _LEAST_LINK_PROBABILITY)
    firsts, lasts = matches.firsts[chosen], matches.firsts[chosen] + matches.lengths[chosen] - 1
    names = Strings.from_spans(docs.strings.data, starts[firsts], ends[lasts])
    return rows_of(matches.bounds)[chosen], names, probabilities[chosen]
