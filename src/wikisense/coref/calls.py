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
        """Group the names, noun phrases and pronouns of an English text by what they refer to.

        Args:
            text: One document.
            wikipedia: Whether to use what the wiki says of the text's names.
            wordnet: The folder that has WordNet's `index.noun` and `data.noun`, to use it too.
            model: A file that `train_coreference` wrote, in place of the default weights.

        Returns:
            The clusters, in the order of the text. Each has two or more `(start, end)` spans.

        Raises:
            UnsupportedError: The wiki is not in English.
            LimitError: The text is too long.
            InputError: The model or WordNet cannot be read.

        Example:
            >>> text = "Marie Curie won. She left."
            >>> [[text[start:end] for start, end in cluster] for cluster in wiki.corefer(text)]
            [['Marie Curie', 'She']]
        """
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
