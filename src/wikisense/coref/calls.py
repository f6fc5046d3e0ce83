"""`Wiki`'s call for coreference."""

import os
from functools import cached_property
from typing import TYPE_CHECKING

from wikisense._core.display import Highlighted
from wikisense._core.validation import (
    one_flag,
    one_path,
    one_text,
)
from wikisense.store.calls import StoreCalls

if TYPE_CHECKING:
    from wikisense.coref.resolver import Resolver


class CorefCalls(StoreCalls):
    def corefer(
        self,
        text: str,
        *,
        wikipedia: bool = True,
        wordnet: str | os.PathLike[str] | None = None,
        model: str | os.PathLike[str] | None = None,
    ) -> list[list[tuple[int, int]]]:
        """The mentions that refer to one thing, as clusters of `(start, end)`."""
        wikipedia = one_flag(wikipedia, "wikipedia")
        wordnet = None if wordnet is None else one_path(wordnet, "WordNet folder")
        model = None if model is None else one_path(model, "model's path")
        with self.store.reading():
            clusters = self._resolver.clusters(one_text(text), wikipedia, wordnet, model)
        return Highlighted(clusters, text)

    @cached_property
    def _resolver(self) -> "Resolver":
        from wikisense.coref.resolver import Resolver

        return Resolver(self.store)
