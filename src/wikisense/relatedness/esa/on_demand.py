"""ESA over other concepts, or by another formula, than the stored index has."""

import numpy as np

from wikisense._core.arrays import I32, as_stored, offsets_of, split_evenly
from wikisense._core.csr import Csr
from wikisense.relatedness.esa import weights
from wikisense.relatedness.esa.measure import Esa
from wikisense.relatedness.esa.stored import WIDE_ENTRY, EntryLayout, EsaIndex
from wikisense.relatedness.esa.weights import ConceptWeights, EsaFormula, WikiCounts
from wikisense.relatedness.graph.sparse import concatenated
from wikisense.store.generation import Store

_POSTINGS_AT_ONCE = 1 << 22
_POSTINGS_OF_COMMON = 1 << 15


class OnDemandEsa(Esa):
    """Weighs each call's terms from the postings. Making one reads all the postings once."""

    def __init__(self, store: Store, concepts: I32, formula: EsaFormula, *, names: bool) -> None:
        super().__init__(store)
        postings = store.terms.postings
        in_names = store.part("esa").columns("name_terms", Csr)
        if not names:
            in_names = in_names._replace(offsets=np.zeros_like(in_names.offsets))
        self._counts = WikiCounts.of(postings, in_names, concepts, store.pages.article_count)
        self._formula = formula
        self._common: dict[int, ConceptWeights] = {}
        shards = split_evenly(postings.offsets, _POSTINGS_AT_ONCE)
        squares = (weights.squared_lengths(terms, self._counts, formula) for terms in shards)
        self._scales = weights.scales_of(squares, formula)
        self.index = self.index._replace(
            concepts=concepts,
            layout=EntryLayout.of(len(concepts), WIDE_ENTRY),
            vector_size=weights.vector_size(len(concepts), formula),
            shrinkage=formula.shrinkage,
        )

    def _index_for(self, terms: I32) -> tuple[EsaIndex, I32]:
        distinct, numbers = np.unique(terms, return_inverse=True)
        lengths = self._counts.in_text.frequencies[distinct]
        is_common = lengths > _POSTINGS_OF_COMMON
        rare = distinct[~is_common]
        shards = split_evenly(offsets_of(lengths[~is_common]), _POSTINGS_AT_ONCE) or [range(0)]
        parts = [self._weights(rare[shard.start : shard.stop]) for shard in shards]
        parts += map(self._weights_of_common, distinct[is_common].tolist())
        numbers = np.argsort(np.argsort(is_common, stable=True))[numbers]
        rows, importances = self.index.layout.packed(
            concatenated([part.rows for part in parts]),
            np.concatenate([part.importances for part in parts]),
        )
        rows = rows._replace(offsets=as_stored(rows.offsets))
        return self.index._replace(weights=rows, importances=importances), numbers.astype(np.int32)

    def _weights_of_common(self, term: int) -> ConceptWeights:
        """Very common terms are few, costly and in nearly every text, so they are cached."""
        if term not in self._common:
            self._common[term] = self._weights(np.array([term], np.int32))
        return self._common[term]

    def _weights(self, terms: I32) -> ConceptWeights:
        rows, importances = weights.pruned_weights(
            self._counts.take(terms), self._formula, self._scales, self.index.vector_size
        )
        # The slices are copied, to free the much larger arrays behind them.
        return ConceptWeights(Csr(rows.offsets, rows.ids.copy(), rows.values.copy()), importances)
