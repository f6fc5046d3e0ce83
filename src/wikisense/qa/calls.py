"""`Wiki`'s call for questions."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from wikisense._core.display import Results
from wikisense._core.validation import (
    how_many,
    one_text,
)
from wikisense.store.calls import StoreCalls

if TYPE_CHECKING:
    from wikisense.qa.asking import Asker, IndexedPassage
    from wikisense.qa.neural import Neural
    from wikisense.qa.results import Answer


class QaCalls(StoreCalls):
    def ask(
        self,
        question: str,
        k: int | None = None,
        text: str | None = None,
        *,
        neural: "bool | Neural" = False,
    ) -> list["Answer"]:
        """Answers from the wiki, or from one given text, best first; none if it does not say.

        It takes English questions for a fact, a list or a definition. For "why" and yes-or-no
        questions it gives the sentences that bear on them.

        Args:
            question: The question, of up to 2,000 characters.
            k: The most answers to return. By default 5, or a whole list of up to 100 items.
            text: A text to answer from instead of the wiki.
            neural: Whether pretrained models help with facts. It needs the extra `neural`. In
                Python, a `wikisense.Neural` names other models.

        Returns:
            Answers with `text`, `evidence`, `title`, and `confidence`, the chance of being right.

        Raises:
            UnsupportedError: If the wiki is not in English, or was built for linking alone.
            LimitError: If the question is too long.

        Example:
            >>> wiki.ask("Where was Mozart born?")[0].text
            'Salzburg'
        """
        question = one_text(question, "question")
        document = None if text is None else one_text(text)
        count = None if k is None else how_many(k)
        with self.store.reading():
            return Results(self._asker.ask(question, count, document, neural))

    def _query_of_question(self, question: str) -> str:
        """The words to search an index for."""
        return self._asker.analyse(one_text(question, "question")).query

    def _answer_from_passages(
        self,
        question: str,
        passages: Sequence["IndexedPassage"],
        k: int,
        neural: "bool | Neural" = False,
    ) -> list["Answer"]:
        """Answers from an index's passages, which come best first."""
        with self.store.reading():
            return Results(self._asker.ask_passages(question, passages, how_many(k), neural))

    @cached_property
    def _asker(self) -> "Asker":
        from wikisense.qa.asking import Asker

        return Asker(self.store, self.encoder)
