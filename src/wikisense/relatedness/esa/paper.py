"""ESA with the settings that Gabrilovich and Markovitch published."""

import numpy as np

from wikisense._core.arrays import I32, Array, offsets_of
from wikisense._core.csr import Csr
from wikisense.errors import UnsupportedError
from wikisense.relatedness.esa.concept_selection import choose_concepts
from wikisense.relatedness.esa.on_demand import OnDemandEsa
from wikisense.relatedness.esa.weights import ConceptWeights, EsaFormula
from wikisense.store.generation import Store

_FORMULA = EsaFormula(
    log_counts=True, length_exponent=1.0, idf_exponent=1.0, fewest_concepts=3, shrinkage=0.0
)
_FEWEST_WORDS = 100
_WINDOW, _LEAST_DROP = 100, 0.05


class PaperEsa(OnDemandEsa):
    def __init__(self, store: Store) -> None:
        concepts = choose_concepts(store)
        concepts = concepts[store.terms.article_lengths[concepts] >= _FEWEST_WORDS]
        if not len(concepts):
            raise UnsupportedError(
                f"The paper's ESA takes articles of {_FEWEST_WORDS} words or more as its concepts, "
                "and this wiki has none."
            )
        super().__init__(store, concepts, _FORMULA, names=False)
        self.index = self.index._replace(vector_size=len(concepts))

    def _weights(self, terms: I32) -> ConceptWeights:
        rows, importances = super()._weights(terms)
        kept = [rows.offsets[row] + _before_plateau(rows.row(row)[1]) for row in range(rows.size)]
        entries = np.concatenate([np.zeros(0, np.int64), *kept])
        offsets = offsets_of(np.array(list(map(len, kept)), np.int64))
        return ConceptWeights(Csr(offsets, rows.ids[entries], rows.values[entries]), importances)


def _before_plateau(weights: Array) -> Array:
    """The heaviest places, up to the end of the first window over which weights barely fall."""
    order = np.argsort(-weights, stable=True)
    ordered = weights[order]
    drops = ordered[: max(len(order) - _WINDOW + 1, 0)] - ordered[_WINDOW - 1 :]
    flat = np.flatnonzero(drops < _LEAST_DROP * ordered[:1])
    return order[: flat[0] + _WINDOW] if len(flat) else order
