"""What sort of thing a page is about, by its first sentence, categories and entity type."""

import functools
import re
from typing import NamedTuple

from wikisense.qa.english import english, head_phrase
from wikisense.qa.retrieval import Library
from wikisense.store.types import types_of
from wikisense.text.stems import stems
from wikisense.text.terms import normalised
from wikisense.text.tokens import tokenise

_OPENING_BYTES = 400
_REMEMBERED = 20_000
COPULA = re.compile(r" (?:is|was|are|were) ((?:[^.\n]|\.(?! ))*)")
_LIFE = re.compile(r"\((?:[^()]*\bborn\b|[^()]*\d{3,4}[^()]{0,30}[-–—][^()]*\d{3,4})")


class PageClass(NamedTuple):
    heads: frozenset[str]  # stems: the nouns that its first sentence defines it by
    nouns: frozenset[str]  # those, the words before them, and what its categories call it
    said: frozenset[str]  # the stems of all that its first sentence says of it
    label: str | None


class Classes:
    def __init__(self, library: Library) -> None:
        self._library = library
        self.of = functools.lru_cache(_REMEMBERED)(self._read)

    def _read(self, page: int) -> PageClass:
        library, store = self._library, self._library.store
        is_article = page < store.pages.article_count
        opening = library.lead(page, _OPENING_BYTES) if is_article else ""
        defined = COPULA.search(opening.partition("\n")[0])
        said = defined[1] if defined else ""
        phrase = head_phrase(re.sub(r"^(?:one|an? \w+) of ", "", said))
        categories = store.categories.of_article(page, hidden=False) if is_article else []
        named = [head_phrase(name) for name in categories]
        qualifier = library.title(page).partition(" (")[2]
        tokens = tokenise(normalised([phrase, " ".join([qualifier, *named]), said]), store.alphabet)
        found, (_, head_end, nouns_end, _) = stems(tokens.words, "en").texts(), tokens.bounds
        (label,) = types_of(store, [page])
        if not store.has("types"):
            labels = [english().labels.get(stem) for stem in reversed(found[:head_end])]
            has_life = _LIFE.search(opening, 0, defined.start() if defined else 0)
            label = "PER" if has_life else next(filter(None, labels), None)
        ends = [at - 1 for at in range(1, head_end + 1) if at == head_end or found[at] == "and"]
        heads = frozenset(found[at] for at in ends)
        return PageClass(heads, frozenset(found[:nouns_end]), frozenset(found[nouns_end:]), label)
