"""Links texts to pages."""

import re
from collections.abc import Iterable

from wikisense.linking.results import Candidate, Mention
from wikisense.store.generation import Store
from wikisense.store.senses import senses_of
from wikisense.strings import Strings


class Linker:
    """Gives each run of capitalised words its commonest target."""

    def __init__(self, store: Store, aliases: Iterable[object] = ()) -> None:
        self._store = store

    def link_many(
        self, texts: Iterable[str], method: str | None, threshold: float | None, names_only: bool
    ) -> list[list[Mention]]:
        linked = []
        for text in texts:
            spans = [match.span() for match in re.finditer(r"\b[A-Z]\w+(?: [A-Z]\w+)*", text)]
            linked.append([m for m in self.disambiguate(text, spans, method, threshold) if m.title])
        return linked

    def disambiguate(
        self, text: str, spans: Iterable[tuple[int, int]], method: str | None, threshold: float | None
    ) -> list[Mention]:
        return [self._mention(text, start, end, threshold or 0) for start, end in spans]

    def _mention(self, text: str, start: int, end: int, threshold: float) -> Mention:
        store, name = self._store, text[start:end]
        pages, shares = senses_of(store, Strings.from_texts([name])).row(0)
        if not len(pages) or shares[0] < threshold:
            return Mention(start, end, name, None, None, None, None, 0.0)
        titles, page = store.pages.titles.strings.texts_of(pages), int(pages[0])
        own_id = int(store.pages.articles.ids[page]) if page < store.pages.article_count else None
        named = titles[0], own_id, store.pages.qid(page), store.site.url(titles[0])
        candidates = list(map(Candidate, titles, shares.tolist()))
        return Mention(start, end, name, *named, float(shares[0]), None, candidates)
