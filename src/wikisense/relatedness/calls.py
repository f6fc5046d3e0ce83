"""`Wiki`'s calls for relatedness."""

from collections.abc import Iterable
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING

from wikisense._core.arrays import F64, Bools
from wikisense._core.display import Results
from wikisense._core.validation import (
    how_many,
    many_pairs,
    many_texts,
    one_method,
    one_text,
)
from wikisense.errors import InputError
from wikisense.relatedness.methods import Method
from wikisense.relatedness.results import Concept, Explanation
from wikisense.store.calls import StoreCalls, store_of
from wikisense.store.page import Page

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

    from wikisense.relatedness.cross_lingual import Bridge
    from wikisense.relatedness.esa.combined import Combined
    from wikisense.relatedness.measures import Measures
    from wikisense.wiki import Wiki


class RelatednessCalls(StoreCalls):
    def related(self, text: str, k: int = 10) -> list[Page]:
        """The articles nearest in meaning to a word, title or text, nearest first."""
        with self.store.reading():
            return Results(self._measures.related(one_text(text), how_many(k)))

    def concepts(self, text: str, k: int = 10) -> list[Concept]:
        """The articles that a text is most about, best first."""
        with self.store.reading():
            return Results(self._measures.concepts(one_text(text), how_many(k)))

    def vectors(self, texts: Iterable[str]) -> "csr_matrix":
        """One ESA row of length 1 for each text. `concept_titles` names the columns."""
        with self.store.reading():
            return self._measures.esa.matrix(many_texts(texts))

    def concept_titles(self) -> list[str]:
        """The article of each column of `vectors`."""
        with self.store.reading():
            return self._measures.esa.titles()

    def relatedness(self, a: str, b: str, method: str | Method | None = None) -> float:
        """How related two words, phrases or texts are, from 0 to 1; 0 where nothing is known."""
        return float(self.relatedness_many([(one_text(a), one_text(b))], method)[0])

    def relatedness_many(
        self, pairs: Iterable[tuple[str, str]], method: str | Method | None = None
    ) -> F64:
        """The relatedness of each pair."""
        with self.store.reading():
            return self._measures.scores(many_pairs(pairs), _measure(method))

    def explain(self, a: str, b: str, method: str | Method | None = None) -> Explanation:
        """The relatedness of two texts, with the articles behind it."""
        with self.store.reading():
            return self._measures.named(_measure(method)).explain(one_text(a), one_text(b))

    def knows(self, texts: Iterable[str], method: str | Method | None = None) -> Bools:
        """For each text, whether the measure has anything to go by."""
        with self.store.reading():
            return self._measures.knows(many_texts(texts), _measure(method))

    def bridge(self, other: "Wiki") -> "Bridge":
        """This wiki joined to one in another language, to compare texts and translate terms."""
        from wikisense.relatedness.cross_lingual import Bridge

        return Bridge(self.store, store_of(other))

    def combine(self, *others: "Wiki") -> "Combined":
        """ESA over this wiki's concepts and those of others, such as a Wiktionary."""
        from wikisense.relatedness.esa.combined import Combined

        return Combined([self.store, *map(store_of, others)])

    @cached_property
    def _measures(self) -> "Measures":
        from wikisense.relatedness.measures import Measures

        return Measures(self.store, self.encoder)


def _measure(method: str | Method | None) -> str | Method | None:
    for name, value in vars(method).items() if isinstance(method, Method) else ():
        if not isinstance(value, str | Real | list | tuple | set | frozenset | None):
            raise InputError(f"A Method's {name} cannot be of type {type(value).__name__}.")
    return one_method(method, Method)
