"""How WikiRelate! picks the two pages, which its measures do under the paper's preset."""

from collections.abc import Sequence

import numpy as np

from wikisense._core.arrays import ABSENT, I32, offsets_of
from wikisense._core.csr import Csr
from wikisense.relatedness.graph.pairs import PageMeasure, Pairings
from wikisense.relatedness.graph.senses import PlausibleSenses
from wikisense.relatedness.graph.settings import is_paper
from wikisense.relatedness.methods import Method
from wikisense.store.generation import Store
from wikisense.store.senses import is_disambiguation
from wikisense.wikitext.scanned import LinkKind


class TitleMeasure(PageMeasure):
    """A word means the page of that title. For a disambiguation page, the other word chooses."""

    def __init__(self, store: Store, method: Method) -> None:
        self._is_paper = is_paper(method)
        super().__init__(store)

    def _senses(self, names: Sequence[str]) -> PlausibleSenses:
        if not self._is_paper:
            return super()._senses(names)
        options = self._options(names)
        pages = np.concatenate([np.zeros(0, np.int32), *options])
        offsets = offsets_of(np.array(list(map(len, options)), np.int64))
        no_usual_sense = np.full(len(names), ABSENT, np.int32)
        return PlausibleSenses(Csr(offsets, pages, np.ones(len(pages))), no_usual_sense)

    def _pairings(self, names: Sequence[str], pairs: I32) -> Pairings:
        if not self._is_paper:
            return super()._pairings(names, pairs)
        options = self._options(names)
        labels = [[_parts(title) for title in self._titles.texts_of(pages)] for pages in options]
        associations = [
            {text.strip().casefold()}.union(*(parts if len(parts) > 1 else []))
            for text, parts in zip(names, labels, strict=True)
        ]

        def pick(word: int, other: int) -> int:
            wanted = associations[other]
            matching = (n for n, parts in enumerate(labels[word]) if parts & wanted)
            return int(options[word][next(matching, 0)])

        known = [(n, a, b) for n, (a, b) in enumerate(pairs) if labels[a] and labels[b]]
        rows = np.array([(n, pick(a, b), pick(b, a)) for n, a, b in known], np.int32).reshape(-1, 3)
        return Pairings(rows[:, 0], rows[:, 1], rows[:, 2], np.ones(len(rows)))

    def _options(self, names: Sequence[str]) -> list[I32]:
        """For each text, its page, or those that its disambiguation page lists, in order."""
        options = []
        for text in names:
            # Normalising turns the dash of a title such as "Bose–Einstein" into a hyphen.
            found = (self._store.find_title(title) for title in (text, text.replace("-", "–")))
            pages = np.array([next((page for page in found if page != ABSENT), ABSENT)], np.int32)
            if pages[0] != ABSENT and is_disambiguation(self._store, pages)[0]:
                links = self._store.links.spans.between(pages[0], pages[0] + 1)
                pages = links.pages[links.kinds == LinkKind.CONTENT]
            pages = pages[(pages != ABSENT) & ~is_disambiguation(self._store, pages)]
            options.append(pages[self.usable(pages)])
        return options


def _parts(title: str) -> set[str]:
    """`King (chess)` gives `king` and `chess`."""
    return {part.strip(") ") for part in title.casefold().split(" (")}
