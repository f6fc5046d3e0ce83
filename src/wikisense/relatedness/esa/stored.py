"""ESA's index: for each term, the concepts that it weighs most in."""

from typing import NamedTuple

from wikisense._core.arrays import F32, I32
from wikisense._core.csr import Csr
from wikisense.store.parts import Part


class EsaIndex(NamedTuple):
    concepts: I32  # the article of each concept
    weights: Csr  # for each term, (concept, tf-idf weight)
    importances: F32  # what a term of a text counts for; 0 for a stop word, -1 if in no concept
    vector_size: int  # how many concepts a text's vector keeps
    shrinkage: float  # after a cut, this share of the lightest weight is subtracted from all

    @classmethod
    def of(cls, part: Part) -> "EsaIndex":
        return cls(
            part.array("concepts"),
            part.columns("weights", Csr),
            part.array("importances"),
            part.facts["vector_size"],
            part.facts["shrinkage"],
        )
