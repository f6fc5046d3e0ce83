"""What other articles call someone who has none: "President Peres", "Cobain, the singer"."""

import functools
from itertools import pairwise

from wikisense.entities.coreference.mentions import NAME, find_mentions
from wikisense.entities.coreference.namesakes import KEPT, Namesakes
from wikisense.entities.coreference.referents import group_names
from wikisense.entities.coreference.roles import add_roles
from wikisense.entities.coreference.symbols import symbols_of
from wikisense.entities.coreference.usage import Usage
from wikisense.store.generation import Store
from wikisense.strings import Strings
from wikisense.text.terms import words_of

_ARTICLES, _USES_IN_EACH, _BYTES_BEFORE, _BYTES_AFTER = 6, 2, 40, 70


class Hearsay:
    def __init__(self, store: Store, usage: Usage, namesakes: Namesakes) -> None:
        self._store, self._usage, self._namesakes = store, usage, namesakes
        self.nouns = functools.lru_cache(KEPT)(self._nouns)

    def _nouns(self, name: str) -> frozenset[str]:
        words = tuple(words_of(Strings.from_texts([name]), self._store.alphabet).strings.texts())
        uses = self._uses(name, words) if words else ""
        if not uses:
            return frozenset()
        symbols = symbols_of(uses, [], self._usage, self._store.alphabet)
        mentions = find_mentions(symbols)
        add_roles(symbols, mentions)
        return frozenset(
            title
            for mention, referent in zip(mentions, group_names(mentions), strict=True)
            if mention.form == NAME and mention.words == words
            for title in referent.titles
        )

    def _uses(self, name: str, words: tuple[str, ...]) -> str:
        """The words around the name, a use on each line."""
        pages, wanted, lines = self._store.pages, name.encode(errors="replace"), []
        for article in self._namesakes.users(words, _ARTICLES)[0].tolist():
            text = pages.body_blocks.raw(article)[: pages.articles.text_lengths[article]]
            parts = text.split(wanted, _USES_IN_EACH)
            for before, after in pairwise(parts):
                whole = (
                    before[-_BYTES_BEFORE:].partition(b" ")[2]
                    if len(before) > _BYTES_BEFORE
                    else before
                )
                rest = (
                    after[:_BYTES_AFTER].rpartition(b" ")[0] if len(after) > _BYTES_AFTER else after
                )
                lines.append(whole + wanted + rest)
        return b"\n".join(lines).decode(errors="ignore")
